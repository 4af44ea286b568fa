"""Files whose sensor readings cannot be the same person's as some others'."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.record import Record
from glucoscope.core.rows import is_one_of
from glucoscope.core.streams import Clash
from glucoscope.readers.contents import Subject
from glucoscope.readers.paths import assemble


def clash_with(known: Sequence[Subject], arriving: Sequence[Subject]) -> Clash | None:
    """The clash that the arriving rows would bring, beyond any that either side has by itself."""
    times = np.sort(np.concatenate([np.empty(0, "datetime64[s]"), *map(_sensor_times, arriving)]))
    if not len(times):
        return None
    overlapping = [subject for subject in known if _has_any_between(_sensor_times(subject), times[0], times[-1])]
    if not overlapping:
        return None
    together = _clashes([*overlapping, *arriving])
    if together and len(together) > len(_clashes(overlapping)) + len(_clashes(arriving)):
        return together[-1]
    return None


def rejected_streams(record: Record) -> set[str]:
    """Those that contradict the one that was chosen as this person's."""
    chosen = record.preferred_stream
    pairs = [{clash.first, clash.second} for clash in record.clashes] if chosen else []
    return {name for pair in pairs if chosen in pair for name in pair} - {chosen}


def without_rejected_entries(record: Record, subjects: Sequence[Subject]) -> Record:
    """A file with someone else's sensor has their doses and meals too. Its readings stay, uncounted, to choose by."""
    readings = record.rows[is_one_of(record.rows.kind, Kind.SENSOR)]
    is_rejected = is_one_of(readings.stream, *rejected_streams(record))
    rejected = _as_index(readings[is_rejected])
    only_accepted = _as_index(readings[~is_rejected]).difference(rejected)
    kept = []
    for subject in subjects:
        own = _as_index(subject.rows[is_one_of(subject.rows.kind, Kind.SENSOR)])
        is_anothers = own.isin(rejected).sum() > len(own) / 2 and not own.isin(only_accepted).any()
        only_readings = subject.rows[is_one_of(subject.rows.kind, Kind.SENSOR, Kind.CLOCK_CHANGE)]
        kept.append(replace(subject, rows=only_readings) if is_anothers else subject)
    own_record = assemble(record.name, kept)
    assert isinstance(own_record, Record)
    return own_record


def _as_index(readings: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(readings[["time", "value"]])


def _sensor_times(subject: Subject) -> Array:
    if subject.is_study:
        return np.empty(0, "datetime64[s]")
    return subject.rows.time.to_numpy()[is_one_of(subject.rows.kind, Kind.SENSOR)]


def _has_any_between(times: Array, first: np.datetime64, last: np.datetime64) -> bool:
    return bool(((times >= first) & (times <= last)).any())


def _clashes(subjects: Sequence[Subject]) -> list[Clash]:
    record = assemble("", subjects)
    return record.clashes if isinstance(record, Record) else []
