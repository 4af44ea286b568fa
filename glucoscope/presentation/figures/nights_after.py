"""The median night after tagged days, and after the others."""

import numpy as np

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.limits import NIGHT_ENDS_MIN
from glucoscope.presentation.figures.theme import Colour, Figure, Look, box, faded, figure, line, plain
from glucoscope.presentation.messages.review.nights_after import curve_names
from glucoscope.review.glucose.nights_after import CURVE_END_MIN, CURVE_MINUTES, CURVE_START_MIN, NightReview

_LONGEST_NAME = 70


def night_curves(review: NightReview, tag: str, look: Look) -> Figure:
    result = review.after(tag)
    curves = [review.median_curve(group) for group in (result.tagged, result.others)]
    styles = ((Colour.CHOSEN, "solid"), (Colour.GLUCOSE, "dash"))
    times = [look.notation.clock(minute) for minute in CURVE_MINUTES]
    hover = f"%{{text}} · {look.hover()}<br>%{{fullData.name}}"
    traces = [
        line(CURVE_MINUTES, look.values(curve), colour, plain(name, _LONGEST_NAME), 3, dash, text=times, hover=hover)
        for curve, name, (colour, dash) in zip(curves, curve_names(result), styles, strict=True)
        if np.isfinite(curve).any()
    ]
    ticks = list(range(CURVE_START_MIN, CURVE_END_MIN + 1, 360 if look.narrow else 120))
    night = box(DAY_MIN, DAY_MIN + NIGHT_ENDS_MIN, 0, 1, faded(Colour.MUTED, 0.14), yref="y domain")
    return figure(
        traces,
        xaxis={
            "range": [CURVE_START_MIN, CURVE_END_MIN],
            "tickvals": ticks,
            "ticktext": [look.notation.hour(tick / 60) for tick in ticks],
            "tickangle": 0,
        },
        yaxis=look.glucose_axis(float(np.nan_to_num(curves).max())),
        shapes=[look.target_band(), night],
        showlegend=True,
    )
