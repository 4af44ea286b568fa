"""Abbott's LibreView and the older desktop software: the same columns, from a different starting point."""

from functools import partial

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.refusals import moved_columns
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.stamps import Stamps
from glucoscope.readers.tables.table import Table, squeeze

# The position of the historic glucose.
WEB_HISTORIC = 4
DESKTOP_HISTORIC = 3

# Counted from the historic glucose.
TIME, RECORD_TYPE, SCAN, RAPID_FLAG, RAPID, FOOD_FLAG, CARBS = -2, -1, 1, 2, 3, 4, 5
# Counted from the strip glucose, because some versions have no servings column.
LONG_ACTING_FLAG, LONG_ACTING, NOTES = -3, -2, -1
PARTS_OF_A_BOLUS = (2, 3, 4)  # meal, correction and the user's change

WEB_SERIAL = 1
DESKTOP_PREVIOUS_TIME = 17
DESKTOP_UPDATED_TIME = 18

HISTORY_RECORD = 0
INSULIN_RECORD = 4
FOOD_RECORD = 5

_FEWEST_COLUMNS = 13
_EXERCISE = "^(exerci[sc]e|exercício|ejercicio|esercizio|sport|bewegung|lichaamsbeweging|motion|träning)$"


def is_header(historic: int, cells: list[str]) -> bool:
    with_unit = _columns_with_unit(cells)
    return len(cells) >= _FEWEST_COLUMNS and with_unit[:2] == [historic, historic + SCAN] and len(with_unit) >= 3


def read_web(table: Table, draft: Draft) -> None:
    # A reader and a phone can share one file.
    _read(WEB_HISTORIC, table, draft, table[WEB_SERIAL])


def read_desktop(table: Table, draft: Draft) -> None:
    table.ignore("id")
    _read(DESKTOP_HISTORIC, table, draft, Column.blank(len(table)))
    changes = table.take(table[DESKTOP_PREVIOUS_TIME].filled)
    draft.collect(changes, changes[DESKTOP_PREVIOUS_TIME]).clock_changes(changes[DESKTOP_UPDATED_TIME])


def _read(historic: int, table: Table, draft: Draft, devices: Column) -> None:
    strip = _columns_with_unit(table.header)[2]
    _check_order(table, historic, strip)
    record_type = table[historic + RECORD_TYPE].numbers
    table.ignore(*(squeeze(table.title(flag)) for flag in (historic + RAPID_FLAG, historic + FOOD_FLAG)))
    rapid = table[historic + RAPID]
    carbs = table[historic + CARBS]
    bolus_from_parts = np.nansum([table[strip + part].numbers for part in PARTS_OF_A_BOLUS], axis=0)

    rows = draft.collect(table, table[historic + TIME], device=devices)
    rows.skip((record_type == HISTORY_RECORD) & ~table[historic].filled, Message("The value is missing"), fault=True)
    rows.glucose(Kind.SENSOR, table[historic])
    rows.glucose(Kind.SCAN, table[historic + SCAN])
    rows.glucose(Kind.METER, table[strip])
    rows.amount(Kind.BOLUS, rapid)
    is_insulin = record_type == INSULIN_RECORD
    rows.event(Kind.BOLUS, is_insulin & ~rapid.filled & (bolus_from_parts > 0), value=bolus_from_parts)
    rows.amount(Kind.LONG_ACTING, table[strip + LONG_ACTING])
    _read_diary(rows, carbs, table[strip + NOTES], record_type == FOOD_RECORD)
    rows.skip(is_insulin & ~rows.used, Message("Insulin with no amount"))


def _read_diary(rows: Collector, carbs: Column, notes: Column, is_food_record: Array) -> None:
    """The app writes the comment on food or exercise as a note with the same time. Exercise is itself a note."""
    has_carbs = carbs.numbers > 0
    is_exercise = notes.matches(_EXERCISE)
    words, is_used = _words_of_notes(rows.stamps, notes, ~is_exercise, is_food_record | has_carbs | is_exercise)
    rows.amount(Kind.CARBS, carbs, note=words)
    rows.event(Kind.MEAL, is_food_record & ~has_carbs, note=words)
    rows.event(Kind.EXERCISE, is_exercise, note=words)
    rows.notes(notes, ~is_used & ~is_exercise)
    rows.used |= is_used


def _words_of_notes(stamps: Stamps, notes: Column, is_note: Array, is_entry: Array) -> tuple[Column, Array]:
    """For each entry the notes that share its time, and which notes were so used."""

    def moment(row: int) -> tuple[int, int]:
        # The date order is not known yet.
        return int(stamps.day_first[row].astype(np.int64)), int(stamps.month_first[row].astype(np.int64))

    notes_at: dict[tuple[int, int], list[int]] = {}
    for row in np.flatnonzero(is_note & notes.filled).tolist():
        notes_at.setdefault(moment(row), []).append(row)
    is_used = np.zeros(len(notes), bool)
    words = []
    for row in np.flatnonzero(is_entry).tolist():
        own = notes_at.get(moment(row), [])
        is_used[own] = True
        words.append(", ".join(dict.fromkeys(map(notes.cell, own))))
    return Column.blank(len(notes)).replacing(is_entry, words), is_used


def _columns_with_unit(header: list[str]) -> list[int]:
    return [index for index, name in enumerate(header) if Unit.named_in(name)]


def _check_order(table: Table, historic: int, strip: int) -> None:
    """Each amount, with its unit in brackets, follows a flag that has none."""

    def is_amount(index: int) -> bool:
        return "(" in table.title(index)

    long_acting_was_moved = is_amount(strip + LONG_ACTING_FLAG) and not is_amount(strip + LONG_ACTING)
    if is_amount(historic + RAPID_FLAG) or is_amount(historic + FOOD_FLAG) or long_acting_was_moved:
        raise moved_columns("FreeStyle Libre")


LIBREVIEW = Format("LibreView", read_web, partial(is_header, WEB_HISTORIC))
DESKTOP = Format("FreeStyle Libre desktop", read_desktop, partial(is_header, DESKTOP_HISTORIC))
