"""A few rows dated far from all the rest come from a clock that was wrong. They must not set the period."""

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.kinds import SETTING_KINDS, Kind

# Nobody wears a sensor for a few readings only, but a lone fingerstick or dose months before can be real.
SENSOR_DAYS_APART = 90
SENSOR_MOST_ROWS = 12
ANY_DAYS_APART = 2 * 365
ANY_MOST_ROWS = 300
MOST_SHARE = 0.01
_ALWAYS_FEW = 2
_FEWEST_OTHERS = 10


def stray_rows(rows: pd.DataFrame) -> Array:
    """For one person's rows. Settings are rightly old, and are never strays."""
    day = rows.time.to_numpy().astype("datetime64[D]").astype(np.int64)
    stray = np.zeros(len(rows), bool)
    if not len(rows) or np.ptp(day) <= SENSOR_DAYS_APART:
        return stray
    is_dated = ~rows.kind.isin(SETTING_KINDS).to_numpy()
    is_sensor = (rows.kind == Kind.SENSOR).to_numpy()
    stray[is_dated] = _in_small_clusters(day[is_dated], ANY_DAYS_APART, ANY_MOST_ROWS)
    stray[is_sensor] |= _in_small_clusters(day[is_sensor], SENSOR_DAYS_APART, SENSOR_MOST_ROWS)
    return stray


def _in_small_clusters(day: Array, days_apart: int, most_rows: int) -> Array:
    days = np.sort(pd.unique(day))
    cluster_starts = days[1:][np.diff(days) > days_apart]
    if not len(cluster_starts):
        return np.zeros(len(day), bool)
    cluster = np.searchsorted(cluster_starts, day, "right")
    sizes = np.bincount(cluster)
    few = np.clip(MOST_SHARE * len(day), _ALWAYS_FEW, most_rows)
    is_small = sizes <= few
    if sizes.max() < _FEWEST_OTHERS or sizes[is_small].sum() > sizes[~is_small].sum() / 2:
        return np.zeros(len(day), bool)
    return is_small[cluster]
