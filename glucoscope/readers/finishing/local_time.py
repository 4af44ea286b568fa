"""Working out an export's date order and time zone, or asking."""

from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, as_timedelta, nearest
from glucoscope.core.errors import Choice, OpenQuestionError, Question, UnreadableError
from glucoscope.core.kinds import UNDATED_KINDS
from glucoscope.core.language.message import Message
from glucoscope.core.offsets import NEIGHBOUR_MIN, OWN_OFFSET, Offsets, offsets_at_minutes, utc_minutes
from glucoscope.core.rows import is_one_of
from glucoscope.readers.answers import DAY_FIRST, MONTH_FIRST
from glucoscope.readers.draft import Draft
from glucoscope.readers.places import place_of
from glucoscope.readers.zones import check_zone, zone_options

# One mistyped date must not overrule a known order, nor make a long file unreadable.
_STRAY_SHARE = 0.05
_SUMMER_TIME_MIN = 60


def resolve_times(rows: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    if _date_order(rows, draft) == MONTH_FIRST:
        rows = rows.assign(time=rows.month_first)
    rows = draft.left_out.drop(
        rows, np.isnat(rows.time.to_numpy()), Message("Impossible or missing date or time"), fault=True
    )
    is_utc = _needs_a_zone(rows.offset_min.to_numpy())
    stated_min = rows.stated_offset_min.to_numpy()
    if not np.isnan(stated_min).all():
        rows = rows.assign(offset_min=np.where(rows.offset_min.isna(), stated_min, rows.offset_min))
    return _on_local_clock(rows, is_utc, draft) if is_utc.any() else rows


def _date_order(rows: pd.DataFrame, draft: Draft) -> str:
    fewer, more = sorted((draft.only_day_first, draft.only_month_first))
    if fewer > max(1, _STRAY_SHARE * more):
        raise UnreadableError(
            Message(
                "The dates mix day-first and month-first (rows with the day first: {day_first:,}, with the month "
                "first: {month_first:,}). A spreadsheet may have changed some of them: use the file as it was "
                "exported.",
                day_first=draft.only_day_first,
                month_first=draft.only_month_first,
            )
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
    day_first = Message(
        "Day first: the data run from {first:long_date} to {last:long_date}",
        first=rows.time.min(),
        last=rows.time.max(),
    )
    month_first = Message(
        "Month first: the data run from {first:long_date} to {last:long_date}",
        first=rows.month_first.min(),
        last=rows.month_first.max(),
    )
    first = rows.iloc[is_open.argmax()]
    return Question(
        topic="date_order",
        text=(
            Message(
                "Does the day or the month come first in the dates? The file does not say. One of them ({place}) "
                "is either {day_first:long_date} or {month_first:long_date}.",
                place=place_of(first),
                day_first=first.time,
                month_first=first.month_first,
            )
        ),
        option="--day-first or --month-first",
        keyword='date_order="day-first" or date_order="month-first"',
        choices=(Choice(DAY_FIRST, day_first), Choice(MONTH_FIRST, month_first)),
    )


def _on_local_clock(rows: pd.DataFrame, is_utc: Array, draft: Draft) -> pd.DataFrame:
    """By a zone if one is known, and else by the neighbours. With both, `on_neighbours_clock` has the last word."""
    utc_min = utc_minutes(rows)[is_utc]
    own = Offsets.own(rows[~is_utc & (rows.person.nunique() == 1)])
    if draft.answers.timezone:
        draft.answers_used.add("timezone")
        zones = _zones_at(utc_min, {0: check_zone(draft.answers.timezone).key})
    elif any(not len(own) or own.agree_with(zone).any() for zone in set(draft.stated_zones.values())):
        zones = _zones_at(utc_min, draft.stated_zones)
    elif len(own) and (draft.stated_zones or _have_neighbours(rows[is_utc], own)):
        zones = _zones_at(utc_min, {0: OWN_OFFSET})
    else:
        raise OpenQuestionError(_zone_question(pd.Timestamp(utc_min.max(), unit="m", tz="UTC")))

    new_min = np.empty(len(utc_min))
    for zone in zones.categories:
        chosen = zones == zone
        if zone == OWN_OFFSET:
            new_min[chosen] = own.offset_min[nearest(own.utc_min, utc_min[chosen], np.inf)]
        else:
            new_min[chosen] = offsets_at_minutes(utc_min[chosen], zone)
    time = rows.time.to_numpy(copy=True)
    offset_min = rows.offset_min.to_numpy(np.float32, copy=True)
    time[is_utc] += as_timedelta(new_min - offset_min[is_utc])
    offset_min[is_utc] = new_min
    zone_by_row = rows.zone.array.set_categories(rows.zone.cat.categories.union(zones.categories)).copy()
    zone_by_row[is_utc] = zones.set_categories(zone_by_row.categories)
    return rows.assign(time=time, offset_min=offset_min, zone=zone_by_row)


def _zones_at(utc_min: Array, zone_by_start_min: dict[float, str]) -> pd.Categorical:
    """Each zone holds from its start, and the first before that too."""
    starts_min = sorted(zone_by_start_min)
    zones = pd.Categorical([zone_by_start_min[start] for start in starts_min])
    return zones.take(np.maximum(np.searchsorted(starts_min, utc_min, "right") - 1, 0))


def _have_neighbours(rows: pd.DataFrame, own: Offsets) -> bool:
    dated = rows[~is_one_of(rows.kind, *UNDATED_KINDS)]
    return bool((nearest(own.utc_min, utc_minutes(dated), NEIGHBOUR_MIN) >= 0).all())


def _needs_a_zone(offset_min: Array) -> Array:
    """A time with an offset is already local, unless that is zero, which is how servers write UTC."""
    is_zoned = ~np.isnan(offset_min)
    is_utc = offset_min == 0
    local_offsets = offset_min[is_zoned & ~is_utc]
    if not len(local_offsets):
        return is_utc
    is_british_winter = (np.abs(local_offsets) == _SUMMER_TIME_MIN).all()
    return is_utc & ~is_british_winter


def _zone_question(last: pd.Timestamp) -> Question:
    choices = tuple(
        Choice(
            zone.name,
            Message(
                "{place}: the last row is at {time}", place=zone, time=f"{last.tz_convert(ZoneInfo(zone.name)):%H:%M}"
            ),
        )
        for zone in zone_options()
    )
    return Question(
        topic="timezone",
        text=(
            Message(
                "Which time zone was this recorded in? The file does not give the local time, so Glucoscope "
                "cannot know when it was night."
            )
        ),
        option="--timezone ZONE, such as Europe/London",
        keyword='timezone=ZONE, such as timezone="Europe/London"',
        choices=choices,
    )
