"""Saying so where a file's basal cannot be what the pump gave."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.kinds import DAY_TOTAL_KINDS, PROFILE, Kind
from glucoscope.core.language.message import Message, counted
from glucoscope.core.merging.merge import merge
from glucoscope.core.pump.pump_log import BASAL_KINDS, RESTATED_WITHIN_MIN
from glucoscope.core.record import Record
from glucoscope.core.rows import is_one_of

_LEAST_SHARE_KNOWN = 0.5
_DATES_NAMED = 3


def basal_warnings(rows: pd.DataFrame) -> list[str]:
    """For one person's rows in one export."""
    if not is_one_of(rows.kind, *BASAL_KINDS, *DAY_TOTAL_KINDS).any():
        return []
    # Merging every reading would cost more than the check, and is needed only to place a profile in time.
    needed = rows if is_one_of(rows.kind, PROFILE).any() else _without_most_readings(rows)
    record = Record.of("", merge([needed]).rows)
    return [warning for warning in (_disagreement(record), _little_cover(record)) if warning]


def _without_most_readings(rows: pd.DataFrame) -> pd.DataFrame:
    """The last one stays, since it shows where the file ends."""
    time = rows.time.to_numpy()
    return rows[~is_one_of(rows.kind, Kind.SENSOR, Kind.FORECAST) | (time == time.max())]


def _disagreement(record: Record) -> str:
    differences = record.basal.differences
    if differences.empty:
        return ""
    largest = differences.nlargest(_DATES_NAMED)
    examples = [Message("{units:.1f} U on {day:long_date}", units=units, day=day) for day, units in largest.items()]
    return counted(
        "On {n} day, the pump's own daily total differs from the sum of its rows: {examples}. The pump's "
        "total is used, unless it is less than that day's boluses (doses for meals and corrections).",
        "On {n} days, the pump's own daily total differs from the sum of its rows. The largest "
        "differences: {examples}. The pump's total is used, unless it is less than that day's boluses "
        "(doses for meals and corrections).",
        len(differences),
        examples=examples,
    )


def _little_cover(record: Record) -> str:
    """Of the time in which the file logs basal at all, so that a holiday on pens does not count."""
    basal = record.basal
    logged_min = record.events(*BASAL_KINDS).elapsed_min.to_numpy()
    is_logging = np.diff(logged_min) <= RESTATED_WITHIN_MIN
    logging_min = np.diff(logged_min)[is_logging].sum()
    known_min = np.diff(basal.known_min_by(logged_min))[is_logging].sum() + DAY_MIN * len(basal.day_totals)
    if logging_min < DAY_MIN / 2 or known_min >= _LEAST_SHARE_KNOWN * logging_min:
        return ""
    return Message(
        "This file gives the basal (background) insulin for less than half of the time. A day has a total"
        " daily dose only if another file gives the rest. For Nightscout, add the profile file too."
    )
