"""A meter or Libre reader as glucometerutils dumps it: time, value, meal, method and comment, with no header."""

from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.tables.dates import is_date
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.table import Table

TIME, VALUE, MEAL, METHOD, COMMENT = range(5)

_METHODS = ("cgm", "blood sample", "time")


def is_row(cells: list[str]) -> bool:
    if not METHOD < len(cells) <= COMMENT + 2 or cells[METHOD].lower() not in _METHODS:
        return False
    return is_date(cells[TIME]) and is_number(cells[VALUE]) and not is_number(cells[MEAL])


def read(table: Table, draft: Draft) -> None:
    value = table[VALUE]
    comment = table[COMMENT]
    is_sensor = table[METHOD].matches("^cgm$")
    is_scan = comment.matches(r"\(Scan\)")
    rows = draft.collect(table, table[TIME])
    rows.skip(comment.matches(r"\(Ketone\)"), Message("Ketone test"))
    rows.glucose(Kind.SENSOR, value, is_sensor & ~is_scan)
    rows.glucose(Kind.SCAN, value, is_sensor & is_scan)
    rows.glucose(Kind.METER, value, table[METHOD].matches("^blood"))
    rows.amount(Kind.BOLUS, comment.extract(r"Rapid-acting insulin \(([\d.]+)\)"))
    rows.amount(Kind.LONG_ACTING, comment.extract(r"Long-acting insulin \(([\d.]+)\)"))
    rows.amount(Kind.CARBS, comment.extract(r"Food \((\d+) g\)"))


FORMAT = Format("glucometerutils", read, is_row=is_row)
