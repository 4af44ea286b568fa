"""Tidepool's records: as the platform holds them, and as its exporter writes them in JSON or a workbook."""

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.kinds import AT_MEAL, AUTOMATIC, EXTENDED, SNAPSHOT, Delivery, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import is_nearly_whole
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.durations import minutes_in, minutes_per, plausible_length
from glucoscope.readers.format import Format
from glucoscope.readers.formats import tidepool_basal, tidepool_settings
from glucoscope.readers.formats.pump_rows import (
    SAME_CHANGE_S,
    below_header,
    first_number,
    labelled,
    read_settings,
)
from glucoscope.readers.formats.tidepool_basal import UTC_TIME
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table, has_names

FIELDS = (
    *("type", "subType", "time", "deviceTime", "localTime", "timezoneOffset", "deviceId", "annotations", "payload"),
    *("value", "units", "normal", "extended", "carbInput", "carbUnits", "insulinCarbRatio"),
    *("name", "nutrition", "dose", "formulation"),
    *("rate", "duration", "deliveryType", "suppressed", "suppressed.deliveryType"),
    *("status", "reason", "reason.suspended", "primeTarget", "alarmType", "exportError"),
    *tidepool_settings.FIELDS,
)

_TYPE = "type|tidepool(data|wizard)type"
_ERROR_SHEET = "EXPORT ERROR"
_CUT_OFF = Message("Tidepool cut this export off, so some of its days or doses are missing. Export a shorter period")
_PODS = "insomn|insulet|pod"
_EXACT_REPEATS: dict[str, int] = dict.fromkeys((Kind.SENSOR, Kind.METER, Kind.SCAN, Kind.BOLUS, Kind.CARBS), 0)


def is_header(cells: list[str]) -> bool:
    return has_names(cells, _TYPE, UTC_TIME, "uploadid|devicetime|timezoneoffset")


def read(table: Table, draft: Draft) -> None:
    if table.sheet == _ERROR_SHEET:
        # Every workbook has this sheet, and a whole one hides it.
        draft.mark_read(table.lines)
        if not table.hidden:
            draft.left_out.add_whole(table.source, _CUT_OFF, fault=True)
        return
    records = table if table.header else below_header(table, is_header, draft)
    if records is None:
        draft.skip_table(table, Message("A sheet without Tidepool's columns for the time and the type"), fault=True)
    else:
        _read_records(records, draft)


def _read_records(table: Table, draft: Draft) -> None:
    draft.repeats_s |= _EXACT_REPEATS | SAME_CHANGE_S
    table.ignore("jsonrowindex", "id|guid|uploadid|bolus|byuser", "_?schemaversion")
    types = table[_TYPE]
    rows = _collect(table, draft)
    rows.name_rest_by(types)
    rows.skip(table["exporterror"].filled, _CUT_OFF, fault=True)
    _read_glucose(rows, table, types)
    duration_min = tidepool_basal.durations_min(table)
    _read_doses(rows, table, types, duration_min)
    tidepool_basal.read(rows, table, types.matches("^basal$"), duration_min)
    _read_device_events(rows, table, types.matches("^deviceEvent$"), duration_min)
    _read_carbs(rows, table, types)
    _read_exercise(rows, table, types.matches("^physicalActivity$"))
    settings = tidepool_settings.parts_in(table, types)
    read_settings(table, settings, lambda parts: _collect(parts, draft), SNAPSHOT)


def _collect(table: Table, draft: Draft) -> Collector:
    """A phone has no device clock, only UTC and perhaps an offset. Without one, the exporter's local time is UTC."""
    clock = table["devicetime"]
    rows = draft.collect(table, clock.or_else(table[UTC_TIME]), device=table["deviceid"])
    written_offset_min = rows.stamps.offset_min
    is_bare_utc = ~clock.filled & np.isnan(written_offset_min)
    rows.stamps = rows.stamps.moved(np.zeros(len(table)), np.where(is_bare_utc, 0, written_offset_min))
    rows.state_offsets(table["timezoneoffset"].numbers)
    return rows


def _read_glucose(rows: Collector, table: Table, types: Column) -> None:
    is_sensor = types.matches("^(cbg|cgm)$")
    is_spot = types.matches("^smbg$")
    if not (is_sensor | is_spot).any():
        return
    is_copy = table["payload"].matches(r"GlucoseIsDisplayOnly['\"]?: *['\"]?(1|true)")
    rows.skip(is_spot & is_copy, Message("Apple Health's copy of a sensor reading"))
    value = table["value"]
    units = table["units"]
    # The exporter converts back from mmol/L, so 70 arrives as 69.99994.
    written = value.numbers
    was_whole = units.matches("mg") & is_nearly_whole(written) & (written != np.round(written))
    if was_whole.any():
        mended = Column.of(np.where(was_whole, np.round(written).astype(str), ""))
        value = mended.or_else(value)
    annotations = table["annotations"]
    is_beyond = annotations.matches("bg/out-of-range")
    low = is_beyond & annotations.matches("['\"]low['\"]")
    high = is_beyond & annotations.matches("['\"]high['\"]")
    is_scan = table["subtype"].matches("^scanned$")
    rows.glucose(Kind.SENSOR, value, is_sensor, units, low=low, high=high)
    rows.glucose(Kind.SCAN, value, is_spot & is_scan, units)
    rows.glucose(Kind.METER, value, is_spot & ~is_scan, units)


def _read_doses(rows: Collector, table: Table, types: Column, duration_min: Array) -> None:
    """What was delivered, and never what was expected or recommended."""
    is_bolus = types.matches("^bolus$")
    detail = labelled(len(table), {AUTOMATIC: table["subtype"].matches("^automated$")})
    rows.amount(Kind.BOLUS, table["normal"], is_bolus, detail=detail)
    rows.amount(Kind.BOLUS, table["extended"], is_bolus, detail=EXTENDED, duration_min=duration_min)
    is_injection = types.matches("^insulin$")
    dose = table["dose"].extract(r"total['\"]: *([\d.]+)")
    acting = table["formulation"].extract(r"['\"](long|intermediate|rapid|short)['\"]")
    rows.skip(is_injection & ~dose.filled, Message("A pen dose with no amount in Tidepool's export"), fault=True)
    rows.doses(dose, acting, is_injection)


def _read_carbs(rows: Collector, table: Table, types: Column) -> None:
    """The size of an exchange is not given. From old Medtronic pumps alone, the uploader has made grams of them."""
    carbs = table["carbinput"]
    in_exchanges = table["carbunits"].matches("^exchanges$") & ~table["deviceid"].matches("^MedT-")
    rows.amount(Kind.CARBS, carbs, ~in_exchanges)
    rows.event(Kind.MEAL, in_exchanges & (carbs.numbers > 0))
    rows.food(table["nutrition"].extract(r"net['\"]: *([\d.]+)"), table["name"], types.matches("^food$"))
    is_in_grams = ~table["carbunits"].matches("^exchanges$")
    rows.amount(Kind.CARB_RATIO, table["insulincarbratio"], is_in_grams, detail=AT_MEAL)


def _read_exercise(rows: Collector, table: Table, is_exercise: Array) -> None:
    """The platform gives a value with its unit. The exporter makes days of it, which a workbook shows as 0:30:00."""
    if not is_exercise.any():
        return
    duration = table["duration"]
    unit_min = duration.extract(r"units['\"]: *['\"](\w+)").map(minutes_per, float)
    stated_min = duration.extract(r"value['\"]: *([\d.]+)").numbers * unit_min
    duration_min = first_number(stated_min, duration.map(minutes_in, float), duration.numbers * DAY_MIN)
    rows.event(Kind.EXERCISE, is_exercise, note=table["name"], duration_min=plausible_length(duration_min))


def _read_device_events(rows: Collector, table: Table, is_event: Array, duration_min: Array) -> None:
    if not is_event.any():
        return
    event = table["subtype"]
    is_new_reservoir = is_event & event.matches("^reservoirChange$")
    is_pod = table["deviceid"].matches(_PODS)
    fills_cannula = is_event & event.matches("^prime$") & table["primetarget"].matches("^cannula$")
    rows.event(Kind.SITE_CHANGE, fills_cannula | (is_new_reservoir & is_pod))
    rows.event(Kind.RESERVOIR_CHANGE, is_new_reservoir & ~is_pod)
    alarm = table["alarmtype"].rewrite(lambda name: name.replace("_", " ").capitalize())
    rows.event(Kind.ALARM, is_event & event.matches("^alarm$"), detail=alarm)
    # Only the status record says who stopped the pump.
    cause = table["reasonsuspended"].or_else(table["reason"].extract(r"suspended['\"]: *['\"](\w+)"))
    by_pump = is_event & table["status"].matches("^suspended$") & cause.matches("^automatic$") & (duration_min > 0)
    rows.event(Kind.BASAL_RATE, by_pump, value=0.0, duration_min=duration_min, detail=Delivery.SUSPENDED_BY_PUMP)


FORMAT = Format("Tidepool", read, is_header, is_workbook=lambda sheets: _ERROR_SHEET in sheets, json_fields=FIELDS)
