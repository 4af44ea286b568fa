"""Abbott's LibreView and the older desktop software: the same columns, from a different starting point."""

from functools import partial

import numpy as np

from glucoscope.model.units import Unit
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, moved_columns

WEB_HISTORIC, DESKTOP_HISTORIC, PREVIOUS_TIME, UPDATED_TIME = 4, 3, 17, 18


def is_header(historic: int, cells: list[str]) -> bool:
    with_unit = [at for at, name in enumerate(cells) if Unit.named_in(name)]
    return len(cells) >= 13 and with_unit[:2] == [historic, historic + 1] and len(with_unit) >= 3


def read(historic: int, table: Table, draft: Draft) -> None:
    # Some versions have no servings column, so the later columns are counted from the strip glucose.
    strip = [at for at, name in enumerate(table.header) if Unit.named_in(name)][2]
    rapid, carbs, long_acting = table[historic + 3], table[historic + 5], table[strip - 2]
    # Each amount, with its unit in brackets, follows a flag that has none.
    flags = table.title(historic + 2) + table.title(historic + 4)
    if "(" in flags or ("(" in table.title(strip - 3) and "(" not in long_acting.title):
        raise moved_columns("FreeStyle Libre")
    record_type = table[historic - 1].numbers
    rows = draft.collect(table, table[historic - 2])
    rows.skip((record_type == 0) & ~table[historic].filled, "The value is missing", fault=True)
    rows.glucose("sensor", table[historic])
    rows.glucose("scan", table[historic + 1])
    rows.glucose("meter", table[strip])
    rows.amount("bolus", rapid)
    parts = np.nansum([table[strip + at].numbers for at in (2, 3, 4)], axis=0)
    rows.event("bolus", ~rapid.filled & (record_type == 4) & (parts > 0), value=parts)
    rows.amount("long_acting", long_acting)
    rows.amount("carbs", carbs)
    rows.event("meal", (record_type == 5) & ~(carbs.numbers > 0))
    rows.notes(table[strip - 1])
    if historic == DESKTOP_HISTORIC:
        changed = table[PREVIOUS_TIME].filled
        changes = table.take(changed)
        draft.collect(changes, changes[PREVIOUS_TIME]).clock_changes(changes[UPDATED_TIME])
        rows.used |= changed


LIBREVIEW = Format("LibreView", partial(read, WEB_HISTORIC), partial(is_header, WEB_HISTORIC))
DESKTOP = Format("FreeStyle Libre desktop", partial(read, DESKTOP_HISTORIC), partial(is_header, DESKTOP_HISTORIC))
