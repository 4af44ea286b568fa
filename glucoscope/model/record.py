"""One person's readings and events."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from glucoscope.model.arrays import MINUTE, Array
from glucoscope.model.kinds import GLUCOSE_KINDS
from glucoscope.model.period import DAY, Period, Stretch, inside_any
from glucoscope.model.readings import FingerstickLog, Readings, SensorTrace, sensor_readings, separate_readings
from glucoscope.model.units import Unit


@dataclass(frozen=True, eq=False)
class Record:
    """Never changed once made. `rows` is in true order, with `elapsed_min` beside the local `time`."""

    name: str
    rows: pd.DataFrame

    @classmethod
    def of(cls, name: str, rows: pd.DataFrame) -> "Record":
        time = rows.time.to_numpy()
        clock, shift_min = _clock_settings(rows)
        steady = time - (shift_min * 60).round().astype("timedelta64[s]")
        order = np.argsort(steady, kind="stable")
        # Counting from a midnight keeps the values the same when the end of a file is cut off.
        origin = steady.min().astype("datetime64[D]") if len(rows) else np.datetime64(0, "s")
        placed = rows.assign(elapsed_min=(steady - origin) / MINUTE, clock=clock)
        return cls(name, placed.take(order).reset_index(drop=True))

    @cached_property
    def sensor(self) -> SensorTrace:
        return sensor_readings(*self._valued("sensor"))

    @cached_property
    def meter(self) -> FingerstickLog:
        time, elapsed_min, mgdl, _, row = self._valued("meter")
        return separate_readings(time, elapsed_min, mgdl, row)

    @property
    def is_log(self) -> bool:
        """A fingerstick log: no sensor statistic applies to it."""
        return not len(self.sensor)

    @property
    def glucose(self) -> Readings:
        """The sensor's trace if there is one at all, or else the fingersticks."""
        return self.sensor if len(self.sensor) else self.meter

    def glucose_in(self, period: Period) -> Readings:
        """The same for one period, so that months with only fingersticks are a log beside any sensor's."""
        trace = self.sensor.within(period)
        log = self.meter.within(period)
        if len(trace):
            return trace
        return log if len(log) else self.glucose.within(period)

    @cached_property
    def _events(self) -> pd.DataFrame:
        return self.rows[self.rows.kind != "sensor"]

    def events(self, *kinds: str, period: Period | None = None) -> pd.DataFrame:
        """Rows of any kinds but `sensor`."""
        rows = self._events[self._events.kind.isin(kinds)]
        return rows if period is None else rows[period.holds(rows.time.to_numpy())]

    @cached_property
    def span(self) -> Period:
        """The whole days that hold the glucose readings or, where there is none, the other rows."""
        time = np.r_[self.sensor.time, self.meter.time] if len(self.glucose) else self.rows.time.to_numpy()
        first, last = (time.min(), time.max()) if len(time) else (0, 0)
        return Period(pd.Timestamp(first).normalize(), pd.Timestamp(last).normalize() + DAY)

    @cached_property
    def source_unit(self) -> Unit:
        units = self.rows.source_unit[self.rows.kind.isin(GLUCOSE_KINDS)]
        return Unit.MMOL if (units == Unit.MMOL.value).sum() * 2 > len(units) else Unit.MGDL

    @cached_property
    def digest(self) -> str:
        """Changes whenever anything that a result could depend on does."""
        content = self.rows[["time", "elapsed_min", "kind", "value", "detail", "mark", "duration_min"]]
        return hashlib.sha256(pd.util.hash_pandas_object(content, index=False).to_numpy().tobytes()).hexdigest()

    def covered_by(self, stretches: Sequence[Stretch]) -> Array:
        """For each row, whether one of the stretches takes it."""
        main_kind = "sensor" if len(self.sensor) else "meter"
        covered = np.zeros(len(self.rows), bool)
        for kind, fold in {(stretch.kind, stretch.fold) for stretch in stretches}:
            alike = [stretch for stretch in stretches if (stretch.kind, stretch.fold) == (kind, fold)]
            fits = (self.rows.kind == (kind or main_kind)).to_numpy()
            if fold is not None:
                fits = fits & (self.rows.fold.to_numpy() == fold)
            covered |= fits & inside_any(alike, self.rows.time.to_numpy())
        return covered

    def without(self, stretches: Sequence[Stretch]) -> "Record":
        return Record(self.name, self.rows[~self.covered_by(stretches)].reset_index(drop=True))

    def _valued(self, kind: str) -> list[Array]:
        row = np.flatnonzero((self.rows.kind == kind) & self.rows.value.notna())
        return [*(self.rows[name].to_numpy()[row] for name in ("time", "elapsed_min", "value", "clock")), row]


def _clock_settings(rows: pd.DataFrame) -> tuple[Array, Array]:
    """For each row, how many clock changes came before it, and by how many minutes they moved the clock in all."""
    changes = rows[rows.kind == "clock_change"].sort_values("time", kind="stable")
    shifts = changes.value.to_numpy()
    passed = np.searchsorted(changes.time.to_numpy(), rows.time.to_numpy())
    passed += (rows.fold.to_numpy() == 1) & (np.r_[shifts, 0][passed] < 0)
    return passed.astype(np.int32), np.r_[0, np.cumsum(shifts)][passed]
