"""The commands that print one CSV table."""

import pandas as pd

from dashboard.analysis.autocorrelation import Lags, autocorrelation
from dashboard.analysis.quality import file_findings
from dashboard.commands.console import CsvWriter, warn
from dashboard.commands.sources import Source
from dashboard.domain.record import Record
from dashboard.outliers.distraction import TRIAL_COLUMNS, Rule, distraction_points
from dashboard.outliers.flags import find_flags, flagged_readings
from dashboard.readers.export import plain_table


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
            warn(f"{person.entry.name}: {finding}")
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
