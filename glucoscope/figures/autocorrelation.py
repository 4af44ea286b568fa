"""The autocorrelation curve, and the pairs behind one of its points."""

import numpy as np

from glucoscope.analysis.autocorrelation import Autocorrelation, Pairs
from glucoscope.figures.theme import (
    GLUCOSE,
    VERY_HIGH,
    Figure,
    Look,
    Trace,
    axis,
    dots,
    faded,
    figure,
    iso,
    label,
    leads_to,
    level,
    line,
    upright,
)
from glucoscope.model.arrays import DAY_MIN, thin
from glucoscope.text.words import duration

_CLOSE_UP_LAGS = 48
_MOST_PAIRS = 350


def curve(found: Autocorrelation, lag: int, close_up: bool) -> Figure:
    """The first shape is the slider's place, which the browser moves by `meta.lag_hours` a lag."""
    count = min(_CLOSE_UP_LAGS, len(found.r) // 3) if close_up else len(found.r)
    hours, step_h = found.lag_min[:count] / 60, found.lag_min[0] / 60
    style: Trace = {"mode": "lines+markers", "marker": {"size": 4}} if count <= _CLOSE_UP_LAGS else {}
    hover = "%{x:.2~f} h: r = %{y:.2f}<br>%{text:,} pairs"
    trace = line(
        hours,
        found.r[:count],
        GLUCOSE,
        text=found.pairs[:count].tolist(),
        customdata=list(range(1, count + 1)),
        hover=hover,
        **style,
    )
    marked = hours[-1] >= DAY_MIN / 60
    return figure(
        [trace],
        xaxis=axis(
            "Hours apart", range=[0, hours[-1] * 1.01], **({"dtick": 24 if hours[-1] > 100 else 12} if marked else {})
        ),
        yaxis=axis("Correlation r", range=[min(-0.15, float(np.nanmin(found.r)) - 0.05), 1.03]),
        shapes=[upright(lag * step_h, VERY_HIGH, "solid"), level(0, dash="solid"), *([upright(24)] if marked else [])],
        annotations=[label("one day", 24, 1, yref="y domain", yanchor="bottom")] if marked else [],
        margin={"t": 22},
        meta={"lag_hours": step_h},
        hovermode="x",
        height=270,
    )


def lag_scatter(pairs: Pairs, series: str, look: Look) -> Figure:
    shown = thin(len(pairs.now), _MOST_PAIRS)
    logs = series == "logs"
    then, now = (look.values(np.exp(values[shown]) if logs else values[shown]) for values in (pairs.then, pairs.now))
    hover = f"{look.hover('x')}, then {look.hover()}<br>%{{customdata|%a %-d %b, %H:%M}}"
    what, scale = "Change " * (series == "changes"), {"type": "log", "dtick": "D2", "tickformat": "~g"} if logs else {}
    return figure(
        [dots(then, now, faded(GLUCOSE, 0.4), size=5, customdata=iso(pairs.time[shown]), hover=hover)],
        xaxis=axis(f"{what}{duration(pairs.lag_min)} earlier, {look.unit}", **scale),
        yaxis=axis(f"{what}now, ".capitalize() + look.unit.value, **scale),
        meta=leads_to("around", "trace"),
        height=270,
    )
