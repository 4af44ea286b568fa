"""A simulated fingerstick log, and a simulated symbol test."""

import numpy as np
import pandas as pd

from glucoscope.model.arrays import minute_of_day
from glucoscope.simulator.wearer import START, Habits, amount_rows, glucose_rows, live, plain_table

_SYMBOLS = np.array(["circle", "square", "star", "triangle", "plus", "cross", "bars", "window", "loop"])
_TEST_MS = 90_000


def fingerstick_log(habits: Habits) -> pd.DataFrame:
    rng = np.random.default_rng(habits.seed)
    life = live(habits, rng)
    minute = minute_of_day(life.time)
    tested = ((life.bolus > 0) | (minute == 1290) | (life.carbs == 15)) & (rng.random(len(minute)) < 0.9)
    parts = [
        glucose_rows("meter", life.time[tested], life.mgdl[tested] * rng.normal(1, 0.12, tested.sum()), habits.unit),
        amount_rows("bolus", life.time, np.round(life.bolus), "U").assign(detail="regular"),
        amount_rows("long_acting", life.time, 14.0 * (minute == 450) + 8.0 * (minute == 1290), "U").assign(
            detail="NPH"
        ),
    ]
    return plain_table(habits.name, parts)


def symbol_test(seed: int) -> pd.DataFrame:
    """Two groups match symbols for 90 seconds. One is slower and lapses more often, and the groups overlap."""
    rng = np.random.default_rng(seed)
    tests = []
    for number in range(24):
        slower = number < 14
        pace_ms, lapses = rng.normal(1900 if slower else 1580, 230), rng.gamma(4, (0.04 if slower else 0.024) / 4)
        for visit in range(rng.integers(4, 11)):
            times = pace_ms * (1 - 0.012 * visit) * rng.lognormal(0, 0.05) * rng.lognormal(0, 0.17, 120)
            times += (rng.random(120) < lapses) * rng.gamma(3, 650, 120)
            times[rng.random(120) < 0.002] = 320
            times = times[np.cumsum(times) < _TEST_MS]
            columns = {
                "participant": f"P{number + 1:02}",
                "group": "Patients" if slower else "Controls",
                "test": str(START.astype("datetime64[D]") + 7 * visit + number % 5),
                "score": int((rng.random(len(times)) > 0.03).sum()),
                "trial": np.arange(1, len(times) + 1),
                "symbol": rng.choice(_SYMBOLS, len(times)),
                "response_ms": times.round(),
            }
            tests.append(pd.DataFrame(columns))
    return pd.concat(tests, ignore_index=True)
