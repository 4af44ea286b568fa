"""mySugr's logbook. Names are translated; the order is not. The location column is never read."""

import re

from glucoscope.model.units import Unit
from glucoscope.readers.column import parse_number
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, find_name, moved_columns

TAGS, GLUCOSE, PEN, BASAL, PUMP, MEAL_DOSE, CORRECTION, TEMP_BASAL, CARBS, MEAL, ACTIVITY, NOTE = (
    2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 17,
)  # fmt: skip


def is_header(cells: list[str]) -> bool:
    shaped = len(cells) > NOTE and Unit.named_in(cells[GLUCOSE]) is not None
    return shaped and (cells[TAGS].lower() == "tags" or "%" in cells[TEMP_BASAL])


def read(table: Table, draft: Draft) -> None:
    if find_name(table.header, ".*(fa[ck]t|carbo|hydra).*") not in (CARBS, None):
        raise moved_columns(FORMAT.name)
    rows = draft.collect(table, table[0], table[1])
    rows.glucose("meter", table[GLUCOSE])
    itemised = table[MEAL_DOSE].filled | table[CORRECTION].filled
    for column, where in ((MEAL_DOSE, True), (CORRECTION, True), (PEN, ~itemised), (PUMP, ~itemised)):
        rows.amount("bolus", table[column], where)
    rows.amount("long_acting", table[BASAL])
    factor = re.search(r"(\d+([.,]\d+)?)\)$", table.title(CARBS))  # grams in the account's carb unit
    rows.amount("carbs", table[CARBS], scale=parse_number(factor[1]) if factor else 1, note=table[MEAL])
    rows.event("exercise", table[ACTIVITY].numbers > 0, duration_min=table[ACTIVITY].numbers)
    rows.notes(table[NOTE])


FORMAT = Format("mySugr", read, is_header)
