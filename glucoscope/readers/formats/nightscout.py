"""Nightscout's entries and treatments. Everything is UTC, and glucose is mg/dL whatever the site shows."""

import re
from dataclasses import replace

from glucoscope.model.kinds import UNIT_OF_KIND
from glucoscope.readers.column import Column
from glucoscope.readers.dates import is_date
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.table import Table, has_names

FIELDS = (
    *("type", "date", "sgv", "mbg", "isValid", "eventType", "created_at", "insulin", "carbs"),
    *("absolute", "rate", "duration", "notes", "glucose", "glucoseType", "units"),
)
PARTS = r"entries|treatments|sgv|mbg"
HIGHEST_ERROR_CODE, LOW_CODE, HIGH_CODE = 12, 39, 401
TWO_UPLOADERS_S = 20


def read(table: Table, draft: Draft) -> None:
    is_treatment = table["eventtype"].filled | ~table["date"].map(bool, bool)
    for part, time, take in ((~is_treatment, "date", _entries), (is_treatment, "createdat", _treatments)):
        if part.any():
            own = table if part.all() else table.take(part)
            rows = draft.collect(own, own[time])
            rows.skip(own["isvalid"].matches("^false$"), "Deleted in Nightscout")
            take(rows, own)


def _entries(rows: Collector, table: Table) -> None:
    _sensor(rows, table["sgv"])
    rows.glucose("meter", replace(table["mbg"], title="mg/dL"))


def _sensor(rows: Collector, sgv: Column) -> None:
    rows.draft.repeats_s |= dict.fromkeys(("sensor", "meter"), TWO_UPLOADERS_S)
    values = sgv.numbers
    rows.skip(values <= HIGHEST_ERROR_CODE, "Sensor error code")
    rows.glucose("sensor", replace(sgv, title="mg/dL"), low=values == LOW_CODE, high=values == HIGH_CODE)


def _treatments(rows: Collector, table: Table) -> None:
    rows.draft.repeats_s = dict.fromkeys(UNIT_OF_KIND, 2) | rows.draft.repeats_s
    # An uploader's own offset cannot be relied on, so the zone is always the person's answer.
    rows.assume_utc()
    event = table["eventtype"]
    rows.amount("bolus", table["insulin"], detail=event.rewrite(lambda name: "automatic" * (name == "SMB")))
    rows.amount("carbs", table["carbs"])
    rate = table["absolute"].or_else(table["rate"])
    rows.amount("basal_rate", rate, event.matches("^Temp Basal$"), duration_min=table["duration"].numbers)
    rows.glucose("meter", table["glucose"], table["glucosetype"].matches("^Finger$"), table["units"])
    rows.event("exercise", event.matches("^Exercise$"), duration_min=table["duration"].numbers)
    rows.notes(table["notes"])


def is_header(keys: list[str]) -> bool:
    return has_names(keys, "date", "type", "sgv|mbg|slope") or has_names(keys, "eventtype", "createdat")


def is_csv_row(cells: list[str]) -> bool:
    return 3 <= len(cells) <= 5 and is_date(cells[0]) and bool(re.fullmatch(r"\d{13}(\.\d+)?|1[.,]\d+E\+12", cells[1]))


def read_csv(table: Table, draft: Draft) -> None:
    # A spreadsheet rounds the millisecond count to 1.77542E+12, and leaves the ISO time alone.
    rows = draft.collect(table, table[0] if table[1].matches("E").any() else table[1])
    rows.assume_utc()
    _sensor(rows, table[2])


JSON = Format("Nightscout", read, is_header, json_fields=FIELDS, part_names=PARTS)
CSV = Format("Nightscout", read_csv, is_row=is_csv_row, part_names=PARTS)
