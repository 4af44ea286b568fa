"""One person's plain table without what names them. Text passes only where it is one of Glucoscope's own words."""

import secrets
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from glucoscope.backtest.outside import LOOPS
from glucoscope.core import kinds
from glucoscope.core.kinds import Delivery, Kind
from glucoscope.core.person import Person
from glucoscope.core.record import happenings
from glucoscope.readers.export import plain_table
from glucoscope.readers.formats import uci
from glucoscope.readers.tables.dates import YEARS
from glucoscope.review.meals.logbook import MEAL_SLOTS

SHIFTS_WEEKS = range(53, 521)  # from over one year to ten

_ID_BYTES = 6
_OWN_DETAILS = {
    word.lower(): str(word)
    for word in (
        *Delivery,
        *(kinds.AUTOMATIC, kinds.EXTENDED, kinds.SNAPSHOT, kinds.AT_MEAL, kinds.TEMPORARY, kinds.PART_DAY),
        *(detail for details in uci.CODES.values() for detail in details.values()),
        *LOOPS,
    )
}


class Removed(Enum):
    NOTES = auto()
    WORDS = auto()
    DETAILS = auto()
    OUTSIDE_FORECASTS = auto()
    EXCLUDED_READINGS = auto()
    UNCOUNTED_READINGS = auto()
    SETTING_DATES = auto()


@dataclass(frozen=True)
class Pseudonymised:
    id: str
    shift_days: int  # added to each true date
    table: pd.DataFrame
    removed: Counter[Removed]  # rows


def new_ids(number: int) -> list[str]:
    """In order, so that whoever is given the first is written first."""
    ids: set[str] = set()
    while len(ids) < number:
        ids.add(f"p{secrets.token_hex(_ID_BYTES)}")
    return sorted(ids)


def pseudonymised(person: Person, new_id: str) -> Pseudonymised:
    """Only the readings that count are kept, as one stream, so that no choice of stream can come out another way."""
    table = plain_table(person.record)
    is_uncounted = ~person.record.rows.counted
    is_note = table.kind == Kind.NOTE
    is_outside_forecast = (table.kind == Kind.FORECAST) & ~table.detail.isin(list(LOOPS))
    table = table[~(is_uncounted | is_note | is_outside_forecast)].drop(columns="stream")

    detail = table.detail.map(_own_detail).astype(str)
    time = _with_old_settings_moved_up(table)
    shift_days = _random_shift_days(time.min())
    # An entry of 0 g is a meal only by its words.
    is_words_alone = (table.kind == Kind.CARBS) & (table.value <= 0) & (table.note != "")
    table = table.astype({"kind": str, "unit": str})
    table.loc[is_words_alone, ["kind", "value", "unit"]] = [Kind.MEAL.value, np.nan, ""]
    removed = {
        Removed.NOTES: is_note.sum(),
        Removed.WORDS: (table.note != "").sum(),
        Removed.DETAILS: (table.detail.astype(str).str.lower() != detail.str.lower()).sum(),
        Removed.OUTSIDE_FORECASTS: is_outside_forecast.sum(),
        Removed.EXCLUDED_READINGS: len(person.original.rows) - len(person.imported.rows),
        Removed.UNCOUNTED_READINGS: is_uncounted.sum(),
        Removed.SETTING_DATES: (time != table.time).sum(),
    }
    shared = table.assign(person=new_id, time=time + np.timedelta64(shift_days, "D"), detail=detail)
    counts = Counter({what: int(rows) for what, rows in removed.items()})
    return Pseudonymised(new_id, shift_days, shared.drop(columns="note"), counts)


def _own_detail(text: str) -> str:
    meal = next((str(slot) for slot in MEAL_SLOTS if text.endswith(slot)), "")
    return _OWN_DETAILS.get(text.lower(), meal)


def _with_old_settings_moved_up(table: pd.DataFrame) -> pd.Series:
    """To the minutes before the first day, in their order. A date such as 1 January 1970 would give the shift away."""
    if table.empty:
        return table.time
    first_day = happenings(table).min().astype("datetime64[D]")
    time = table.time.to_numpy(copy=True)
    is_old = time < first_day
    old_times, place = np.unique(time[is_old], return_inverse=True)
    time[is_old] = first_day - (len(old_times) - place).astype("timedelta64[m]")
    return pd.Series(time, table.index)


def _random_shift_days(first: pd.Timestamp) -> int:
    """Into the past, unless that could lead to years that are not read."""
    days = 7 * secrets.choice(SHIFTS_WEEKS)
    earliest = first - pd.Timedelta(weeks=SHIFTS_WEEKS[-1])
    return days if earliest.year < YEARS.start else -days
