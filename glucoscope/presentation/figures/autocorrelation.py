"""The autocorrelation curve, and the pairs behind one of its points."""

from glucoscope.core.arrays import thin
from glucoscope.presentation.figures.plot_locale import plot_date
from glucoscope.presentation.figures.theme import (
    Colour,
    Figure,
    Look,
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
    with_fixed_margins,
)
from glucoscope.presentation.messages.review.explore import pair_axes
from glucoscope.presentation.messages.translation import _
from glucoscope.review.glucose.autocorrelation import Autocorrelation, Pairs, Series

_HEIGHT_PX = 270
_AXIS_PX = 44
_CLOSE_UP_LAGS = 48
_MOST_PAIRS = 350
_DAY_H = 24


def curve(correlation: Autocorrelation, lag: int, close_up: bool) -> Figure:
    """The first shape marks the chosen lag, and a click on a point chooses its lag."""
    lags = min(_CLOSE_UP_LAGS, len(correlation.r) // 3) if close_up else len(correlation.r)
    hours = correlation.lag_min[:lags] / 60
    trace = line(
        hours,
        correlation.r[:lags],
        Colour.GLUCOSE,
        text=correlation.pairs[:lags].tolist(),
        customdata=list(range(1, lags + 1)),
        hover=_("{hours} h: r = {r}<br>Pairs: {pairs}", hours="%{x:.2~f}", r="%{y:.2f}", pairs="%{text:,}"),
    )
    if lags <= _CLOSE_UP_LAGS:
        trace |= {"mode": "lines+markers", "marker": {"size": 4}}

    xaxis = axis(_("Hours apart"), range=[0, float(hours[-1]) * 1.01])
    shapes = [upright(lag * float(hours[0]), Colour.CHOSEN, "solid"), level(0, dash="solid")]
    annotations = []
    if hours[-1] >= _DAY_H:
        xaxis["dtick"] = _DAY_H if hours[-1] > 4 * _DAY_H else _DAY_H / 2
        shapes.append(upright(_DAY_H))
        annotations.append(label(_("one day"), _DAY_H, 1, yref="y domain", yanchor="bottom"))
    drawn = figure(
        [trace],
        xaxis=xaxis,
        yaxis=axis(_("How alike (r)"), range=[min(-0.15, correlation.lowest_r - 0.05), 1.03]),
        shapes=shapes,
        annotations=annotations,
        meta=leads_to("lag"),
        hovermode="x",
        height=_HEIGHT_PX,
    )
    return with_fixed_margins(drawn, top=22, bottom=_AXIS_PX, right=12)


def lag_scatter(pairs: Pairs, series: Series, look: Look) -> Figure:
    shown = thin(len(pairs.now), _MOST_PAIRS)
    tip = _("{earlier}, then {later}", earlier=look.hover("x"), later=look.hover())
    points = dots(
        look.values(pairs.then[shown]),
        look.values(pairs.now[shown]),
        faded(Colour.GLUCOSE, 0.4),
        size=5,
        customdata=iso(pairs.time[shown]),
        hover=f"{tip}<br>%{{customdata|{plot_date()}, {look.clock_format}}}",
    )
    scale = {"type": "log", "dtick": "D2", "tickformat": "~g"} if series is Series.LOGS else {}
    then_title, now_title = pair_axes(pairs, series, look.notation)
    drawn = figure(
        [points],
        xaxis=axis(then_title, **scale),
        yaxis=axis(now_title, **scale),
        meta=leads_to("around", "trace"),
        height=_HEIGHT_PX,
    )
    return with_fixed_margins(drawn, top=8, bottom=_AXIS_PX, right=12)
