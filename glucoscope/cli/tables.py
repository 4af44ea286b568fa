"""The commands that print one CSV table."""

import pandas as pd

from glucoscope.analysis.autocorrelation import Lags, autocorrelation
from glucoscope.analysis.soundness import file_findings
from glucoscope.cli.console import CsvWriter, warn
from glucoscope.cli.sources import Source
from glucoscope.model.record import Record
from glucoscope.quality.flags import find_flags, flagged_readings
from glucoscope.readers.export import plain_table
from glucoscope.response_times.distraction import TRIAL_COLUMNS, Rule, distraction_points


def convert(source: Source) -> None:
    output = CsvWriter()
    for person in source.people():
        output.write(plain_table(person.record))
    source.finish()


def autocorrelation_curve(source: Source, series: str) -> None:
    record = source.one_person().record
    curve = autocorrelation(record.glucose, Lags.suiting(record.glucose, record.is_log), series)
    CsvWriter().write(pd.DataFrame({"lag_min": curve.lag_min, "r": curve.r.round(6), "pairs": curve.pairs}))
    source.finish()


def flags(source: Source) -> None:
    output = CsvWriter()
    for person, (table, findings) in source.for_each_person("Flags", _flags_and_findings, original=True):
        for finding in findings:
            warn(f"{person.name}: {finding}")
        output.write(table)
    source.finish()


def distractions(source: Source, k: float, spread: str, robust: bool) -> None:
    output = CsvWriter()
    for trials in source.studies():
        output.write(distraction_points(trials, Rule(k, spread, robust))[TRIAL_COLUMNS])
    source.finish()


def _flags_and_findings(record: Record) -> tuple[pd.DataFrame, list[str]]:
    findings = [f"{finding.title}. {finding.text}" for finding in file_findings(record.sensor)]
    return flagged_readings(record, find_flags(record)), findings
