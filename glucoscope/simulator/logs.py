"""A simulated fingerstick log."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import minute_of_day
from glucoscope.core.kinds import Kind
from glucoscope.simulator.habits import Habits
from glucoscope.simulator.life import RESCUE_GRAMS, live
from glucoscope.simulator.tables import amount_rows, daily_rows, glucose_rows, plain_table

_BREAKFAST_MIN = 7 * 60 + 30
_BEDTIME_MIN = 21 * 60 + 30
_NPH_BY_MINUTE = {_BREAKFAST_MIN: 14.0, _BEDTIME_MIN: 8.0}
_REMEMBERED_TEST_SHARE = 0.9
_METER_ERROR = 0.12


def fingerstick_log(habits: Habits) -> pd.DataFrame:
    """A test before each dose, at bedtime and at a low."""
    rng = np.random.default_rng(habits.seed)
    life = live(habits, rng)
    is_due = (life.bolus > 0) | (minute_of_day(life.time) == _BEDTIME_MIN) | (life.carbs == RESCUE_GRAMS)
    tested = is_due & (rng.random(len(life.time)) < _REMEMBERED_TEST_SHARE)
    measured_mgdl = life.mgdl[tested] * rng.normal(1, _METER_ERROR, tested.sum())
    parts = [
        glucose_rows(Kind.METER, life.time[tested], measured_mgdl, habits.unit),
        amount_rows(Kind.BOLUS, life.time, np.round(life.bolus), detail="regular"),
        daily_rows(Kind.LONG_ACTING, life.time, _NPH_BY_MINUTE, detail="NPH"),
    ]
    return plain_table(habits.name, parts)
