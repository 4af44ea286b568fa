"""Settling an export's date order and time zone, or asking."""

from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from glucoscope.model.errors import Choice, OpenQuestionError, Question, UnreadableError
from glucoscope.readers.draft import Draft

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"

# One mistyped date must not overrule a known order, nor make a long file unreadable.
_STRAY_SHARE = 0.05


def settle_dates(rows: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    if _date_order(rows, draft) == MONTH_FIRST:
        rows = rows.assign(time=rows.month_first)
    rows = draft.left_out.drop(rows, rows.time.isna().to_numpy(), "Impossible or missing date or time", fault=True)
    rows = _on_local_clock(rows.drop(columns="month_first"), draft.answers.timezone)
    return rows.assign(offset_min=rows.offset_min.fillna(rows.stated_offset_min)).drop(columns="stated_offset_min")


def _date_order(rows: pd.DataFrame, draft: Draft) -> str:
    only_day, only_month = draft.order_evidence
    differ = rows.time.notna() & rows.month_first.notna() & (rows.time != rows.month_first)
    told = draft.usual_order or draft.answers.date_order
    if min(only_day, only_month) > max(1, _STRAY_SHARE * max(only_day, only_month)):
        raise UnreadableError(
            f"The dates mix day-first ({only_day:,} rows) and month-first ({only_month:,} rows). "
            "A spreadsheet may have changed some of them: use the file as it was exported."
        )
    if only_day != only_month and not (told and max(only_day, only_month) <= _STRAY_SHARE * differ.sum()):
        return DAY_FIRST if only_day > only_month else MONTH_FIRST
    if told or not differ.any():
        return told or DAY_FIRST
    hints = {
        MONTH_FIRST if np.isnan(day) else DAY_FIRST
        for day, month in draft.title_dates
        if np.isnan(day) != np.isnan(month)
    }
    if len(hints) == 1:
        return hints.pop()
    choices = tuple(
        Choice(order, f"{label} first: the data run from {_day(times.min())} to {_day(times.max())}")
        for order, label, times in ((DAY_FIRST, "Day", rows.time), (MONTH_FIRST, "Month", rows.month_first))
    )
    first = rows[differ].iloc[0]
    text = f"Is the date on line {first.line} {_day(first.time)} or {_day(first.month_first)}? The file does not say."
    raise OpenQuestionError(Question("date_order", text, "--day-first or --month-first", choices))


def _on_local_clock(rows: pd.DataFrame, zone: str) -> pd.DataFrame:
    """A time with an offset is already local, unless every offset is zero, which is how servers write UTC."""
    zoned = rows.offset_min.notna()
    if not zoned.any() or (not zone and (rows.offset_min[zoned] != 0).any()):
        return rows
    utc = (rows.time - pd.to_timedelta(rows.offset_min.fillna(0), unit="min")).dt.tz_localize("UTC")
    if not zone:
        raise OpenQuestionError(_zone_question(utc.max()))
    local = utc.dt.tz_convert(check_zone(zone)).dt.tz_localize(None)
    offset = (local - utc.dt.tz_localize(None)) / pd.Timedelta(minutes=1)
    return rows.assign(time=local.where(zoned, rows.time).astype("datetime64[s]"), offset_min=offset.where(zoned))


def check_zone(name: str) -> ZoneInfo:
    known = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() not in known:
        raise UnreadableError(f"“{name}” is not a time zone. Use a name such as Europe/London or America/New_York.")
    return ZoneInfo(known[name.lower()])


def _zone_question(last: pd.Timestamp) -> Question:
    zones = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
    choices = tuple(
        Choice(zone, f"{zone}: the last row is at {last.tz_convert(ZoneInfo(zone)):%H:%M}") for zone in zones
    )
    text = "Which time zone was this recorded in? The file holds only UTC times, so night cannot be told from day."
    return Question("timezone", text, "--timezone ZONE, such as Europe/London", choices)


def _day(time: pd.Timestamp) -> str:
    return f"{time.day} {time:%B %Y}"
