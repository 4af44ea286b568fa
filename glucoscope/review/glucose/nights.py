"""What a night is, wherever nights are counted: 00:00 to 06:00, if 70% covered. It went low if it holds an episode."""

import numpy as np
import pandas as pd

from glucoscope.core.limits import ENOUGH_WEAR, Target
from glucoscope.core.readings import Readings
from glucoscope.review.day_part import NIGHT, DayPart
from glucoscope.review.glucose.episodes import Side, inside_episodes


def lows_by_date(readings: Readings, target: Target, part: DayPart = NIGHT) -> pd.DataFrame:
    """A row for each date with a reading in that part of it.

    `counts` says that enough of it is covered, and `low` that it holds an episode, from `first_low` on.
    """
    in_part = part.holds(readings.time)
    in_episode = inside_episodes(readings, Side.LOW.out_of_range(readings.mgdl, target))[in_part]
    low_time = np.where(in_episode, readings.time[in_part], np.datetime64("NaT", "s"))
    by_date = pd.DataFrame({"low_time": low_time, "weight": readings.weight_min[in_part]}).groupby(
        readings.day[in_part]
    )
    first_low = by_date.low_time.min()
    counts = by_date.weight.sum() >= ENOUGH_WEAR / 100 * part.length_min
    return pd.DataFrame({"counts": counts, "low": first_low.notna(), "first_low": first_low})
