"""Meals and exercise that were entered by hand, as rows of a record. One that a file has too counts once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.kinds import Kind
from glucoscope.core.period import Period
from glucoscope.core.record import Record
from glucoscope.core.rows import is_one_of, join_rows, make_rows

FOOD_KINDS = (Kind.CARBS, Kind.MEAL)
SAME_ENTRY_MIN = 15
NO_TWIN = -1

_MOST_UNLIKE = 2  # two guesses at one meal differ, but one that is twice the other is something else


class HandEntry(NamedTuple):
    time: pd.Timestamp
    is_food: bool
    amount: float | None  # grams of carbs, or minutes of exercise
    words: str


def with_entries(record: Record, entries: Sequence[HandEntry]) -> Record:
    """An entry with a twin gives it its words, and its amount only where the twin has none."""
    entries = list(dict.fromkeys(entries))
    if not entries:
        return record
    twins = twins_of(record, entries).tolist()
    rows = _completed(record.rows, [pair for pair in zip(entries, twins, strict=True) if pair[1] != NO_TWIN])
    new = [entry for entry, twin in zip(entries, twins, strict=True) if twin == NO_TWIN]
    added = _rows_of(new, record)
    rows = join_rows([rows, added])
    # Elapsed time starts at the first midnight. An entry can be earlier, once the first file is deleted.
    days_early = -int(added.elapsed_min.to_numpy().min(initial=0) // DAY_MIN)
    rows["elapsed_min"] += days_early * DAY_MIN
    in_order = rows.take(np.argsort(rows.elapsed_min.to_numpy(), kind="stable"))
    return replace(record, rows=in_order.reset_index(drop=True))


def entries_in(record: Record, period: Period) -> list[HandEntry]:
    """Its meals and exercise, in the form in which they would be entered."""
    return _as_entries(record.events(*FOOD_KINDS, Kind.EXERCISE, period=period))


def twin_of(record: Record, entry: HandEntry) -> HandEntry | None:
    (row,) = twins_of(record, [entry])
    return None if row == NO_TWIN else _as_entries(record.rows.take([row]))[0]


def twins_of(record: Record, entries: Sequence[HandEntry]) -> Array:
    """For each entry, the row that records the same meal or exercise, or NO_TWIN."""
    twins = np.full(len(entries), NO_TWIN)
    for is_food, kinds, column in ((True, FOOD_KINDS, "value"), (False, (Kind.EXERCISE,), "duration_min")):
        rows = np.flatnonzero(is_one_of(record.rows.kind, *kinds))
        rows = rows[np.argsort(record.rows.time.to_numpy()[rows], kind="stable")]
        which = [index for index, entry in enumerate(entries) if entry.is_food == is_food]
        if which and len(rows):
            times = record.rows.time.to_numpy()[rows]
            found = _paired([entries[index] for index in which], times, record.rows[column].to_numpy()[rows])
            twins[which] = np.where(found == NO_TWIN, NO_TWIN, rows[found])
    return twins


def _paired(entries: list[HandEntry], times: Array, amounts: Array) -> Array:
    """Amounts pair one to one, the most alike and then the nearest first. Words alone go to the nearest."""
    reach = np.timedelta64(SAME_ENTRY_MIN, "m")
    entry_times = _times_of(entries)
    firsts = np.searchsorted(times, entry_times - reach)
    stops = np.searchsorted(times, entry_times + reach, "right")
    offers = []
    for index, entry in enumerate(entries):
        near = range(firsts[index], stops[index])
        for row in near:
            # A device may hold one meal as several entries.
            unlike = min(_unlikeness(entry.amount, amounts[row]), _unlikeness(entry.amount, amounts[near].sum()))
            if unlike < _MOST_UNLIKE:
                offers.append((unlike, abs(times[row] - entry_times[index]), index, row))

    twins = np.full(len(entries), NO_TWIN)
    taken = set()
    for _unlike, _apart, index, row in sorted(offers):
        has_amount = entries[index].amount is not None
        if twins[index] == NO_TWIN and not (has_amount and row in taken):
            twins[index] = row
            if has_amount:
                taken.add(row)
    return twins


def _unlikeness(own: float | None, recorded: float) -> float:
    """The larger over the smaller. An amount that is not known fits any."""
    if not own or not recorded > 0:
        return 1
    return max(own, recorded) / min(own, recorded)


def _completed(rows: pd.DataFrame, pairs: list[tuple[HandEntry, int]]) -> pd.DataFrame:
    words: dict[int, str] = {}
    kinds: dict[int, str] = {}
    value = rows.value.to_numpy().copy()
    duration_min = rows.duration_min.to_numpy().copy()
    notes = rows.note.array
    for entry, row in pairs:
        words[row] = _both(words.get(row, notes[row]), entry.words)
        amounts = value if entry.is_food else duration_min
        if entry.amount and not amounts[row] > 0:
            amounts[row] = entry.amount
            kinds[row] = _kind_of(entry)
    texts = {"note": _with_texts(rows.note, words), "kind": _with_texts(rows.kind, kinds)}
    return rows.assign(value=value, duration_min=duration_min, **texts)


def _both(recorded: str, own: str) -> str:
    if f", {own}, ".casefold() in f", {recorded}, ".casefold():
        return recorded
    return ", ".join(filter(None, (recorded, own)))


def _with_texts(column: pd.Series, texts: dict[int, str]) -> pd.Categorical:
    if not texts:
        return column.array
    changed = column.array.add_categories(sorted(set(texts.values()) - set(column.cat.categories)))
    changed[list(texts)] = list(texts.values())
    return changed


def _as_entries(rows: pd.DataFrame) -> list[HandEntry]:
    is_food = is_one_of(rows.kind, *FOOD_KINDS)
    amounts = [amount if amount > 0 else None for amount in np.where(is_food, rows.value, rows.duration_min).tolist()]
    return list(map(HandEntry, rows.time, is_food.tolist(), amounts, rows.note))


def _rows_of(entries: list[HandEntry], record: Record) -> pd.DataFrame:
    time = _times_of(entries)
    is_food = np.array([entry.is_food for entry in entries], bool)
    amounts = np.array([entry.amount or np.nan for entry in entries], float)
    columns = {
        "time": time,
        "kind": [_kind_of(entry) for entry in entries],
        "value": np.where(is_food, amounts, np.nan),
        "duration_min": np.where(is_food, np.nan, amounts),
        "note": [entry.words for entry in entries],
    }
    placing = {
        "elapsed_min": record.clock.elapsed_at(time),
        "clock": record.clock.changes_before(time),
        "counted": np.ones(len(entries), bool),
    }
    return make_rows(columns, placing)


def _kind_of(entry: HandEntry) -> str:
    if not entry.is_food:
        return Kind.EXERCISE.value
    return Kind.CARBS.value if entry.amount else Kind.MEAL.value


def _times_of(entries: Sequence[HandEntry]) -> Array:
    return np.array([entry.time.to_datetime64() for entry in entries], "datetime64[s]")
