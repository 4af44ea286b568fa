"""A few rows dated far from all the rest come from a clock that was wrong. They must not set the period."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import UNDATED_KINDS, Kind

# Nobody wears a sensor for a few readings only, but a lone fingerstick or dose months before can be real.
SENSOR_DAYS_APART = 90
SENSOR_MOST_ROWS = 12
ANY_DAYS_APART = 2 * 365
ANY_MOST_ROWS = 300
MOST_SHARE = 0.01
LONGEST_SPAN_YEARS = 40  # calendars and forecasts take memory for every day between the first row and the last
_ALWAYS_FEW = 2
_FEWEST_OTHERS = 10


def stray_rows(rows: pd.DataFrame) -> Array:
    """For one person's rows. Settings are rightly old, and are never strays."""
    day = rows.time.to_numpy().astype("datetime64[D]").astype(np.int64)
    stray = np.zeros(len(rows), bool)
    if not len(rows) or np.ptp(day) <= SENSOR_DAYS_APART:
        return stray
    is_dated = ~rows.kind.isin(UNDATED_KINDS).to_numpy()
    is_sensor = (rows.kind == Kind.SENSOR).to_numpy()
    stray[is_dated] = _in_small_clusters(day[is_dated], ANY_DAYS_APART, ANY_MOST_ROWS)
    stray[is_sensor] |= _in_small_clusters(day[is_sensor], SENSOR_DAYS_APART, SENSOR_MOST_ROWS)
    return stray


def beyond_longest_span(rows: pd.DataFrame) -> Array:
    """The rows outside the span that holds the most. Of two that hold as many, the later is kept."""
    day = rows.time.to_numpy().astype("datetime64[D]").astype(np.int64)
    longest_days = round(365.25 * LONGEST_SPAN_YEARS)
    if not len(rows) or np.ptp(day) <= longest_days:
        return np.zeros(len(rows), bool)
    is_dated = ~rows.kind.isin(UNDATED_KINDS).to_numpy()
    latest_first = np.sort(day[is_dated] if is_dated.any() else day)[::-1]
    held = np.searchsorted(-latest_first, longest_days - latest_first, "right") - np.arange(len(latest_first))
    last_day = latest_first[held.argmax()]
    return is_dated & ((day > last_day) | (day < last_day - longest_days))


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
