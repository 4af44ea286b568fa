"""A simulated study: two groups match symbols for 90 seconds. One is slower and lapses more, and they overlap."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.simulator.habits import START

_SYMBOLS = np.array(["circle", "square", "star", "triangle", "plus", "cross", "bars", "window", "loop"])
_TEST_MS = 90_000
_MOST_TRIALS = 120
_PACE_SD_MS = 230
_LAPSE_SHAPE = 4
_GAIN_PER_VISIT = 0.012
_GUESS_SHARE = 0.002
_GUESS_MS = 320
_WRONG_SHARE = 0.03


@dataclass(frozen=True)
class _Group:
    name: str
    size: int
    pace_ms: float
    lapse_share: float


_GROUPS = (
    _Group("Patients", size=14, pace_ms=1900, lapse_share=0.04),
    _Group("Controls", size=10, pace_ms=1580, lapse_share=0.024),
)


def symbol_test(seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    members = [group for group in _GROUPS for _ in range(group.size)]
    tests = []
    for number, group in enumerate(members):
        pace_ms = rng.normal(group.pace_ms, _PACE_SD_MS)
        lapse_share = rng.gamma(_LAPSE_SHAPE, group.lapse_share / _LAPSE_SHAPE)
        first_day = START.astype("datetime64[D]") + np.timedelta64(number % 5, "D")
        for visit in range(rng.integers(4, 11)):
            response_ms = _responses(pace_ms * (1 - _GAIN_PER_VISIT * visit), lapse_share, rng)
            columns = {
                "participant": f"P{number + 1:02}",
                "group": group.name,
                "test": str(first_day + np.timedelta64(7 * visit, "D")),
                "score": int((rng.random(len(response_ms)) > _WRONG_SHARE).sum()),
                "trial": np.arange(1, len(response_ms) + 1),
                "symbol": rng.choice(_SYMBOLS, len(response_ms)),
                "response_ms": response_ms.round(),
            }
            tests.append(pd.DataFrame(columns))
    return pd.concat(tests, ignore_index=True)


def _responses(pace_ms: float, lapse_share: float, rng: np.random.Generator) -> Array:
    pace_today_ms = pace_ms * rng.lognormal(0, 0.05)
    response_ms = pace_today_ms * rng.lognormal(0, 0.17, _MOST_TRIALS)
    lapses = rng.random(_MOST_TRIALS) < lapse_share
    response_ms[lapses] += rng.gamma(3, 650, _MOST_TRIALS)[lapses]
    response_ms[rng.random(_MOST_TRIALS) < _GUESS_SHARE] = _GUESS_MS
    return response_ms[np.cumsum(response_ms) < _TEST_MS]
