"""What an exclusion would cover."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, running_total
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind, Mark
from glucoscope.core.period import Period, Stretch
from glucoscope.core.person import Person
from glucoscope.core.readings import Readings, SensorTrace
from glucoscope.core.record import Record
from glucoscope.review.quality.flags import NOT_A_READING, Flag
from glucoscope.review.quality.reasons import NoInspection

_SECOND = pd.Timedelta(seconds=1)


@dataclass(frozen=True)
class Proposal:
    """The counts are of what is not excluded yet."""

    stretches: tuple[Stretch, ...]
    readings: int
    lows: int
    entries: int
    times: Array = field(compare=False, repr=False)  # of those readings and entries

    def outside(self, period: Period) -> int:
        return int((~period.holds(self.times)).sum())


def propose(person: Person, stretches: Sequence[Stretch]) -> Proposal:
    original = person.original
    is_left = original.rows.counted.to_numpy() & ~original.covered_by(person.excluded_stretches)
    is_taken = original.covered_by(stretches) & is_left
    if not is_taken.any():
        raise Unavailable(NoInspection.ALREADY_EXCLUDED)
    is_reading = original.rows.kind.isin([Kind.SENSOR, Kind.METER]).to_numpy()
    if is_reading.any() and not (is_reading & is_left & ~is_taken).any():
        raise Unavailable(NoInspection.NOTHING_WOULD_REMAIN)
    readings = original.rows[is_taken & is_reading]
    is_low = (readings.value < person.target.low) | (readings.mark == Mark.LOW)
    entries = int((is_taken & ~is_reading).sum())
    return Proposal(
        tuple(stretches), len(readings), int(is_low.sum()), entries, original.rows.time.to_numpy()[is_taken]
    )


def stretches_of_flags(record: Record, flags: Sequence[Flag]) -> list[Stretch]:
    stretches = []
    for flag in flags:
        if flag.first == NOT_A_READING:
            stretches += _stretches_of_rows(record, np.array([flag.row]))
        else:
            stretches += _stretches_of_rows(record, record.sensor.row[flag.first : flag.last + 1])
    return stretches


def passes_through(record: Record, period: Period) -> list[list[Stretch]]:
    """The stretches of each unbroken pass of the readings through a period.

    There is one pass, unless the period begins or ends inside an hour that the clock repeated.
    """
    inside = record.glucose_in(period)
    if not len(inside):
        return []
    is_sensor = isinstance(inside, SensorTrace)
    everything: Readings = record.sensor if is_sensor else record.meter
    places = np.searchsorted(everything.row, inside.row)
    is_new_pass = np.diff(places) > 1
    if not is_new_pass.any():
        return [[Stretch(period.start, period.end, Kind.SENSOR if is_sensor else Kind.METER)]]
    passes = np.split(inside.row, np.flatnonzero(is_new_pass) + 1)
    return [_stretches_of_rows(record, rows) for rows in passes]


def are_excluded(record: Record, flags: pd.DataFrame, stretches: Sequence[Stretch]) -> Array:
    """A flag is excluded where all that it is on is."""
    is_gone = record.covered_by(stretches)
    remaining_before = running_total(~is_gone[record.sensor.row])
    first = flags["first"].to_numpy()
    last = flags["last"].to_numpy()
    no_reading_remains = remaining_before[last + 1] == remaining_before[first]
    return np.where(first == NOT_A_READING, is_gone[flags.row.to_numpy()], no_reading_remains)


def _stretches_of_rows(record: Record, rows: Array) -> list[Stretch]:
    """For consecutive rows of one kind. Each stretch names its own pass through a repeated hour."""
    time = record.rows.time.to_numpy()[rows]
    fold = record.rows.fold.to_numpy()[rows]
    kind = Kind(record.rows.kind.iloc[rows[0]])
    breaks = np.flatnonzero((np.diff(fold) != 0) | (time[1:] < time[:-1])) + 1
    return [
        Stretch(pd.Timestamp(time[piece[0]]), pd.Timestamp(time[piece[-1]]) + _SECOND, kind, int(fold[piece[0]]))
        for piece in np.split(np.arange(len(rows)), breaks)
    ]
