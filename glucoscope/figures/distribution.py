"""Histograms and the Q-Q plot."""

from collections.abc import Sequence

import numpy as np

from glucoscope.analysis.distribution import Distribution
from glucoscope.figures.theme import GLUCOSE, MUTED, SLOW, VERY_HIGH, Figure, Look, axis, bars, dots, figure, line
from glucoscope.model.units import Unit

_LOG_TICKS = {Unit.MGDL: (20, 40, 70, 100, 140, 180, 250, 400, 600), Unit.MMOL: (1, 2, 3, 4, 6, 8, 10, 14, 22, 33)}


def histogram(found: Distribution, look: Look, selected: Sequence[tuple[float, float]]) -> Figure:
    """Each bar's customdata is its edges in mg/dL. Logarithms are drawn as such and labelled in glucose units."""
    place = np.log if found.logarithmic else np.positive
    edges = place(look.unit.convert(found.edges))
    lows, highs = found.edges[:-1], found.edges[1:]
    chosen = [any(low <= middle <= high for low, high in selected) for middle in (lows + highs) / 2]
    columns = bars(
        (edges[:-1] + edges[1:]) / 2,
        found.percent,
        np.where(chosen, VERY_HIGH, SLOW if found.logarithmic else GLUCOSE).tolist(),
        "Readings",
        width=(0.92 * np.diff(edges)).tolist(),
        customdata=np.column_stack([lows, highs]).round(2).tolist(),
        hovertext=[
            f"{look.unit.number(low + 0.01)}–{look.unit.format(high - 0.01)}"
            for low, high in zip(lows, highs, strict=True)
        ],
        hover="%{hovertext}: %{y:.1f}%",
        showlegend=False,
    )
    normal = line(
        place(look.unit.convert(found.normal_at)), found.normal_percent, MUTED, "Fitted normal curve", dash="dot"
    )
    ticks = _LOG_TICKS[look.unit]
    scale = (
        {"tickvals": np.log(ticks).tolist(), "ticktext": list(map(str, ticks)), "tickangle": 0}
        if found.logarithmic
        else {}
    )
    return figure(
        [columns, normal],
        xaxis=axis(
            f"{look.unit}{', on a log scale' * found.logarithmic}", showgrid=False, fixedrange=look.narrow, **scale
        ),
        yaxis=axis("Share", ticksuffix="%"),
        dragmode=False if look.narrow else "select",
        selectdirection="h",
        showlegend=True,
        height=270,
    )


def quantile_plot(raw: Distribution, logs: Distribution, look: Look) -> Figure:
    span = look.values([raw.observed.min(), raw.observed.max()])
    hover = f"Expected {look.hover('x')}<br>Seen {look.hover()}"
    traces = [
        line(span, span, MUTED, dash="dot", width=1),
        dots(look.values(raw.expected), look.values(raw.observed), GLUCOSE, "Raw", 5, hover=hover),
        dots(look.values(logs.expected), look.values(logs.observed), SLOW, "Logs", 5, "diamond", hover=hover),
    ]
    return figure(traces, xaxis=axis(f"If it were normal, {look.unit}"), yaxis=axis(f"Seen, {look.unit}"), height=270)
