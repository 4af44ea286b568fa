"""Dexcom Clarity. Names and event types are translated; the order of the columns is not."""

import re

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.draft import Draft
from glucoscope.readers.durations import length_min, plausible_length
from glucoscope.readers.format import Format
from glucoscope.readers.refusals import moved_columns
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table, find_name

# Columns are counted from the time and from the glucose, so that those with names and serials can be deleted.
EVENT_AFTER_TIME = 1
SUBTYPE_AFTER_TIME = 2
INSULIN_AFTER_GLUCOSE = 1
CARBS_AFTER_GLUCOSE = 2
DURATION_AFTER_GLUCOSE = 3
COUNTER_AFTER_GLUCOSE = 5

_FEWEST_COLUMNS = 7
_FOOD = "carb|meal|food|kohlenhydrat|mahlzeit|glucides|repas|comida"
_EXERCISE = "exerci|sport|a[ck]tivi[td]|ejercicio"
_CLOCK_PATTERN = re.compile(r"hh[:.]mm[:.]ss", re.IGNORECASE)  # R turns the colons into dots


def is_header(cells: list[str]) -> bool:
    time, glucose = _anchors(cells)
    return time in (0, 1) and time < glucose and len(cells) >= _FEWEST_COLUMNS


def read(table: Table, draft: Draft) -> None:
    time_index, glucose_index = _anchors(table.header)
    _check_order(table, time_index, glucose_index)
    table.ignore("index")
    time = table[time_index]
    event = table[time_index + EVENT_AFTER_TIME]
    subtype = table[time_index + SUBTYPE_AFTER_TIME]
    glucose = table[glucose_index]
    insulin = table[glucose_index + INSULIN_AFTER_GLUCOSE]

    is_calibration = event.matches("[ck]alibr|[eé]talon")
    is_sensor = _sensor_rows(event, time.filled & glucose.filled & ~is_calibration)
    rows = draft.collect(table, time)
    rows.name_rest_by(event)
    rows.skip(~time.filled & ~is_sensor & ~is_calibration & ~insulin.filled, Message("Name, device or alert setting"))
    rows.glucose(Kind.SENSOR, glucose, is_sensor, device_s=table[glucose_index + COUNTER_AFTER_GLUCOSE].numbers)
    rows.glucose(Kind.METER, glucose, is_calibration)
    rows.doses(insulin, subtype)
    carbs = table[glucose_index + CARBS_AFTER_GLUCOSE]
    rows.amount(Kind.CARBS, carbs, note=subtype)
    rows.event(Kind.MEAL, event.matches(_FOOD) & ~carbs.filled, note=subtype)
    duration_min = table[glucose_index + DURATION_AFTER_GLUCOSE].map(_exercise_min, float)
    rows.event(Kind.EXERCISE, event.matches(_EXERCISE), note=subtype, duration_min=duration_min)
    rows.notes(subtype, event.matches("health|gesundheit|salud|santé|^not[eai]"))


def _exercise_min(duration: str) -> float:
    return plausible_length(np.array(length_min(duration))).item()


def _anchors(header: list[str]) -> tuple[int, int]:
    """The positions of the time and the glucose, or -1."""
    time = next((index for index, name in enumerate(header) if _CLOCK_PATTERN.search(name)), -1)
    glucose = next((index for index, name in enumerate(header) if Unit.named_in(name)), -1)
    return time, glucose


def _check_order(table: Table, time: int, glucose: int) -> None:
    amounts = table.title(glucose + INSULIN_AFTER_GLUCOSE) + table.title(glucose + CARBS_AFTER_GLUCOSE)
    lacks_event = glucose <= time + SUBTYPE_AFTER_TIME or "sub" in table.title(time + EVENT_AFTER_TIME).lower()
    lacks_an_amount = bool(_CLOCK_PATTERN.search(amounts))  # the duration has moved up
    insulin_was_moved = find_name(table.header, ".*insul.*") not in (glucose + INSULIN_AFTER_GLUCOSE, None)
    if lacks_event or lacks_an_amount or insulin_was_moved:
        raise moved_columns(FORMAT.name)


def _sensor_rows(event: Column, candidates: Array) -> Array:
    """Where "EGV" is translated, it is by far the most common type of row with a glucose value."""
    is_sensor = event.matches("^EGV$")
    if is_sensor.any() or not candidates.any():
        return is_sensor
    types = event.category.codes
    return types == np.bincount(types[candidates]).argmax()


FORMAT = Format("Dexcom Clarity", read, is_header)
