"""Nightscout's entries, treatments and profiles. All times are UTC, and entries are mg/dL whatever the site shows."""

import re

from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats import nightscout_profiles, nightscout_records, nightscout_treatments
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.dates import is_date
from glucoscope.readers.tables.stamps import parse_stamps
from glucoscope.readers.tables.table import Table, has_names

FIELDS = (
    *("type", "sgv", "mbg"),
    *nightscout_records.FIELDS,
    *nightscout_treatments.FIELDS,
    *nightscout_profiles.FIELDS,
)
PARTS = r"entries|treatments|profiles?|devicestatus|sgv|mbg"

_HIGHEST_ERROR_CODE = 12
_XDRIP_ERROR_CODE = 38
_LOW_CODE = 39
_HIGH_CODE = 401
_TWO_UPLOADERS_S = 20
_EPOCH_MILLISECONDS = re.compile(r"\d{13}(\.\d+)?|1[.,]\d+E\+12")
_CSV_ISO_TIME, _CSV_MILLISECONDS, _CSV_VALUE, _CSV_DIRECTION, _CSV_DEVICE = range(5)


def is_header(keys: list[str]) -> bool:
    is_entry = has_names(keys, "date", "type", "sgv|mbg|slope")
    is_treatment = has_names(keys, "eventtype", "createdat") or has_names(keys, "enteredby", "insulin|carbs")
    return is_entry or is_treatment or has_names(keys, "store", "defaultprofile")


def read(table: Table, draft: Draft) -> None:
    table.ignore("mills|utcoffset|srvcreated|srvmodified|pumpid|endid")
    is_profile = table["store"].filled
    is_entry = ~table["eventtype"].filled & ~is_profile & table["date"].filled & ~table["insulin"].filled
    is_entry &= ~table["carbs"].filled
    readers = (
        (is_entry, _read_entries),
        (is_profile, nightscout_profiles.read),
        (~is_entry & ~is_profile, nightscout_treatments.read),
    )
    for where, read_part in readers:
        if where.any():
            read_part(table if where.all() else table.take(where), draft)


def _read_entries(table: Table, draft: Draft) -> None:
    rows = nightscout_records.collect(table, table["date"], table["device"], draft)
    rows.name_rest_by(table["type"])
    nightscout_records.skip_deleted(rows)
    _read_sensor(rows, table["sgv"], table["device"])
    rows.glucose(Kind.METER, table["mbg"], unit=Unit.MGDL)


def _read_sensor(rows: Collector, sgv: Column, device: Column) -> None:
    rows.draft.repeats_s |= {Kind.SENSOR: _TWO_UPLOADERS_S, Kind.METER: _TWO_UPLOADERS_S}
    mgdl = sgv.numbers
    is_error = (mgdl <= _HIGHEST_ERROR_CODE) | ((mgdl == _XDRIP_ERROR_CODE) & device.matches("xdrip"))
    rows.skip(is_error, Message("Sensor error code"))
    rows.glucose(Kind.SENSOR, sgv, unit=Unit.MGDL, low=mgdl == _LOW_CODE, high=mgdl == _HIGH_CODE)


def is_csv_row(cells: list[str]) -> bool:
    """Entries from AndroidAPS have no ISO time."""
    if not _CSV_VALUE < len(cells) <= _CSV_DEVICE + 1:
        return False
    iso_time = cells[_CSV_ISO_TIME]
    return (not iso_time or is_date(iso_time)) and bool(_EPOCH_MILLISECONDS.fullmatch(cells[_CSV_MILLISECONDS]))


def read_csv(table: Table, draft: Draft) -> None:
    # A spreadsheet rounds the millisecond count to 1.77542E+12, and leaves the ISO time alone.
    was_rounded = table[_CSV_MILLISECONDS].matches("E").any()
    time = table[_CSV_ISO_TIME] if was_rounded else table[_CSV_MILLISECONDS]
    rows = draft.collect(table, time, device=table[_CSV_DEVICE])
    if was_rounded:
        rows.skip(
            ~time.filled,
            Message("A spreadsheet program has rounded the time, so it is lost. Use the file as it was exported"),
            fault=True,
        )
    rows.assume_instants(parse_stamps(table[_CSV_ISO_TIME]).offset_min)
    _read_sensor(rows, table[_CSV_VALUE], table[_CSV_DEVICE])


JSON = Format("Nightscout", read, is_header, json_fields=FIELDS, part_names=PARTS)
CSV = Format("Nightscout", read_csv, is_row=is_csv_row, part_names=PARTS)
