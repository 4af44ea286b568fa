"""mySugr's logbook. Names are translated; the order is not. The location column is never read."""

import re

from glucoscope.core.kinds import Kind
from glucoscope.core.units import Unit
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.refusals import moved_columns
from glucoscope.readers.tables.numbers import parse_number
from glucoscope.readers.tables.table import Table, find_name

DATE = 0
TIME = 1
TAGS = 2
GLUCOSE = 3
PEN = 4
BASAL_INJECTION = 5
PUMP = 6
MEAL_DOSE = 7
CORRECTION = 8
TEMPORARY_BASAL = 9
CARBS = 11
MEAL = 12
ACTIVITY_MINUTES = 13
ACTIVITY = 15
NOTE = 17

_GRAMS_IN_THE_UNIT = re.compile(r"(\d+([.,]\d+)?)\)$")


def is_header(cells: list[str]) -> bool:
    if len(cells) <= NOTE or not Unit.named_in(cells[GLUCOSE]):
        return False
    return cells[TAGS].lower() == "tags" or "%" in cells[TEMPORARY_BASAL]


def read(table: Table, draft: Draft) -> None:
    if find_name(table.header, ".*(fa[ck]t|carbo|hydra).*") not in (CARBS, None):
        raise moved_columns(FORMAT.name)
    rows = draft.collect(table, table[DATE], table[TIME])
    rows.glucose(Kind.METER, table[GLUCOSE])

    rows.amount(Kind.BOLUS, table[MEAL_DOSE])
    rows.amount(Kind.BOLUS, table[CORRECTION])
    is_itemised = table[MEAL_DOSE].filled | table[CORRECTION].filled
    rows.amount(Kind.BOLUS, table[PEN], ~is_itemised)
    rows.amount(Kind.BOLUS, table[PUMP], ~is_itemised)
    rows.amount(Kind.LONG_ACTING, table[BASAL_INJECTION])

    grams = _GRAMS_IN_THE_UNIT.search(table.title(CARBS))  # the account may count in exchanges
    rows.food(table[CARBS], table[MEAL], scale=parse_number(grams[1]) if grams else 1)
    minutes = table[ACTIVITY_MINUTES].numbers
    activity = table[ACTIVITY]
    rows.event(Kind.EXERCISE, (minutes > 0) | activity.filled, duration_min=minutes, note=activity)
    rows.notes(table[NOTE])


FORMAT = Format("mySugr", read, is_header)
