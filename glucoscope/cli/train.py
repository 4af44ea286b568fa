"""glucoscope train"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from glucoscope.analysis.soundness import file_findings
from glucoscope.cli.console import warn, with_progress
from glucoscope.cli.sources import Source
from glucoscope.forecast import network
from glucoscope.forecast.population import MEMBERS, SCHEDULE, cohort_examples, train_member
from glucoscope.model.arrays import DAY_MIN
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.record import Record

_HELD_OUT_MIN = 15 * DAY_MIN


def run(source: Source, hold_out: Sequence[Path], output: Path, quick: bool) -> None:
    source.refuse_to_overwrite(output)
    if not output.absolute().parent.is_dir():
        raise GlucoscopeError(f"There is no folder {output.parent} to write the model to.")
    cohort = [(record, len(record.sensor)) for record in _usable(source)] if source.paths or not hold_out else []
    if hold_out:
        cohort += [(record, _before_test(record)) for record in _usable(replace(source, paths=hold_out, names=()))]
    examples, odds = cohort_examples(cohort)
    schedule = replace(SCHEDULE, steps=SCHEDULE.steps // 10) if quick else SCHEDULE
    # Threads share the examples, and NumPy lets go of the interpreter while it multiplies.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        members = pool.map(partial(train_member, examples, odds, schedule=schedule), range(MEMBERS))
        network.save(list(with_progress(members, MEMBERS, "Training")), output)
    warn(f"Trained on {len(odds):,} readings of {len(cohort)} people. Set GLUCOSCOPE_MODEL={output} to use it.")
    source.finish()


def _usable(source: Source) -> list[Record]:
    records = []
    for record in (person.record for person in source.people() if not person.record.is_log):
        if findings := file_findings(record.sensor):
            warn(f"{record.name} is left out: {findings[0].title.lower()}.")
        else:
            records.append(record)
    return records


def _before_test(record: Record) -> int:
    minutes = record.sensor.elapsed_min
    return min(len(minutes) * 2 // 3, int(np.searchsorted(minutes, minutes[-1] - _HELD_OUT_MIN)))
