"""One stream at a time: where sensors overlap one is counted, and the others only fill its gaps."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, first_after, last_by
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.readings import SensorTrace, sensor_readings
from glucoscope.core.rows import has_value_of, is_one_of

# Two sensors on one body can read far apart, but they rise and fall together.
CLASH_SHARED_HOURS = 12
CLASH_CORRELATION = 0.3
CLASH_DIFFERENCE = 0.2  # the mean distance between them, as a share of their mean
_MOVING_SD_MGDL = 15  # flatter traces do not correlate even on one body
_TIMING_SLACK_MIN = 0.5


@dataclass(frozen=True)
class Stream:
    """The readings of one sensor by one route."""

    name: str
    readings: SensorTrace


@dataclass(frozen=True)
class Clash:
    """Two streams that cannot be one person's, at least not at the times that they give."""

    first: str
    second: str
    shared_hours: float
    mean_difference_mgdl: float


def streams_in(rows: pd.DataFrame, preferred: str = "") -> tuple[Stream, ...]:
    """In order of precedence: the preferred one, then the denser, then the longer."""
    is_reading = has_value_of(rows, Kind.SENSOR)
    names = rows.stream[is_reading].unique()
    streams = [Stream(name, trace_of(rows, is_reading & is_one_of(rows.stream, name))) for name in names]

    def precedence(stream: Stream) -> tuple[bool, int, int, str]:
        return stream.name != preferred, stream.readings.interval_min, -len(stream.readings), stream.name

    return tuple(sorted(streams, key=precedence))


def trace_of(rows: pd.DataFrame, wanted: Array) -> SensorTrace:
    row = np.flatnonzero(wanted)
    return sensor_readings(
        time=rows.time.to_numpy()[row],
        elapsed_min=rows.elapsed_min.to_numpy()[row],
        mgdl=rows.value.to_numpy()[row],
        clock=rows.clock.to_numpy()[row],
        row=row,
    )


def has_several_streams(rows: pd.DataFrame) -> bool:
    codes = rows.stream.array.codes[is_one_of(rows.kind, Kind.SENSOR)]
    return bool((codes != codes[:1]).any())


def counted_rows(rows: pd.DataFrame, preferred: str = "") -> Array:
    """False for each sensor reading that gives way to another stream's."""
    counted = np.ones(len(rows), bool)
    if not has_several_streams(rows):
        return counted
    taken: list[Stream] = []
    taken_min = np.empty(0)
    reach_min = 0.0
    for stream in streams_in(rows, preferred):
        readings = stream.readings
        if any(clash_between(earlier, stream) for earlier in taken):
            counted[readings.row] = False
            continue
        fills = _in_gaps(taken_min, readings.elapsed_min, reach_min)
        counted[readings.row] = fills
        taken.append(stream)
        taken_min = np.sort(np.r_[taken_min, readings.elapsed_min[fills]])
        reach_min = max(reach_min, readings.interval_min - _TIMING_SLACK_MIN)
    return counted


def clashes_among(streams: tuple[Stream, ...]) -> list[Clash]:
    return [clash for first, second in combinations(streams, 2) if (clash := clash_between(first, second))]


def clash_between(first: Stream, second: Stream) -> Clash | None:
    denser, sparser = sorted((first.readings, second.readings), key=lambda readings: readings.interval_min)
    beside_mgdl = denser.mgdl_at(sparser.elapsed_min, denser.interval_min / 2)
    shared = ~np.isnan(beside_mgdl)
    shared_hours = float(sparser.weight_min[shared].sum() / 60)
    if shared_hours < CLASH_SHARED_HOURS:
        return None
    pairs = np.array([sparser.mgdl[shared], beside_mgdl[shared]])
    difference_mgdl = float(np.abs(pairs[0] - pairs[1]).mean())
    spreads_mgdl = pairs.std(axis=1)
    if difference_mgdl < CLASH_DIFFERENCE * pairs.mean() or spreads_mgdl.max() < _MOVING_SD_MGDL:
        return None
    if spreads_mgdl.min() > 0 and np.corrcoef(pairs)[0, 1] >= CLASH_CORRELATION:
        return None
    return Clash(first.name, second.name, shared_hours, difference_mgdl)


def _in_gaps(taken_min: Array, offered_min: Array, reach_min: float) -> Array:
    """A missed reading or two is no gap: filling it from a sensor that reads higher would cut a low in half."""
    before_min = last_by(taken_min, offered_min)
    after_min = first_after(taken_min, offered_min)
    is_clear = (offered_min - before_min >= reach_min) & (after_min - offered_min >= reach_min)
    return is_clear & (after_min - before_min > GAP_MIN)
