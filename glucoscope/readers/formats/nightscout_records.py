"""What all of Nightscout's records share: their time, who wrote them, and whether they were deleted."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.language.message import Message
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.formats.pump_rows import MS_PER_MIN, first_number
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.stamps import parse_stamps
from glucoscope.readers.tables.table import Table

FIELDS = (
    *("date", "dateString", "created_at", "timestamp", "utcOffset", "isValid"),
    *("device", "enteredBy", "app", "key600", "duration", "durationInMilliseconds"),
)

ANDROID_APS = "aaps|androidaps"
TRIO = "trio|iaps|freeaps"

_WITH_OFFSET = r":\d\d(\.\d+)?[+-]\d\d:?\d\d$"


def collect(table: Table, time: Column, device: Column, draft: Draft) -> Collector:
    rows = draft.collect(table, time, device=device)
    offset_min = table["utcoffset"].numbers
    # Old servers leave the uploader's offset in this text.
    if table["datestring"].matches(_WITH_OFFSET).any():
        offset_min = first_number(offset_min, parse_stamps(table["datestring"]).offset_min)
    rows.assume_instants(offset_min)
    return rows


def collect_treatments(table: Table, draft: Draft) -> Collector:
    time = table["createdat"].or_else(table["date"]).or_else(table["timestamp"])
    return collect(table, time, table["enteredby"], draft)


def skip_deleted(rows: Collector) -> None:
    rows.skip(is_deleted(rows.table), Message("Deleted in Nightscout"))


def is_deleted(table: Table) -> Array:
    return table["isvalid"].matches("^false$")


def is_written_by(table: Table, apps: str) -> Array:
    return table["enteredby"].or_else(table["app"]).matches(apps)


def durations_min(table: Table) -> Array:
    """NaN where a treatment has none."""
    duration_min = first_number(table["durationinmilliseconds"].numbers / MS_PER_MIN, table["duration"].numbers)
    return np.where(duration_min > 0, duration_min, np.nan)
