"""Insulin, carbs and notes in lanes under the trace: one by one when there is room, else as amounts a day."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard.domain.period import Period
from dashboard.domain.record import Record
from dashboard.figures.theme import BOLUS, CARBS, MUTED, SLOW, Look, Trace, dots, plain

# Kind, name, colour, symbol and unit, from the top lane down.
_LANES = (
    ("carbs", "Carbs", CARBS, "circle", "g"),
    ("bolus", "Bolus", BOLUS, "triangle-down", "U"),
    ("insulin", "Insulin", BOLUS, "diamond", "U"),
    ("long_acting", "Long-acting", SLOW, "square", "U"),
)
_OTHER_KINDS = ("meal", "exercise", "symptom", "note")
_BUCKETS = (("D", 1, "day"), ("W", 7, "week"), ("M", 30, "month"), ("Q", 91, "quarter"), ("Y", 365, "year"))
_MOST_OTHERS = 200


@dataclass(frozen=True)
class Lanes:
    names: list[str]
    traces: list[Trace]
    caption: str


def lanes(record: Record, period: Period, look: Look) -> Lanes:
    room = 7 if look.narrow else 24  # labels that fit across
    bucket = (
        None
        if period.days <= room / 6
        else next((each for each in _BUCKETS if period.days / each[1] <= room), _BUCKETS[-1])
    )
    names: list[str] = []
    traces = []
    for kind, name, colour, symbol, unit in _LANES:
        events = record.events(kind, period=period)
        # NPH and ultralente act very differently, so each type that the file names gets its own lane.
        types = events.detail.astype(str).where(events.detail.isin(["regular", "NPH", "ultralente"]), name)
        for title, own in events.groupby(types.to_numpy()):
            marks = _singly(own, period, room) if bucket is None else _per_day(own, bucket[0], period)
            text = [f"{amount:.{int(amount < 10)}f}".removesuffix(".0") + f" {unit}" for amount in marks.amount]
            style = {"mode": "markers+text", "text": text, "textposition": "top center", "textfont": {"size": 11}}
            names.append(str(title)[0].upper() + str(title)[1:])
            hover = f"{names[-1]}: %{{text}}<br>" + (
                "%{x}" if bucket is None else f"a day, in the {bucket[2]} around %{{x|%-d %b %Y}}"
            )
            traces.append(
                dots(
                    marks.time,
                    [len(names) - 1] * len(marks),
                    colour,
                    "",
                    8,
                    symbol,
                    hover=hover,
                    yaxis="y2",
                    cliponaxis=False,
                    **style,
                )
            )
    caption = (
        ""
        if bucket is None or not names
        else "Insulin and carbs are amounts a day" + f", averaged over each {bucket[2]}" * (bucket[1] > 1) + "."
    )
    others = record.events(*_OTHER_KINDS, period=period)
    if 0 < len(others) <= _MOST_OTHERS:
        text = [plain(row.note or row.detail or row.kind, 80) for row in others.itertuples()]
        traces.append(
            dots(
                others.time,
                [len(names)] * len(others),
                MUTED,
                "",
                8,
                "star",
                text=text,
                hover="%{text}<br>%{x}",
                yaxis="y2",
            )
        )
        names.append("Notes")
    return Lanes(names, traces, caption)


def _singly(events: pd.DataFrame, period: Period, room: int) -> pd.DataFrame:
    """Entries too close for two labels are added up at the time of the largest."""
    closest, group, started = (period.end - period.start) / (room * 1.25), [], None
    for time in events.time:
        started = time if started is None or abs(time - started) > closest else started
        group.append(started)
    values = events.value.groupby(np.array(group))
    return pd.DataFrame({"time": events.time[values.idxmax()].to_numpy(), "amount": values.sum().to_numpy()})


def _per_day(events: pd.DataFrame, frequency: str, period: Period) -> pd.DataFrame:
    """Averaged over the days that have an entry: a day with none is not recorded, which is not zero."""
    days = events.value.groupby(events.time.dt.normalize()).sum()
    means = days.groupby(days.index.to_period(frequency)).mean()
    starts, ends = (
        edge.to_series().clip(period.start, period.end).to_numpy()
        for edge in (means.index.start_time, means.index.end_time)
    )
    return pd.DataFrame({"time": starts + (ends - starts) / 2, "amount": means.to_numpy()})
