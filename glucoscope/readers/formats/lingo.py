"""Abbott's Lingo app, which writes "Out of range" beyond either end of the sensor's range."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.units import Unit
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.tables.table import Table, has_names

FLOOR_MGDL = 55
CEILING_MGDL = 200

_TIME = "timeofglucosereading.*"
_MEASUREMENT = "measurement.*"


def is_header(cells: list[str]) -> bool:
    return has_names(cells, _TIME, _MEASUREMENT)


def read(table: Table, draft: Draft) -> None:
    measurement = table[_MEASUREMENT]
    rows = draft.collect(table, table[_TIME])
    unit = Unit.named_in(measurement.title) or Unit.MGDL
    around = _values_around(measurement.numbers, rows.stamps.day_first)
    middle = unit.convert((FLOOR_MGDL + CEILING_MGDL) / 2)
    is_out_of_range = measurement.matches("^out of range$")
    rows.state_offsets(rows.stamps.offset_min)  # local even where the offset is zero
    rows.glucose(
        Kind.SENSOR,
        measurement,
        low=is_out_of_range & (around < middle),
        high=is_out_of_range & (around >= middle),
        limits=(FLOOR_MGDL, CEILING_MGDL),
    )


def _values_around(values: Array, time: Array) -> Array:
    """For each row, a value between those of the readings before and after it, or NaN if there are none."""
    known = np.flatnonzero(~np.isnan(values) & ~np.isnat(time))
    if not len(known):
        return np.full(len(values), np.nan)
    seconds = time.astype(np.int64)
    known = known[np.argsort(seconds[known])]
    return np.interp(seconds, seconds[known], values[known])


FORMAT = Format("Lingo", read, is_header)
