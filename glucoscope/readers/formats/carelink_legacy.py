"""Medtronic CareLink's 39-column export. Its headers are translated, so columns are read by position."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import AT_MEAL, EXTENDED, SNAPSHOT, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats.carelink import read_fingersticks, read_suspensions, read_temporary_rates
from glucoscope.readers.formats.pump_rows import MS_PER_MIN, SAME_CHANGE_S, SettingPart, read_settings
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table

_DATE = 1
_TIME = 2
_NEW_TIME = 4
_METER = 5
_TEMPORARY_AMOUNT = 7
_DELIVERED = 12
_CARB_RATIO = 21
_CARBS = 23
_ALARM = 28
_CALIBRATION = 29
_SENSOR = 30
_ISIG = 31
_DAY_TOTAL = 32
_RAW_TYPE = 33
_RAW_VALUES = 34
_RAW_ID = 35
_PUMP_MODEL = 38

# For each setting, its raw type and the raw value that holds it. The pump lists them at every upload.
_SETTINGS = {
    Kind.BASAL_SCHEDULE: ("CurrentBasalProfile", "RATE"),
    Kind.CARB_RATIO: ("CurrentCarbRatio", "AMOUNT"),
    Kind.SENSITIVITY: ("CurrentInsulinSensitivity", "AMOUNT"),
    Kind.TARGET_LOW: ("CurrentBGTargetRange", "AMOUNT_LOW"),
    Kind.TARGET_HIGH: ("CurrentBGTargetRange", "AMOUNT_HIGH"),
}


def is_header(cells: list[str]) -> bool:
    return len(cells) > _RAW_TYPE and all(Unit.named_in(cells[index]) for index in (_METER, _CALIBRATION, _SENSOR))


def read(table: Table, draft: Draft) -> None:
    draft.repeats_s |= SAME_CHANGE_S
    table.ignore("index", "linkedbgmeterid", "raw(id|uploadid|seqnum)")
    raw_type = table[_RAW_TYPE]
    rows = _collect(table, draft)
    low = raw_type.matches("SensorDataLow")
    high = raw_type.matches("SensorDataHigh")
    rows.glucose(Kind.SENSOR, table[_SENSOR], low=low, high=high, isig=table[_ISIG].numbers)
    read_fingersticks(rows, table[_METER], table[_CALIBRATION])
    in_exchanges = table[_RAW_VALUES].matches("CARB_UNITS=exch")
    rows.amount(Kind.CARBS, table[_CARBS], ~in_exchanges)
    rows.event(Kind.MEAL, in_exchanges & (table[_CARBS].numbers > 0))
    rows.amount(Kind.CARB_RATIO, table[_CARB_RATIO], ~in_exchanges, detail=AT_MEAL)
    _read_insulin(draft.collect(table, table[_DATE], table[_TIME], device=table[_PUMP_MODEL]), table)
    rows.event(Kind.SITE_CHANGE, raw_type.matches("^Prime$") & table[_RAW_VALUES].matches("PRIME_TYPE=fixed"))
    rows.event(Kind.RESERVOIR_CHANGE, raw_type.matches("^Rewind$"))
    rows.event(Kind.SENSOR_CHANGE, raw_type.matches("^SensorSync$") & table[_RAW_VALUES].matches("SYNC_TYPE=new"))
    rows.event(Kind.ALARM, table[_ALARM].filled, detail=table[_ALARM].extract(r"^(.*?)(?: \(\d+\))?$"))
    rows.clock_changes(table[_NEW_TIME], raw_type.matches("^ChangeTime$"))
    read_settings(table, _setting_parts(table), lambda repeated: _collect(repeated, draft), SNAPSHOT)


def _collect(table: Table, draft: Draft) -> Collector:
    return draft.collect(table, table[_DATE], table[_TIME])


def _raw(table: Table, name: str) -> Column:
    """One of the values in "RATE=0.9, START_TIME=0"."""
    return table[_RAW_VALUES].extract(rf"\b{name}=([^,]*)")


def _read_insulin(rows: Collector, table: Table) -> None:
    raw_type = table[_RAW_TYPE]
    duration_min = _raw(table, "DURATION").numbers / MS_PER_MIN
    is_square = raw_type.matches("^BolusSquare$")
    rows.amount(Kind.BOLUS, table[_DELIVERED], ~is_square)
    rows.amount(Kind.BOLUS, table[_DELIVERED], is_square, detail=EXTENDED, duration_min=duration_min)
    rows.amount(Kind.BASAL_RATE, _raw(table, "RATE"), raw_type.matches("^BasalProfileStart$"))
    temporary_min = np.where(raw_type.matches("^ChangeTempBasal(Percent)?$"), duration_min, np.nan)
    read_temporary_rates(rows, table[_TEMPORARY_AMOUNT], raw_type.matches("Percent$"), temporary_min)
    read_suspensions(rows, _raw(table, "ENABLE"), raw_type.matches("^ChangeSuspendEnable$"))
    # The oldest pumps log no scheduled rate, so this is all that they say of their basal.
    day_total = _raw(table, "AMOUNT").or_else(table[_DAY_TOTAL])
    is_total = raw_type.matches("^ResultDailyTotal$")
    rows.skip(is_total & _is_on_day_of_reset(table), Message("The total of a day on which the pump was reset"))
    rows.stated_total(Kind.INSULIN_TOTAL, day_total, is_total)


def _is_on_day_of_reset(table: Table) -> Array:
    """The sensor's log then has a new time that nobody set in the pump's own. The day's total starts again."""
    dates = table[_DATE].text
    raw_type = table[_RAW_TYPE]
    reset_dates = set(dates[raw_type.matches("^ChangeTimeGH$")]) - set(dates[raw_type.matches("^ChangeTime$")])
    return table[_DATE].map(reset_dates.__contains__, bool)


def _setting_parts(table: Table) -> list[SettingPart]:
    listed = np.flatnonzero(table[_RAW_TYPE].matches("^Current"))
    current = table.take(listed)
    raw_type = current[_RAW_TYPE].text
    from_min = _raw(current, "START_TIME").numbers / MS_PER_MIN
    in_exchanges = current[_RAW_VALUES].matches("UNITS=exch")
    is_active = np.isin(_raw(current, "PATTERN_DATUM").text, _active_ids(current))
    is_usable = ~in_exchanges & (is_active | (raw_type != "CurrentBasalProfile"))
    parts = []
    for kind, (name, key) in _SETTINGS.items():
        values = _raw(current, key).numbers
        for index in np.flatnonzero(is_usable & (raw_type == name)):
            parts.append(SettingPart(int(listed[index]), kind, from_min[index], values[index]))
    return parts


def _active_ids(current: Table) -> list[str]:
    """Each upload lists all three basal patterns, and names the active one."""
    raw_type = current[_RAW_TYPE].text
    patterns = list(zip(current[_DATE].text, current[_TIME].text, _raw(current, "PATTERN_NAME").text, strict=True))
    active = {patterns[index] for index in np.flatnonzero(raw_type == "CurrentActiveBasalProfilePattern")}
    listed = np.flatnonzero(raw_type == "CurrentBasalProfilePattern").tolist()
    return [current[_RAW_ID].cell(index) for index in listed if patterns[index] in active]


FORMAT = Format("CareLink (legacy)", read, is_header)
