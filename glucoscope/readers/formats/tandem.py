"""Tandem's t:connect timeline, with its tables stacked, and Tandem Source, with a file for each."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import AUTOMATIC, Kind
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats.pump_rows import first_number, labelled, read_split_bolus
from glucoscope.readers.tables.table import Table, has_names

_PARTS = r"(?<![a-z])(cgm|bg|bolus|basal.doses|hourly.basal.delivery)(?![a-z])"
_BASAL_DOSE_MIN = 5
_ROUNDING_UNITS = 0.02


def is_header(cells: list[str]) -> bool:
    is_bolus = has_names(cells, "completiondatetime", "insulindelivered")
    return is_bolus or has_names(cells, "eventdatetime", "serialnumber|iob|basalrate")


def read(table: Table, draft: Draft) -> None:
    table.ignore("serialnumber", "(event|index|note|.*request|.*completion(status)?)id")
    time = table["completiondatetime"].or_else(table["bolexstartdatetime"]).or_else(table["eventdatetime"])
    rows = draft.collect(table, time)
    rows.name_rest_by(table["type"])
    if has_names(table.header, "insulindelivered", "completiondatetime|carbsize|bolustype"):
        _read_boluses(rows, table)
        return
    glucose = table["readings.*|bg(mgdl|mmoll)"]
    description = table["description"]
    rows.glucose(Kind.SENSOR, glucose, description.matches("^EGV$"))
    rows.glucose(Kind.METER, glucose, description.matches("^BG$"))
    rows.amount(Kind.BASAL_RATE, table["basalrate.*"])
    # The pump gives these in every mode, so they do not show that an algorithm was in charge.
    doses = table["(commanded)?basaldose.*"]
    rows.amount(Kind.BASAL_RATE, doses, scale=60 / _BASAL_DOSE_MIN, duration_min=float(_BASAL_DOSE_MIN))


def _read_boluses(rows: Collector, table: Table) -> None:
    is_automatic = np.zeros(len(table), bool)
    for name in ("description", "bolustype", "bolusdeliverymethod", "bolusrequestoptions"):
        is_automatic |= table[name].matches("auto")
    delivered = table["insulindelivered"]
    extended = table["bolexinsulindelivered"].numbers
    is_extended = extended > 0
    rows.amount(Kind.BOLUS, delivered, ~is_extended, detail=labelled(len(table), {AUTOMATIC: is_automatic}))
    if is_extended.any():
        stated = np.nan_to_num(delivered.numbers)
        immediate = np.where(_holds_the_extended_part(table, stated, extended), stated - extended, stated)
        read_split_bolus(rows, is_extended, immediate, extended, table["duration(mins)?"].numbers)
    rows.amount(Kind.CARBS, table["carbsize"])


def _holds_the_extended_part(table: Table, stated: Array, extended: Array) -> Array:
    """Whether Insulin Delivered is the whole bolus. It is not where it equals the part asked for at once."""
    share_now = table["standardpercent"].numbers / 100
    requested = first_number(table["actualtotalbolusrequested"].numbers, stated + extended)
    is_first_part_only = np.abs(stated - share_now * requested) <= _ROUNDING_UNITS
    return ~is_first_part_only & (stated >= extended)


FORMAT = Format("Tandem", read, is_header, part_names=_PARTS)
