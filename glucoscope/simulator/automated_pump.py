"""A simulated pump that sets its own basal and gives its own corrections. Its rules are invented for the demo."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array, cover, minute_of_day, runs
from glucoscope.core.kinds import AUTOMATIC, EXTENDED, Delivery, Kind
from glucoscope.simulator.body import FALL_PER_UNIT_MGDL, Body
from glucoscope.simulator.diary import carb_rows
from glucoscope.simulator.habits import DAY_STEPS, HOUR_STEPS, STEP_MIN, Habits
from glucoscope.simulator.life import GRAMS_PER_UNIT, live
from glucoscope.simulator.sensor import LONGEST_WARM_UP_STEPS, change_steps
from glucoscope.simulator.tables import amount_rows, event_rows, plain_table
from glucoscope.simulator.wearer import sensor_rows

_TARGET_MGDL = 115
_SETTINGS: dict[Kind, dict[int, float]] = {
    Kind.BASAL_SCHEDULE: {0: 0.7, 4 * 60: 0.95, 9 * 60: 0.8, 21 * 60: 0.75},
    Kind.CARB_RATIO: {0: GRAMS_PER_UNIT, 17 * 60: 15},
    Kind.SENSITIVITY: {0: FALL_PER_UNIT_MGDL},
    Kind.TARGET_LOW: {0: _TARGET_MGDL},
    Kind.TARGET_HIGH: {0: _TARGET_MGDL},
}
# The dinner ratio is too weak until it is changed, this long before the end.
_CHANGED_DAYS_AGO = 21
_DINNER_FROM_MIN = 17 * 60

_LOOKS_AHEAD_STEPS = 6
_SUSPENDS_BELOW_MGDL = 78
_DOUBLES_RATE_PER_MGDL = 70
_HIGHEST_MULTIPLE = 2.5
_RATE_STEP = 0.05
_ADJUSTS_EVERY_STEPS = 3
_CORRECTS_ABOVE_MGDL = 190
_CORRECTED_SHARE = 0.5
_SMALLEST_CORRECTION = 0.2

_SITE_DAYS = 3
_SITE_CHANGE_STEP = 21 * HOUR_STEPS
_SITE_CHANGE_STEPS = 3
_OLD_SITE_UPTAKE = 0.85  # on its last day
_SPORT_STEP = DAY_STEPS + 16 * HOUR_STEPS  # Tuesday afternoon
_SPORT_STEPS = 2 * HOUR_STEPS
_SPORT_TARGET_MGDL = 150
_SLOW_DINNER_WEEKDAY = 4
_EXTENDED_STEPS = 2 * HOUR_STEPS


@dataclass
class _Pump:
    """Each array has an entry for every step."""

    scheduled_rate: Array
    target_mgdl: Array
    automated: Array
    disconnected: Array
    uptake: Array
    dose_share: Array
    extends: Array
    rate: Array = field(init=False)
    own_bolus: Array = field(init=False)
    extended_bolus: Array = field(init=False)
    automatic_bolus: Array = field(init=False)
    _previous_mgdl: float = _TARGET_MGDL
    _last_bolus_step: int = 0

    def __post_init__(self) -> None:
        self.rate, self.own_bolus, self.extended_bolus, self.automatic_bolus = np.zeros((4, len(self.uptake)))

    def deliver(self, step: int, body: Body, wanted_units: float) -> float:
        expected_mgdl = body.mgdl + _LOOKS_AHEAD_STEPS * (body.mgdl - self._previous_mgdl)
        self._previous_mgdl = body.mgdl
        self.rate[step] = self._rate(step, expected_mgdl)
        if wanted_units:
            self._give_own_bolus(step, wanted_units)
        elif self.automated[step] and self.rate[step] > 0 and step - self._last_bolus_step >= HOUR_STEPS:
            self._correct(step, body, expected_mgdl)
        running_units = self.extended_bolus[max(0, step - _EXTENDED_STEPS + 1) : step + 1].sum() / _EXTENDED_STEPS
        given = self.rate[step] / HOUR_STEPS + self.own_bolus[step] + self.automatic_bolus[step] + running_units
        return given * self.uptake[step] - self.scheduled_rate[step] / HOUR_STEPS

    def _rate(self, step: int, expected_mgdl: float) -> float:
        if self.disconnected[step]:
            return 0.0
        if not self.automated[step]:
            return self.scheduled_rate[step]
        if expected_mgdl < _SUSPENDS_BELOW_MGDL:
            return 0.0
        if step % _ADJUSTS_EVERY_STEPS and self.rate[step - 1] > 0:
            return self.rate[step - 1]
        multiple = min(_HIGHEST_MULTIPLE, 1 + (expected_mgdl - self.target_mgdl[step]) / _DOUBLES_RATE_PER_MGDL)
        return _RATE_STEP * max(1, round(self.scheduled_rate[step] * multiple / _RATE_STEP))

    def _give_own_bolus(self, step: int, wanted_units: float) -> None:
        units = round(wanted_units * self.dose_share[step], 1)
        if self.extends[step]:
            self.extended_bolus[step] = round(units / 2, 1)
        self.own_bolus[step] = round(units - self.extended_bolus[step], 1)
        self._last_bolus_step = step

    def _correct(self, step: int, body: Body, expected_mgdl: float) -> None:
        needed_units = (expected_mgdl - self.target_mgdl[step]) / FALL_PER_UNIT_MGDL - body.depot_units
        units = round(_CORRECTED_SHARE * needed_units, 1)
        if expected_mgdl > _CORRECTS_ABOVE_MGDL and units >= _SMALLEST_CORRECTION:
            self.automatic_bolus[step] = units
            self._last_bolus_step = step


@dataclass(frozen=True)
class _Calendar:
    """The steps at which things happen."""

    site_changes: Array
    sensor_changes: Array
    sport: Array
    ratio_change: int

    @classmethod
    def of(cls, size: int) -> "_Calendar":
        return cls(
            site_changes=np.arange(_SITE_CHANGE_STEP, size, _SITE_DAYS * DAY_STEPS),
            sensor_changes=np.array(change_steps(size), int),
            sport=np.arange(_SPORT_STEP, size, 7 * DAY_STEPS),
            ratio_change=max(DAY_STEPS, size - _CHANGED_DAYS_AGO * DAY_STEPS) - DAY_STEPS // 2,
        )


def automated_pump_user(habits: Habits) -> pd.DataFrame:
    """Their plain table."""
    rng = np.random.default_rng(habits.seed)
    time = habits.time
    calendar = _Calendar.of(len(time))
    pump = _set_up(time, calendar)
    life = live(habits, rng, pump.deliver)
    parts = [
        *_setting_rows(time, calendar),
        sensor_rows(life, habits, rng).drop(columns="isig", errors="ignore"),
        carb_rows(life, habits),
        amount_rows(Kind.BOLUS, time, pump.own_bolus),
        amount_rows(Kind.BOLUS, time, pump.extended_bolus, detail=EXTENDED, duration_min=_EXTENDED_STEPS * STEP_MIN),
        amount_rows(Kind.BOLUS, time, pump.automatic_bolus, detail=AUTOMATIC),
        *_basal_rows(time, pump),
        event_rows(Kind.SITE_CHANGE, time[calendar.site_changes]),
        event_rows(Kind.ALARM, time[calendar.site_changes[1::2] - 4 * HOUR_STEPS], detail="Low reservoir"),
        event_rows(Kind.SENSOR_CHANGE, time[calendar.sensor_changes]),
        event_rows(
            Kind.TEMPORARY_TARGET,
            time[calendar.sport],
            _SPORT_TARGET_MGDL,
            duration_min=_SPORT_STEPS * STEP_MIN,
        ),
    ]
    return plain_table(habits.name, parts)


def _set_up(time: Array, calendar: _Calendar) -> _Pump:
    size = len(time)
    step = np.arange(size)
    minute = minute_of_day(time)

    def lasting(starts: Array, steps: int) -> Array:
        return cover(size, starts, np.minimum(starts + steps, size))

    schedule = _SETTINGS[Kind.BASAL_SCHEDULE]
    is_dinner = minute >= _DINNER_FROM_MIN
    weak_share = GRAMS_PER_UNIT / _SETTINGS[Kind.CARB_RATIO][_DINNER_FROM_MIN]
    site_day = (step - _SITE_CHANGE_STEP) // DAY_STEPS % _SITE_DAYS
    return _Pump(
        scheduled_rate=np.array(list(schedule.values()))[np.searchsorted(list(schedule), minute, "right") - 1],
        target_mgdl=np.where(lasting(calendar.sport, _SPORT_STEPS), _SPORT_TARGET_MGDL, _TARGET_MGDL),
        automated=~lasting(calendar.sensor_changes, LONGEST_WARM_UP_STEPS),
        disconnected=lasting(calendar.site_changes, _SITE_CHANGE_STEPS),
        uptake=np.where(site_day == _SITE_DAYS - 1, _OLD_SITE_UPTAKE, 1),
        dose_share=np.where(is_dinner & (step < calendar.ratio_change), weak_share, 1),
        extends=is_dinner & (minute < DAY_MIN - 3 * 60) & (step // DAY_STEPS % 7 == _SLOW_DINNER_WEEKDAY),
    )


def _basal_rows(time: Array, pump: _Pump) -> list[pd.DataFrame]:
    """A row for each run of one rate. A suspension lies over a rate of zero, which tells who was in charge."""
    rate = pump.rate.round(2)
    run = np.cumsum(np.r_[0, (np.diff(rate) != 0) | (np.diff(pump.automated) != 0)])

    def rows_of(where: Array, delivery: Delivery, group: Array | None = None) -> pd.DataFrame:
        first, stop = runs(where, group)
        lengths_min = (stop - first) * STEP_MIN
        return event_rows(Kind.BASAL_RATE, time[first], rate[first], detail=delivery.value, duration_min=lengths_min)

    return [
        rows_of(pump.automated, Delivery.AUTOMATIC, run),
        rows_of(~pump.automated, Delivery.SCHEDULED, run),
        rows_of(pump.disconnected, Delivery.SUSPENDED),
        rows_of((rate == 0) & ~pump.disconnected, Delivery.SUSPENDED_BY_PUMP),
    ]


def _setting_rows(time: Array, calendar: _Calendar) -> list[pd.DataFrame]:
    def rows_of(kind: Kind, step: int, values: dict[int, float]) -> pd.DataFrame:
        return event_rows(kind, np.repeat(time[step], len(values)), list(values.values()), from_min=list(values))

    first = [rows_of(kind, 0, values) for kind, values in _SETTINGS.items()]
    return [*first, rows_of(Kind.CARB_RATIO, calendar.ratio_change, {0: GRAMS_PER_UNIT})]
