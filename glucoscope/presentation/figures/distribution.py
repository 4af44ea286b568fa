"""Histograms and the Q-Q plot."""

import numpy as np

from glucoscope.core.language.numbers import symbols
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.theme import Axis, Colour, Figure, Look, axis, bars, dots, figure, line
from glucoscope.presentation.messages.review.notation import precise_percent
from glucoscope.presentation.messages.translation import _
from glucoscope.review.glucose.distribution import Distribution, Scale

_HEIGHT_PX = 270
_BAR_FILL = 0.92
_COLOURS = {Scale.RAW: Colour.GLUCOSE, Scale.LOG: Colour.SLOW}
_LOG_TICKS = {Unit.MGDL: (20, 40, 70, 100, 140, 180, 250, 400, 600), Unit.MMOL: (1, 2, 3, 4, 6, 8, 10, 14, 22, 33)}


def histogram(distribution: Distribution, look: Look, selected: list[tuple[float, float]]) -> Figure:
    """Each bar's customdata is its edges in mg/dL. Logarithms are drawn as such and labelled in glucose units."""
    scale = distribution.scale
    drawn_edges = scale.apply(look.unit.convert(distribution.edges))
    bins = np.column_stack([distribution.edges[:-1], distribution.edges[1:]])
    is_chosen = [any(low <= (start + end) / 2 <= high for low, high in selected) for start, end in bins]
    columns = bars(
        (drawn_edges[:-1] + drawn_edges[1:]) / 2,
        distribution.heights,
        np.where(is_chosen, Colour.CHOSEN, _COLOURS[scale]).tolist(),
        _("Readings"),
        width=(_BAR_FILL * np.diff(drawn_edges)).tolist(),
        customdata=bins.round(2).tolist(),
        hovertext=[
            f"{look.unit.number(start + 0.01)}–{look.unit.format(end - 0.01)}: {precise_percent(share)}"
            for (start, end), share in zip(bins, distribution.percent, strict=True)
        ],
        hover="%{hovertext}",
        showlegend=False,
    )
    normal_at = scale.apply(look.unit.convert(distribution.normal_at))
    normal = line(normal_at, distribution.normal_percent, Colour.MUTED, _("Bell curve"), dash="dot")
    return figure(
        [columns, normal],
        xaxis=_glucose_axis(scale, look.unit) | {"showgrid": False, "fixedrange": look.narrow},
        yaxis=axis(_("How often"), ticksuffix=symbols().percent, showticklabels=scale is Scale.RAW),
        dragmode=False if look.narrow else "select",
        selectdirection="h",
        showlegend=True,
        height=_HEIGHT_PX,
    )


def quantile_plot(raw: Distribution, logs: Distribution, look: Look) -> Figure:
    diagonal = look.values([raw.observed.min(), raw.observed.max()])
    hover = _("On a bell curve: {expected}<br>Measured: {seen}", expected=look.hover("x"), seen=look.hover())
    traces = [line(diagonal, diagonal, Colour.MUTED, dash="dot", width=1)]
    for distribution, name, symbol in ((raw, _("As measured"), "circle"), (logs, _("Logarithms"), "diamond")):
        expected = look.values(distribution.expected)
        observed = look.values(distribution.observed)
        traces.append(dots(expected, observed, _COLOURS[distribution.scale], name, 5, symbol, hover=hover))
    xaxis = axis(_("On a bell curve, {unit}", unit=look.unit))
    return figure(traces, xaxis=xaxis, yaxis=axis(_("Measured, {unit}", unit=look.unit)), height=_HEIGHT_PX)


def _glucose_axis(scale: Scale, unit: Unit) -> Axis:
    if scale is Scale.RAW:
        return axis(unit.value)
    ticks = _LOG_TICKS[unit]
    labels = [str(tick) for tick in ticks]
    return axis(_("{unit}, on a log scale", unit=unit), tickvals=np.log(ticks).tolist(), ticktext=labels, tickangle=0)
