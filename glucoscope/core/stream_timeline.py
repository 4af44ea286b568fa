"""When each of a person's streams has readings, and when they are the ones that count."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import MINUTE, Array, runs
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.period import DAY, Period
from glucoscope.core.record import Record
from glucoscope.core.streams import Stream

_SLOTS = 300


@dataclass(frozen=True)
class StreamUse:
    name: str
    files: list[str]
    interval_min: int
    readings: int
    counted_readings: int
    days: Period
    # Each stretch starts and ends at a share, from 0 to 1, of the timeline.
    worn: list[tuple[float, float]]
    counted: list[tuple[float, float]]


@dataclass(frozen=True)
class StreamTimeline:
    days: Period
    streams: list[StreamUse]  # in order of precedence

    @classmethod
    def of(cls, record: Record) -> "StreamTimeline":
        """For a record with a sensor."""
        days = _days_of(np.concatenate([stream.readings.time for stream in record.streams]))
        return cls(days, [_use_of(stream, record, days) for stream in record.streams])

    @property
    def overlaps(self) -> bool:
        return any(stream.counted_readings < stream.readings for stream in self.streams)


def _use_of(stream: Stream, record: Record, timeline: Period) -> StreamUse:
    time = stream.readings.time
    counted = record.rows.counted.to_numpy()[stream.readings.row]
    return StreamUse(
        name=stream.name,
        files=record.rows.file.take(stream.readings.row).unique().tolist(),
        interval_min=stream.readings.interval_min,
        readings=len(time),
        counted_readings=int(counted.sum()),
        days=_days_of(time),
        worn=_stretches(time, timeline),
        counted=_stretches(time[counted], timeline),
    )


def _days_of(time: Array) -> Period:
    return Period(pd.Timestamp(time.min()).normalize(), pd.Timestamp(time.max()).normalize() + DAY)


def _stretches(time: Array, timeline: Period) -> list[tuple[float, float]]:
    """Runs of the timeline's slots that hold a reading. No slot is shorter than a gap."""
    start, end = timeline.edges
    slots = min(_SLOTS, int((end - start) / MINUTE / GAP_MIN))
    slot = (slots * ((time - start) / (end - start))).astype(int)
    first, stop = runs(np.bincount(slot, minlength=slots) > 0)
    return list(zip((first / slots).tolist(), (stop / slots).tolist(), strict=True))
