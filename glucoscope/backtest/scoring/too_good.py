"""Forecasts that are better than honest ones get. A table cannot be asked again, so this is all that can be told."""

import numpy as np

from glucoscope.backtest.split import Split
from glucoscope.core.arrays import Array

# The default's lowest RMSE, over the last value's, in any run of so many hours with forecasts: of 238 real people, at
# any horizon. Over a few hours a model can be lucky.
BEST_HONEST_RATIOS = {120: 0.49, 72: 0.38, 24: 0.31, 12: 0.20, 6: 0.14, 3: 0.08}
MARGIN = 0.85  # for a better model than ours

_FEWEST_MOMENTS = 5
_EXACT_RATIO = 0.001


def limit_for(hours: int) -> float:
    return next((MARGIN * best for fewest, best in BEST_HONEST_RATIOS.items() if hours >= fewest), _EXACT_RATIO)


def is_too_good(split: Split, mgdl: Array) -> bool:
    """At any horizon, over the whole test part, so that no period or other model hides it. `mgdl` is of that part."""
    hour = split.tested.elapsed_min // 60
    changes = split.outcomes - split.tested.now
    for errors, change in zip((mgdl - split.outcomes).T, changes.T, strict=True):
        is_scored = np.isfinite(errors)
        limit = limit_for(len(np.unique(hour[is_scored])))
        is_under_limit = np.linalg.norm(errors[is_scored]) < limit * np.linalg.norm(change[is_scored])
        if is_under_limit and is_scored.sum() >= _FEWEST_MOMENTS:
            return True
    return False
