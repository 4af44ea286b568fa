"""Insulin, carbs and notes in lanes under the trace: one by one when there is room, else as amounts a day."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from glucoscope.figures.theme import BOLUS, CARBS, MUTED, SLOW, Look, Trace, dots, plain
from glucoscope.model.arrays import Array
from glucoscope.model.period import Period
from glucoscope.model.record import Record

# Kind, name, colour, symbol and unit, from the top lane down.
_LANES = (
    ("carbs", "Carbs", CARBS, "circle", "g"),
    ("bolus", "Bolus", BOLUS, "triangle-down", "U"),
    ("insulin", "Insulin", BOLUS, "diamond", "U"),
    ("long_acting", "Long-acting", SLOW, "square", "U"),
)
_OTHER_KINDS = ("meal", "exercise", "symptom", "note")
_TYPES = {"regular": "Regular", "NPH": "NPH", "ultralente": "Ultralente"}
_LABELLED = {
    "mode": "markers+text",
    "textposition": "top center",
    "textfont": {"size": 11},
    "cliponaxis": False,
    "yaxis": "y2",
}
_MOST_OTHERS = 200


class _Bucket(NamedTuple):
    name: str
    days: int
    step: str  # as NumPy spells it


_BUCKETS = (
    _Bucket("day", 1, "D"),
    _Bucket("week", 7, "W"),
    _Bucket("month", 30, "M"),
    _Bucket("quarter", 91, "3M"),
    _Bucket("year", 365, "Y"),
)


@dataclass(frozen=True)
class Lanes:
    names: list[str]
    traces: list[Trace]
    caption: str


def lanes(record: Record, period: Period, look: Look) -> Lanes:
    room = 7 if look.narrow else 24  # labels that fit across
    bucket = next((each for each in _BUCKETS if period.days / each.days <= room), _BUCKETS[-1])
    one_by_one = period.days <= room / 6
    when = "%{x}" if one_by_one else f"a day, in the {bucket.name} around %{{x|%-d %b %Y}}"
    names: list[str] = []
    traces = []
    for kind, name, colour, symbol, unit in _LANES:
        for title, time, values in _by_type(record.events(kind, period=period), name):
            time, values = _singly(time, values, period, room) if one_by_one else _per_day(time, values, period, bucket)
            text = [f"{amount:.{int(amount < 10)}f}".removesuffix(".0") + f" {unit}" for amount in values]
            marks = dots(time, [len(names)] * len(time), colour, "", 8, symbol, hover=f"{title}: %{{text}}<br>{when}")
            traces.append(marks | _LABELLED | {"text": text})
            names.append(title if one_by_one else f"{title}/day")
    caption = "Insulin and carbs are amounts a day" + f", averaged over each {bucket.name}" * (bucket.days > 1) + "."
    caption *= bool(names) and not one_by_one
    others = record.events(*_OTHER_KINDS, period=period)
    if 0 < len(others) <= _MOST_OTHERS:
        text = [plain(row.note or row.detail or row.kind, 80) for row in others.itertuples()]
        marks = dots(others.time, [len(names)] * len(others), MUTED, "", 8, "star", hover="%{text}<br>%{x}")
        traces.append(marks | {"text": text, "yaxis": "y2"})
        names.append("Notes")
    return Lanes(names, traces, caption)


def _by_type(events: pd.DataFrame, name: str) -> list[tuple[str, Array, Array]]:
    """NPH and ultralente act very differently, so each type that the file names gets its own lane."""
    time, values = events.time.to_numpy(), events.value.to_numpy()
    masks = {title: (events.detail == detail).to_numpy() for detail, title in _TYPES.items()}
    masks[name] = ~np.any(list(masks.values()), axis=0)
    return [(title, time[mask], values[mask]) for title, mask in masks.items() if mask.any()]


def _singly(time: Array, values: Array, period: Period, room: int) -> tuple[Array, Array]:
    """Entries too close for two labels are added up at the time of the largest."""
    closest, starts = ((period.end - period.start) / (room * 1.25)).to_timedelta64(), [0]
    for index, moment in enumerate(time):
        if abs(moment - time[starts[-1]]) > closest:
            starts.append(index)
    largest = [start + group.argmax() for start, group in zip(starts, np.split(values, starts[1:]), strict=True)]
    return time[largest], np.add.reduceat(values, starts)


def _per_day(time: Array, values: Array, period: Period, bucket: _Bucket) -> tuple[Array, Array]:
    """Averaged over the days that have an entry: a day with none is not recorded, which is not zero."""
    days, day = np.unique(time.astype("datetime64[D]"), return_inverse=True)
    shift = np.timedelta64(3 * (bucket.step == "W"), "D")  # NumPy's weeks start on Thursday
    starts, place = np.unique((days + shift).astype(f"datetime64[{bucket.step}]"), return_inverse=True)
    first, last = (np.clip(edge.astype("datetime64[s]") - shift, *period.edges) for edge in (starts, starts + 1))
    return first + (last - first) // 2, np.bincount(place[day], values) / np.bincount(place)
