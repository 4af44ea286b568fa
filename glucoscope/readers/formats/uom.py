"""The T1D-UOM study: each person has a file of glucose, boluses, basal insulin and meals. Day-first and mmol/L."""

import re

from glucoscope.core.kinds import Kind
from glucoscope.readers.answers import DAY_FIRST
from glucoscope.readers.draft import SENSOR_OR_METER, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.tables.table import Table, has_names

_TIME = "(bg|bolus|basal|meal)ts"
_FILE_NAME = re.compile(r"uom(?:glucose|bolus|basal|nutrition)(\d+)[^/›]*$", re.IGNORECASE)


def is_header(cells: list[str]) -> bool:
    return has_names(cells[:1], _TIME) and has_names(cells, "value|bolusdose|basaldose|carbsg")


def read(table: Table, draft: Draft) -> None:
    draft.usual_order = DAY_FIRST
    number = _FILE_NAME.search(table.source)
    rows = draft.collect(table, table[_TIME], person=f"UoM {number[1]}" if number else "", origin=0)
    if has_names(table.header, "bgts"):
        rows.glucose(SENSOR_OR_METER, table["value"])
    rows.amount(Kind.BOLUS, table["bolusdose"])
    rows.food(table["carbsg"], table["mealtag"].or_else(table["mealtype"]))
    # Rapid insulin as basal is a pump's rate, and long-acting insulin an injection.
    insulin = table["insulinkind"]
    rows.amount(Kind.BASAL_RATE, table["basaldose"], insulin.matches("^R"))
    rows.amount(Kind.LONG_ACTING, table["basaldose"], insulin.matches("^L"))


FORMAT = Format("T1D-UOM", read, is_header, part_names=r".*uom(glucose|bolus|basal|nutrition)")
