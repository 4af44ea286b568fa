"""Settling an export's date order and time zone, or asking."""

from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.errors import Choice, OpenQuestionError, Question, UnreadableError
from glucoscope.readers.answers import DAY_FIRST, MONTH_FIRST
from glucoscope.readers.draft import Draft
from glucoscope.readers.places import place_of
from glucoscope.readers.zones import check_zone, offsets_at, zone_named, zone_options

# One mistyped date must not overrule a known order, nor make a long file unreadable.
_STRAY_SHARE = 0.05
_SUMMER_TIME_MIN = 60


def settle_dates(rows: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    if _date_order(rows, draft) == MONTH_FIRST:
        rows = rows.assign(time=rows.month_first)
    rows = draft.left_out.drop(rows, np.isnat(rows.time.to_numpy()), "Impossible or missing date or time", fault=True)
    rows = _on_local_clock(rows, draft)
    stated_min = rows.stated_offset_min.to_numpy()
    if np.isnan(stated_min).all():
        return rows
    return rows.assign(offset_min=np.where(rows.offset_min.isna(), stated_min, rows.offset_min))


def _date_order(rows: pd.DataFrame, draft: Draft) -> str:
    fewer, more = sorted((draft.only_day_first, draft.only_month_first))
    if fewer > max(1, _STRAY_SHARE * more):
        raise UnreadableError(
            f"The dates mix day-first ({draft.only_day_first:,} rows) and month-first "
            f"({draft.only_month_first:,} rows). "
            "A spreadsheet may have changed some of them: use the file as it was exported."
        )
    by_day = rows.time.to_numpy()
    by_month = rows.month_first.to_numpy()
    is_open = ~np.isnat(by_day) & ~np.isnat(by_month) & (by_day != by_month)
    told_order = draft.usual_order or draft.answers.date_order
    evidence_is_stray = more <= _STRAY_SHARE * is_open.sum()
    if told_order and (more == fewer or evidence_is_stray):
        if is_open.any() and not draft.usual_order:
            draft.answers_used.add("date_order")
        return told_order
    if more > fewer:
        return DAY_FIRST if draft.only_day_first == more else MONTH_FIRST
    if not is_open.any():
        return DAY_FIRST
    if title_order := _order_of_title(draft):
        return title_order
    raise OpenQuestionError(_order_question(rows, is_open))


def _order_of_title(draft: Draft) -> str:
    orders = set()
    for day in draft.title_dates:
        if np.isnan(day.day_first) != np.isnan(day.month_first):
            orders.add(MONTH_FIRST if np.isnan(day.day_first) else DAY_FIRST)
    return orders.pop() if len(orders) == 1 else ""


def _order_question(rows: pd.DataFrame, is_open: Array) -> Question:
    def choice(order: str, label: str, times: pd.Series) -> Choice:
        return Choice(order, f"{label}: the data run from {_in_words(times.min())} to {_in_words(times.max())}")

    first = rows.iloc[is_open.argmax()]
    return Question(
        topic="date_order",
        text=(
            f"Is the date on {place_of(first)} {_in_words(first.time)} or {_in_words(first.month_first)}? "
            "The file does not say."
        ),
        option="--day-first or --month-first",
        keyword='date_order="day-first" or date_order="month-first"',
        choices=(choice(DAY_FIRST, "Day first", rows.time), choice(MONTH_FIRST, "Month first", rows.month_first)),
    )


def _on_local_clock(rows: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    offset_min = rows.offset_min.to_numpy(float, copy=True)
    to_move = _needs_a_zone(offset_min, draft)
    if not to_move.any():
        return rows
    time = rows.time.to_numpy(copy=True)
    utc = time[to_move] - _as_duration(offset_min[to_move])
    if draft.answers.timezone:
        draft.answers_used.add("timezone")
        zone = check_zone(draft.answers.timezone)
    elif stated_zone := zone_named(draft.stated_zone):
        zone = stated_zone
    else:
        raise OpenQuestionError(_zone_question(pd.Timestamp(utc.max(), tz="UTC")))
    offset_min[to_move] = offsets_at(utc, zone)
    time[to_move] = utc + _as_duration(offset_min[to_move])
    return rows.assign(time=time, offset_min=offset_min)


def _needs_a_zone(offset_min: Array, draft: Draft) -> Array:
    """A time with an offset is already local, unless that is zero, which is how servers write UTC."""
    is_zoned = ~np.isnan(offset_min)
    is_utc = offset_min == 0
    local_offsets = offset_min[is_zoned & ~is_utc]
    if not len(local_offsets):
        return is_utc
    if draft.answers.settled:
        return is_zoned & bool(draft.answers.timezone)
    is_british_winter = (np.abs(local_offsets) == _SUMMER_TIME_MIN).all()
    return is_utc & ~is_british_winter


def _zone_question(last: pd.Timestamp) -> Question:
    choices = tuple(
        Choice(zone.name, f"{zone.label}: the last row is at {last.tz_convert(ZoneInfo(zone.name)):%H:%M}")
        for zone in zone_options()
    )
    return Question(
        topic="timezone",
        text=(
            "Which time zone was this recorded in? The file does not give the local time, "
            "so night cannot be told from day."
        ),
        option="--timezone ZONE, such as Europe/London",
        keyword='timezone=ZONE, such as timezone="Europe/London"',
        choices=choices,
    )


def _as_duration(minutes: Array) -> Array:
    return np.round(60 * minutes).astype("timedelta64[s]")


def _in_words(time: pd.Timestamp) -> str:
    return f"{time.day} {time:%B %Y}"
