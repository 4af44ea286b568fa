"""One person's readings and events."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.clock import Clock
from glucoscope.core.kinds import GLUCOSE_KINDS, TEMPORARY, UNDATED_KINDS, Kind
from glucoscope.core.period import DAY, Period, Stretch, inside_any
from glucoscope.core.pickling import SharedByThreads
from glucoscope.core.pump.basal import Basal
from glucoscope.core.pump.delivery import delivered_basal
from glucoscope.core.pump.settings import Schedule, schedules_in
from glucoscope.core.readings import FingerstickLog, Readings, SensorTrace, separate_readings
from glucoscope.core.rows import digest_of, has_value_of, is_one_of
from glucoscope.core.streams import (
    Clash,
    Stream,
    clashes_among,
    counted_rows,
    has_several_streams,
    streams_in,
    trace_of,
)
from glucoscope.core.units import Unit

_EPOCH = np.datetime64(0, "s")
_COLUMNS_BEHIND_RESULTS = [
    *("time", "elapsed_min", "kind", "value", "detail", "mark"),
    *("duration_min", "from_min", "isig", "note", "stream", "counted"),
]


@dataclass(frozen=True, eq=False)
class Record(SharedByThreads):
    """Never changed once made.

    `rows` is in true order and holds every stream. Beside the columns of `rows.py` it has `elapsed_min`, `clock`
    (how many clock changes came before) and `counted` (False for a reading that gives way to another stream's).
    """

    name: str
    rows: pd.DataFrame
    preferred_stream: str = ""
    # For each file that it was merged from, by kind: the rows that an earlier file already had.
    known_before: tuple[Counter[str], ...] = ()
    formats: tuple[str, ...] = ()  # of those files

    @classmethod
    def of(cls, name: str, rows: pd.DataFrame) -> "Record":
        time = rows.time.to_numpy()
        fold = rows.fold.to_numpy()
        clock = Clock.of(rows, _first_midnight(rows))
        elapsed_min = clock.elapsed_at(time, fold)
        placed = rows.assign(elapsed_min=elapsed_min, clock=clock.changes_before(time, fold))
        if (np.diff(elapsed_min) < 0).any():
            placed = placed.take(np.argsort(elapsed_min, kind="stable"))
        placed.index = pd.RangeIndex(len(placed))
        placed["counted"] = counted_rows(placed)
        return cls(name, placed)

    @cached_property
    def sensor(self) -> SensorTrace:
        """One stream at a time."""
        return trace_of(self.rows, has_value_of(self.rows, Kind.SENSOR) & self.rows.counted.to_numpy())

    @cached_property
    def meter(self) -> FingerstickLog:
        row = np.flatnonzero(has_value_of(self.rows, Kind.METER))
        return separate_readings(
            time=self.rows.time.to_numpy()[row],
            elapsed_min=self.rows.elapsed_min.to_numpy()[row],
            mgdl=self.rows.value.to_numpy()[row],
            row=row,
        )

    @property
    def glucose(self) -> Readings:
        """The sensor's trace if there is one at all, or else the fingersticks."""
        return self.sensor if len(self.sensor) else self.meter

    def glucose_in(self, period: Period) -> Readings:
        """The same for one period, so that months with only fingersticks are a log beside any sensor's."""
        trace = self.sensor.within(period)
        if len(trace):
            return trace
        log = self.meter.within(period)
        return log if len(log) else self.glucose.within(period)

    def events(self, *kinds: str, period: Period | None = None) -> pd.DataFrame:
        """Rows of any kinds but `sensor`."""
        return self._events[self._are_wanted(kinds, period)]

    def event_rows(self, *kinds: str, period: Period | None = None) -> Array:
        """Their places in `rows`, for callers that need only a few columns."""
        return self._event_rows[self._are_wanted(kinds, period)]

    @cached_property
    def clock(self) -> Clock:
        """Turns the local time into `elapsed_min`, and back."""
        clock = Clock.of(self._events, _EPOCH)
        if not len(self.rows):
            return clock
        first = self.rows.iloc[0]
        origin_min = clock.elapsed_at(first.time, first.fold) - first.elapsed_min
        return replace(clock, origin=np.datetime64(round(60 * float(origin_min)), "s"))

    @cached_property
    def basal(self) -> Basal:
        """What a pump delivered between boluses."""
        return self._basal(with_hindsight=True)

    @cached_property
    def basal_as_it_seemed(self) -> Basal:
        """For forecasts, which cannot know yet whether a silent pump will write again."""
        return self._basal(with_hindsight=False)

    def schedules(self, kind: Kind) -> list[Schedule]:
        """One of the pump's settings: as it was first seen, and after each change."""
        rows = self.events(kind)
        return schedules_in(rows[rows.detail != TEMPORARY])

    @cached_property
    def streams(self) -> tuple[Stream, ...]:
        """In order of precedence."""
        return streams_in(self.rows, self.preferred_stream)

    @cached_property
    def clashes(self) -> list[Clash]:
        return clashes_among(self.streams) if has_several_streams(self.rows) else []

    def preferring(self, stream: str) -> "Record":
        """The same rows with this stream counted first. A name that no stream has is no choice."""
        if stream and stream not in self.rows.stream.cat.categories:
            stream = ""
        if stream == self.preferred_stream:
            return self
        if stream not in self._by_preference:
            rows = self.rows.assign(counted=counted_rows(self.rows, stream))
            self._by_preference[stream] = replace(self, rows=rows, preferred_stream=stream)
        return self._by_preference[stream]

    @cached_property
    def span(self) -> Period:
        """The whole days that hold the glucose readings or, where there is none, the other rows."""
        time = np.r_[self.sensor.time, self.meter.time] if len(self.glucose) else happenings(self.rows)
        if not len(time):
            return Period.day_of(pd.Timestamp(0))
        return Period(pd.Timestamp(time.min()).normalize(), pd.Timestamp(time.max()).normalize() + DAY)

    @cached_property
    def last_time(self) -> pd.Timestamp | None:
        """Of the last reading or, where there is none, the last row."""
        time = np.r_[self.sensor.time[-1:], self.meter.time[-1:]] if len(self.glucose) else happenings(self.rows)
        return pd.Timestamp(time.max()) if len(time) else None

    @cached_property
    def source_unit(self) -> Unit:
        """The unit of most of the readings in their files."""
        is_mmol = is_one_of(self.rows.source_unit, Unit.MMOL.value)[is_one_of(self.rows.kind, *GLUCOSE_KINDS)]
        return Unit.MMOL if is_mmol.sum() > len(is_mmol) / 2 else Unit.MGDL

    @cached_property
    def digest(self) -> str:
        """Changes whenever anything that a result could depend on does."""
        return digest_of(self.rows[name] for name in _COLUMNS_BEHIND_RESULTS)

    def covered_by(self, stretches: Sequence[Stretch]) -> Array:
        """For each row, whether one of the stretches takes it."""
        main_kind = Kind.SENSOR if len(self.sensor) else Kind.METER
        covered = np.zeros(len(self.rows), bool)
        for kind, fold in {(stretch.kind, stretch.fold) for stretch in stretches}:
            alike = [stretch for stretch in stretches if (stretch.kind, stretch.fold) == (kind, fold)]
            fits = is_one_of(self.rows.kind, kind or main_kind)
            if fold is not None:
                fits = fits & (self.rows.fold.to_numpy() == fold)
            covered |= fits & inside_any(alike, self.rows.time.to_numpy())
        return covered

    def without(self, stretches: Sequence[Stretch]) -> "Record":
        """No other stream fills what is taken out."""
        return replace(self, rows=self.rows[~self.covered_by(stretches)].reset_index(drop=True))

    def __getstate__(self) -> dict[str, Any]:
        """Without its other preferences, to which another thread may be adding."""
        return super().__getstate__() | {"_by_preference": {}}

    def _basal(self, with_hindsight: bool) -> Basal:
        return delivered_basal(self.rows, schedules_in(self.events(Kind.BASAL_SCHEDULE)), self.clock, with_hindsight)

    def _are_wanted(self, kinds: Sequence[str], period: Period | None) -> Array:
        """For each row that is not a sensor's."""
        wanted = is_one_of(self._event_kinds, *kinds)
        return wanted if period is None else wanted & period.holds(self._event_times)

    @cached_property
    def _events(self) -> pd.DataFrame:
        return self.rows.reset_index(drop=True).take(self._event_rows)

    @cached_property
    def _event_times(self) -> Array:
        return self.rows.time.to_numpy()[self._event_rows]

    @cached_property
    def _event_rows(self) -> Array:
        return np.flatnonzero(~is_one_of(self.rows.kind, Kind.SENSOR))

    @cached_property
    def _event_kinds(self) -> pd.Series:
        return self.rows.kind.take(self._event_rows)

    @cached_property
    def _by_preference(self) -> dict[str, "Record"]:
        return {}


def happenings(rows: pd.DataFrame) -> Array:
    """The times of all rows but settings, which can be years older than anything else, unless there is no other."""
    is_setting = is_one_of(rows.kind, *UNDATED_KINDS)
    time = rows.time.to_numpy()
    return time if is_setting.all() else time[~is_setting]


def _first_midnight(rows: pd.DataFrame) -> np.datetime64:
    """Counting from it keeps every elapsed time the same when the end of a file is cut off."""
    if not len(rows):
        return _EPOCH
    return happenings(rows).min().astype("datetime64[D]").astype("datetime64[s]")
