"""Medtronic CareLink's 39-column export. Its headers are translated, so columns are read by position."""

from glucoscope.model.units import Unit
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats.carelink import read_fingersticks, read_suspensions
from glucoscope.readers.table import Table

NEW_TIME, METER, TEMP_RATE, DELIVERED, CARBS = 4, 5, 7, 12, 23
CALIBRATION, SENSOR, ISIG, RAW_TYPE, RAW_VALUES = 29, 30, 31, 33, 34


def is_header(cells: list[str]) -> bool:
    return len(cells) > RAW_TYPE and all(Unit.named_in(cells[at]) for at in (METER, CALIBRATION, SENSOR))


def read(table: Table, draft: Draft) -> None:
    rows = draft.collect(table, table[1], table[2])
    raw_type, raw = table[RAW_TYPE], table[RAW_VALUES]
    low, high = raw_type.matches("SensorDataLow"), raw_type.matches("SensorDataHigh")
    rows.glucose("sensor", table[SENSOR], low=low, high=high, isig=table[ISIG].numbers)
    read_fingersticks(rows, table[METER], table[CALIBRATION])
    rows.amount("bolus", table[DELIVERED])
    rows.amount("carbs", table[CARBS], ~raw.matches("CARB_UNITS=exch"))
    rows.event("meal", raw.matches("CARB_UNITS=exch") & (table[CARBS].numbers > 0))
    rows.amount("basal_rate", raw.extract(r"\bRATE=([\d.]+)"), raw_type.matches("^BasalProfileStart$"))
    minutes = raw.extract(r"DURATION=(\d+)").numbers / 60_000
    rows.amount("basal_rate", table[TEMP_RATE], raw_type.matches("^ChangeTempBasal$"), duration_min=minutes)
    read_suspensions(rows, raw.extract(r"^ENABLE=(\w+)"), raw_type.matches("^ChangeSuspendEnable$"))
    rows.clock_changes(table[NEW_TIME], raw_type.matches("^ChangeTime$"))


FORMAT = Format("CareLink (legacy)", read, is_header)
