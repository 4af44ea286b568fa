"""A simulated sensor wearer, on pens or on a pump with a fixed schedule."""

import numpy as np
import pandas as pd

from glucoscope.core.kinds import Kind
from glucoscope.simulator.diary import carb_rows, sport_rows
from glucoscope.simulator.habits import STEP_MIN, Habits, wander
from glucoscope.simulator.life import Life, live
from glucoscope.simulator.sensor import sense
from glucoscope.simulator.tables import amount_rows, daily_rows, glucose_rows, plain_table

_PUMP_RATE_BY_MINUTE = {0: 0.7, 6 * 60: 0.95, 12 * 60: 0.8}
_LONG_ACTING_BY_MINUTE = {22 * 60: 18.0}
_MGDL_PER_NANOAMPERE = 5.5
_TESTED_DOSE_SHARE = 0.3
_METER_ERROR = 0.07


def simulate(habits: Habits) -> pd.DataFrame:
    """Their plain table."""
    rng = np.random.default_rng(habits.seed)
    life = live(habits, rng)
    parts = [
        sensor_rows(life, habits, rng),
        _meter_rows(life, habits, rng),
        carb_rows(life, habits),
        amount_rows(Kind.BOLUS, life.time, life.bolus),
    ]
    if habits.pump:
        parts.append(daily_rows(Kind.BASAL_RATE, life.time, _PUMP_RATE_BY_MINUTE))
    else:
        parts.append(daily_rows(Kind.LONG_ACTING, life.time, _LONG_ACTING_BY_MINUTE))
    if habits.does_sport:
        parts.append(sport_rows(life, habits))
    return plain_table(habits.name, parts)


def sensor_rows(life: Life, habits: Habits, rng: np.random.Generator) -> pd.DataFrame:
    """A pump's own sensor also gives its raw current."""
    shown_mgdl, worn = sense(life.mgdl, rng)
    worn &= np.arange(len(worn)) % (habits.interval_min // STEP_MIN) == 0
    rows = glucose_rows(Kind.SENSOR, life.time, shown_mgdl, habits.unit)
    if habits.pump:
        calibration = _MGDL_PER_NANOAMPERE + wander(len(worn), rng, memory=0.999, sd=0.5)
        rows["isig"] = np.round(shown_mgdl / calibration, 1)
    return rows[worn]


def _meter_rows(life: Life, habits: Habits, rng: np.random.Generator) -> pd.DataFrame:
    tested = (life.bolus > 0) & (rng.random(len(life.time)) < _TESTED_DOSE_SHARE)
    measured_mgdl = life.mgdl[tested] * rng.normal(1, _METER_ERROR, tested.sum())
    return glucose_rows(Kind.METER, life.time[tested], measured_mgdl, habits.unit)
