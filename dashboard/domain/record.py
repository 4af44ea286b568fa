"""One person's readings and events."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from dashboard.domain.arrays import MINUTE, Array
from dashboard.domain.period import DAY, Period, Stretch, inside_any
from dashboard.domain.readings import Readings, sensor_readings, separate_readings
from dashboard.domain.rows import GLUCOSE_KINDS
from dashboard.domain.units import Unit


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
    def sensor(self) -> Readings:
        return sensor_readings(*self._valued("sensor"))

    @cached_property
    def meter(self) -> Readings:
        time, elapsed_min, mgdl, _, row = self._valued("meter")
        return separate_readings(time, elapsed_min, mgdl, row)

    @property
    def is_log(self) -> bool:
        """A fingerstick log: no sensor statistic applies to it."""
        return not len(self.sensor)

    @property
    def glucose(self) -> Readings:
        return self.meter if self.is_log else self.sensor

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
        time = self.glucose.time if len(self.glucose) else self.rows.time.to_numpy()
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

    def without(self, stretches: Sequence[Stretch]) -> "Record":
        gone = np.zeros(len(self.rows), bool)
        for kind in {stretch.kind for stretch in stretches}:
            own = (self.rows.kind == (kind or ("meter" if self.is_log else "sensor"))).to_numpy()
            gone |= own & inside_any([each for each in stretches if each.kind == kind], self.rows.time.to_numpy())
        return Record(self.name, self.rows[~gone].reset_index(drop=True))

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
