"""Open mHealth's blood glucose records, in which the AI-READI study gives its sensor readings. Times are UTC."""

from glucoscope.core.kinds import Kind
from glucoscope.readers.draft import SENSOR_OR_METER, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.tables.table import Table, has_names

FIELDS = (
    "effective_time_frame.time_interval.start_date_time",
    "effective_time_frame.date_time",
    "event_type",
    "blood_glucose.value",
    "blood_glucose.unit",
)


def is_record(keys: list[str]) -> bool:
    return has_names(keys, "effectivetimeframe", "bloodglucose")


def read(table: Table, draft: Draft) -> None:
    event = table["eventtype"]
    value = table["bloodglucosevalue"]
    unit = table["bloodglucoseunit"]
    rows = draft.collect(table, table[".*startdatetime"].or_else(table["effectivetimeframedatetime"]))
    rows.name_rest_by(event)
    rows.glucose(Kind.SENSOR, value, event.matches("^EGV$"), unit)
    rows.glucose(Kind.METER, value, event.matches("calibr"), unit)
    rows.glucose(SENSOR_OR_METER, value, ~event.filled, unit)


FORMAT = Format("Open mHealth", read, is_record, json_fields=FIELDS)
