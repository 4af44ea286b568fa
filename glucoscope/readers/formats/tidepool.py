"""Tidepool's records: as the platform holds them, and as its exporter writes them in JSON or a workbook."""

import numpy as np

from glucoscope.model.arrays import Array
from glucoscope.model.kinds import AUTOMATIC, EXTENDED, SNAPSHOT, Delivery, Kind
from glucoscope.model.units import is_nearly_whole
from glucoscope.readers.column import Column
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats import tidepool_settings
from glucoscope.readers.formats.pump_rows import (
    MS_PER_MIN,
    SAME_CHANGE_S,
    below_header,
    first_number,
    labelled,
    read_settings,
)
from glucoscope.readers.table import Table, has_names

FIELDS = (
    *("type", "subType", "time", "deviceTime", "localTime", "timezoneOffset", "deviceId", "annotations", "payload"),
    *("value", "units", "normal", "extended", "carbInput", "nutrition", "dose", "formulation"),
    *("rate", "duration", "deliveryType", "suppressed", "suppressed.deliveryType"),
    *("status", "reason", "reason.suspended", "primeTarget", "alarmType", "exportError"),
    *tidepool_settings.FIELDS,
)

_TYPE = "type|tidepool(data|wizard)type"
_UTC_TIME = "time|zulutime"
_ERROR_SHEET = "EXPORT ERROR"
_CUT_OFF = "Tidepool cut this export off, so some of its days or doses are missing. Export a shorter period"
_PODS = "insomn|insulet|pod"
_LONGEST_MIN = 5 * 24 * 60  # the platform's limit for one basal
_EXACT_REPEATS: dict[str, int] = dict.fromkeys((Kind.SENSOR, Kind.METER, Kind.SCAN, Kind.BOLUS, Kind.CARBS), 0)


def is_header(cells: list[str]) -> bool:
    return has_names(cells, _TYPE, _UTC_TIME, "uploadid|devicetime|timezoneoffset")


def read(table: Table, draft: Draft) -> None:
    if table.sheet == _ERROR_SHEET:
        # Every workbook has this sheet, and a whole one hides it.
        draft.mark_read(table.lines)
        if not table.hidden:
            draft.left_out.add_whole(table.source, _CUT_OFF, fault=True)
        return
    records = table if table.header else below_header(table, is_header, draft)
    if records is None:
        draft.skip_table(table, "A sheet without Tidepool's columns for the time and the type", fault=True)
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
    _read_doses(rows, table, types)
    _read_basal(rows, table, types.matches("^basal$"))
    _read_device_events(rows, table, types.matches("^deviceEvent$"))
    rows.amount(Kind.CARBS, table["carbinput"])
    rows.amount(Kind.CARBS, table["nutrition"].extract(r"net['\"]: *([\d.]+)"), types.matches("^food$"))
    rows.event(Kind.EXERCISE, types.matches("^physicalActivity$"))
    settings = tidepool_settings.parts_in(table, types)
    read_settings(table, settings, lambda parts: _collect(parts, draft), SNAPSHOT)


def _collect(table: Table, draft: Draft) -> Collector:
    """A phone has no device clock, only UTC and perhaps an offset. Without one, the exporter's local time is UTC."""
    clock = table["devicetime"]
    if draft.answers.settled and not draft.answers.timezone:
        clock = clock.or_else(table["localtime"])
    rows = draft.collect(table, clock.or_else(table[_UTC_TIME]), device=table["deviceid"])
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
    rows.skip(is_spot & is_copy, "Apple Health's copy of a sensor reading")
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


def _read_doses(rows: Collector, table: Table, types: Column) -> None:
    """What was delivered, and never what was expected or recommended."""
    is_bolus = types.matches("^bolus$")
    detail = labelled(len(table), {AUTOMATIC: table["subtype"].matches("^automated$")})
    rows.amount(Kind.BOLUS, table["normal"], is_bolus, detail=detail)
    rows.amount(Kind.BOLUS, table["extended"], is_bolus, detail=EXTENDED, duration_min=_duration_min(table))
    is_injection = types.matches("^insulin$")
    dose = table["dose"].extract(r"total['\"]: *([\d.]+)")
    acting = table["formulation"].extract(r"['\"](long|intermediate|rapid|short)['\"]")
    rows.skip(is_injection & ~dose.filled, "A pen dose whose amount Tidepool's export leaves out", fault=True)
    rows.doses(dose, acting, is_injection)


def _read_basal(rows: Collector, table: Table, is_basal: Array) -> None:
    if not is_basal.any():
        return
    delivery = table["deliverytype"]
    suppressed = table["suppresseddeliverytype"].or_else(table["suppressed"])
    is_automated = delivery.matches("^automated$") | suppressed.matches("automated")
    is_stopped = is_basal & delivery.matches("^suspend$")
    # The uploader runs the last rate on to the schedule's next step, hours after the upload.
    is_guessed = table["annotations"].matches("final-basal/fabricated")
    duration_min = np.where(is_guessed, np.nan, _duration_min(table))
    detail = labelled(len(table), {Delivery.AUTOMATIC: is_automated, Delivery.TEMPORARY: delivery.matches("^temp$")})
    rows.amount(Kind.BASAL_RATE, table["rate"], is_basal & ~is_stopped, duration_min=duration_min, detail=detail)
    rows.event(Kind.BASAL_RATE, is_stopped & is_automated, value=0.0, duration_min=duration_min, detail=detail)
    rows.event(Kind.BASAL_RATE, is_stopped, value=0.0, duration_min=duration_min, detail=Delivery.SUSPENDED)


def _read_device_events(rows: Collector, table: Table, is_event: Array) -> None:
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
    duration_min = _duration_min(table)
    by_pump = is_event & table["status"].matches("^suspended$") & cause.matches("^automatic$") & (duration_min > 0)
    rows.event(Kind.BASAL_RATE, by_pump, value=0.0, duration_min=duration_min, detail=Delivery.SUSPENDED_BY_PUMP)


def _duration_min(table: Table) -> Array:
    """The platform counts milliseconds. The exporter, whose records have a local time, counts minutes."""
    duration = table["duration"].numbers
    in_minutes = table["localtime"].filled & (duration <= _LONGEST_MIN)
    return first_number(table["durationmins?"].numbers, np.where(in_minutes, duration, duration / MS_PER_MIN))


FORMAT = Format("Tidepool", read, is_header, is_workbook=lambda sheets: _ERROR_SHEET in sheets, json_fields=FIELDS)
