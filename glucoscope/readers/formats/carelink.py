"""Medtronic CareLink's current export, Guardian Connect included: sections whose columns are found by name."""

from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, MINUTE, Array, epoch_minutes, first_after, minute_of_day
from glucoscope.core.kinds import AT_MEAL, AUTOMATIC, EXTENDED, Delivery, Kind
from glucoscope.core.language.message import Message
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.durations import length_min, minutes_in, plausible_length
from glucoscope.readers.format import Format
from glucoscope.readers.formats.pump_rows import SAME_CHANGE_S, UNUSABLE_RATE, first_number, labelled
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table, has_names

_INDEX, _DATE, _TIME = range(3)
_SAME_FINGERSTICK_S = 600
_REPORTED_AGAIN = "accept|timeout|reject|calib"
_REPORTED_AGAIN_MIN = 20
_LONGEST_SQUARE_MIN = 9 * 60
_SCHEDULE_STEP_MIN = 30
_LONGEST_MANUAL_SILENCE_MIN = DAY_MIN + 1  # even a flat schedule has a step at midnight
_RESUMES = "normal_pumping|resume|restart"
_STOPPED_BY_PUMP = "low|lgs|plgm|predict|threshold|alarm"


def is_header(cells: list[str]) -> bool:
    return has_names(cells, "bolusvolumedelivered.*", "sensorglucose.*", "index")


def read(table: Table, draft: Draft) -> None:
    draft.repeats_s |= SAME_CHANGE_S
    table.ignore("linkedbgmeterid")
    rows = draft.collect(table, table[_DATE], table[_TIME])
    rows.skip(table[_INDEX].matches("^---"), Message("A line between two sections"))
    rows.glucose(Kind.SENSOR, table["sensorglucose.*"], isig=table["isigvalue"].numbers)
    _read_boluses(rows, table)
    rows.amount(Kind.CARBS, table["bwzcarbinput(g|grams)?"])
    rows.event(Kind.MEAL, table["bwzcarbinputexch.*"].numbers > 0)
    rows.amount(Kind.CARB_RATIO, table["bwzcarbratio(gu|grams)"], detail=AT_MEAL)
    _read_basal(rows, table)
    rows.event(Kind.SITE_CHANGE, table["primetype"].matches("cannula|fixed"))
    rows.event(Kind.RESERVOIR_CHANGE, table["rewind"].filled)
    alarm = table["alarm|alert"].rewrite(_alarm_name)
    is_new_sensor = alarm.matches("^sensor connected")
    rows.event(Kind.SENSOR_CHANGE, is_new_sensor)
    rows.event(Kind.ALARM, alarm.filled & ~is_new_sensor, detail=alarm)
    rows.clock_changes(table["newdevicetime"])
    _read_markers(rows, table["eventmarker"])
    _read_tests(rows, table)


def read_fingersticks(rows: Collector, *columns: Column) -> None:
    """One test is written on up to three rows, as a reading and as a calibration."""
    rows.draft.repeats_s[Kind.METER] = _SAME_FINGERSTICK_S
    for column in columns:
        rows.glucose(Kind.METER, column)


def read_suspensions(rows: Collector, state: Column, where: Any = True) -> None:
    resumes = state.matches(_RESUMES)
    by_pump = state.matches(_STOPPED_BY_PUMP)
    detail = labelled(len(state), {Delivery.SUSPENDED_BY_PUMP: by_pump, Delivery.SUSPENDED: ~by_pump})
    stops = (by_pump | state.matches("suspend")) & ~resumes
    rows.event(Kind.BASAL_RATE, where & stops, value=0.0, detail=detail)
    rows.event(Kind.BASAL_RESUME, where & resumes, detail=Delivery.SUSPENDED)


def read_temporary_rates(rows: Collector, amount: Column, is_percent: Array, duration_min: Array) -> None:
    """One of no length cancels the one before."""
    is_set = amount.numbers >= 0
    rows.skip((duration_min > 0) & ~is_set, UNUSABLE_RATE, fault=True)
    is_running = is_set & (duration_min > 0)
    fields: dict[str, Any] = {"value": amount.numbers, "duration_min": duration_min, "detail": Delivery.TEMPORARY}
    rows.event(Kind.BASAL_PERCENT, is_running & is_percent, **fields)
    rows.event(Kind.BASAL_RATE, is_running & ~is_percent, **fields)
    rows.event(Kind.BASAL_RESUME, is_set & (duration_min == 0), detail=Delivery.TEMPORARY)


def _read_tests(rows: Collector, table: Table) -> None:
    """A pump writes a test again when it is accepted, times out unanswered, or has calibrated the sensor."""
    reading = table["bgreading.*"]
    calibration = table["sensorcalibrationbg.*"]
    values = first_number(reading.numbers, calibration.numbers)
    minutes = epoch_minutes(rows.stamps.day_first)
    tests = np.flatnonzero(~np.isnan(values))
    tests = tests[np.lexsort((minutes[tests], values[tests]))]
    after_min = np.diff(minutes[tests])
    follows_its_like = np.zeros(len(table), bool)
    # Rows of one moment come in any order, so those are left to `read_fingersticks`.
    follows_its_like[tests[1:]] = (np.diff(values[tests]) == 0) & (after_min > 0) & (after_min <= _REPORTED_AGAIN_MIN)
    is_report = table["bgsource"].matches(_REPORTED_AGAIN) | ~reading.filled
    rows.skip(follows_its_like & is_report, Message("Repeats another row"))
    read_fingersticks(rows, reading, calibration)


def _read_boluses(rows: Collector, table: Table) -> None:
    """The column of delivered insulin also holds micro-doses and whole days' totals."""
    source = table["bolussource"]
    delivered = table["bolusvolumedelivered.*"]
    is_micro_dose = source.matches("AUTO_BASAL|MICRO_BOLUS")
    is_day_total = source.matches("AUTO_INSULIN")
    is_square = table["bolustype"].matches("square")
    detail = labelled(len(table), {AUTOMATIC: source.matches("AUTO_BOLUS")})
    rows.amount(Kind.BOLUS, delivered, ~is_micro_dose & ~is_day_total & ~is_square, detail=detail)
    rows.amount(Kind.AUTO_BASAL, delivered, is_micro_dose)
    rows.stated_total(Kind.AUTO_TOTAL, delivered, is_day_total)
    if is_square.any():
        _read_square_boluses(rows, table, is_square)


def _read_square_boluses(rows: Collector, table: Table, is_square: Array) -> None:
    """Newer pumps write the amount on a row of its own at the end, under the same number as the start."""
    delivered = table["bolusvolumedelivered.*"]
    number = table["bolusnumber"].numbers
    time = rows.stamps.day_first
    units = np.full(len(table), np.nan)
    duration_min = table["(programmed)?bolusduration.*"].map(minutes_in, float)
    is_paired_end = np.zeros(len(table), bool)
    for end in np.flatnonzero(is_square & (delivered.numbers > 0)):
        length_min = (time[end] - time) / MINUTE
        is_start = is_square & ~delivered.filled & (number == number[end])
        for start in np.flatnonzero(is_start & (length_min > 0) & (length_min <= _LONGEST_SQUARE_MIN))[:1]:
            units[start] = delivered.numbers[end]
            duration_min[start] = round(length_min[start], 2)
            is_paired_end[end] = True
    rows.event(Kind.BOLUS, units > 0, value=units, detail=EXTENDED, duration_min=duration_min)
    rows.amount(Kind.BOLUS, delivered, is_square & ~is_paired_end, detail=EXTENDED, duration_min=duration_min)
    rows.used |= is_paired_end


def _read_basal(rows: Collector, table: Table) -> None:
    state = table["suspend"]
    rate = table["basalrate.*"]
    # The zero beside a suspension or a rewind is no new schedule.
    is_scheduled = rate.filled & ~((rate.numbers == 0) & (state.filled | table["rewind"].filled))
    rows.amount(Kind.BASAL_RATE, rate, is_scheduled)
    duration_min = table["tempbasalduration.*"].map(minutes_in, float)
    read_temporary_rates(rows, table["tempbasalamount.*"], table["tempbasaltype"].matches("percent|%"), duration_min)
    read_suspensions(rows, state)
    if table["bolussource"].matches("CLOSED_LOOP").any():
        _read_manual_mode(rows, table, is_scheduled)


def _read_manual_mode(rows: Collector, table: Table, is_scheduled: Array) -> None:
    """In automation the pump still logs its schedule, once at each step and on resuming.

    In manual mode it logs each step twice, and it logs a rate at any other time only on leaving automation.
    """
    time = rows.stamps.day_first
    source = table["bolussource"]
    is_step = is_scheduled & (minute_of_day(time) % _SCHEDULE_STEP_MIN == 0)
    is_doubled = is_step & pd.Series(time).where(is_step).duplicated(keep=False).to_numpy()
    has_left = is_scheduled & ~is_step & ~np.isin(time, time[table["suspend"].filled])
    is_manual = has_left | is_doubled | table["alarm|alert"].matches("(smartguard|auto mode) exit")
    is_automated = (is_step & ~is_doubled) | source.matches("CLOSED_LOOP")
    minutes = epoch_minutes(time)
    automated_in_min = first_after(np.sort(minutes[is_automated]), minutes) - minutes
    at_most_min = np.minimum(automated_in_min, _LONGEST_MANUAL_SILENCE_MIN).round(2)
    rows.event(Kind.BASAL_RESUME, is_manual, detail=Delivery.AUTOMATIC, duration_min=at_most_min)


def _read_markers(rows: Collector, marker: Column) -> None:
    if marker.matches("^(Insulin|Meal):").any():
        # Guardian Connect writes some of its markers twice.
        rows.draft.repeats_s |= {Kind.INSULIN: 0, Kind.CARBS: 0}
    rows.amount(Kind.INSULIN, marker.extract(r"^Insulin: *([\d.,]+)"))
    rows.amount(Kind.CARBS, marker.extract(r"^Meal: *([\d.,]+)"))
    duration_min = plausible_length(marker.extract("^Exercise: *(.*)").map(length_min, float))
    rows.event(Kind.EXERCISE, marker.matches("^Exercise"), duration_min=duration_min)


def _alarm_name(text: str) -> str:
    """Without how it sounded, as in "ALERT ON HIGH: tone and vibration"."""
    return text.partition(":")[0].capitalize()


FORMAT = Format("CareLink", read, is_header)
