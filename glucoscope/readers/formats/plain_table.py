"""Glucoscope's own table: person, time, kind, value, unit, and the columns that a round trip needs."""

import numpy as np

from glucoscope.model.kinds import GLUCOSE_KINDS, UNIT_OF_KIND
from glucoscope.model.units import Unit
from glucoscope.readers.draft import Draft
from glucoscope.readers.export import unescape_formula
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, has_names


def read(table: Table, draft: Draft) -> None:
    text = {name: table[name].rewrite(unescape_formula) for name in ("person", "detail", "note")}
    numbers = {"duration_min": table["durationmin"].numbers, "isig": table["isig"].numbers}
    rows = draft.collect(table, table["time"], None, fold=table["fold"].numbers == 1, **text, **numbers)
    kinds = table["kind"].rewrite(lambda kind: kind.lower().replace(" ", "_").replace("-", "_")).category
    value, unit, mark = table["value"], table["unit"], table["mark"]
    rows.skip(~kinds.isin(list(UNIT_OF_KIND)), "Unknown kind", fault=True)
    is_glucose = kinds.isin(GLUCOSE_KINDS)
    rows.skip(is_glucose & unit.filled & ~unit.map(Unit.named_in, bool), "Unknown glucose unit", fault=True)
    low, high = mark.matches("^low$"), mark.matches("^high$")
    for kind in (kind for kind in UNIT_OF_KIND if kind in kinds.categories):
        own = np.asarray(kinds == kind)
        if UNIT_OF_KIND[kind]:
            rows.skip(own & ~value.filled & ~(is_glucose & (low | high)), "The value is missing", fault=True)
        if kind in GLUCOSE_KINDS:
            source = np.where(table["sourceunit"].matches("mmol"), table["sourcevalue"].numbers, np.nan)
            rows.glucose(kind, value, own, unit, low=low, high=high & ~low, source_value=source)
        elif kind == "clock_change":
            rows.event(kind, own & (np.abs(value.numbers) < 10**7), value=value.numbers)
        elif UNIT_OF_KIND[kind]:
            rows.amount(kind, value, own)
        else:
            rows.event(kind, own)


FORMAT = Format("Plain table", read, is_header=lambda cells: has_names(cells, "time", "kind", "value"))
