"""Two typical days, one over the other."""

import numpy as np

from glucoscope.presentation.figures.theme import Colour, Figure, Look, Trace, box, faded, figure, line, ribbon
from glucoscope.presentation.messages.translation import _
from glucoscope.review.changes.before_after import BeforeAfter
from glucoscope.review.day_part import WHOLE_DAY
from glucoscope.review.glucose.profile import Days, Profile

_HEIGHT_PX = 300


def overlaid_typical_days(compared: BeforeAfter, look: Look, days: Days = Days.ALL) -> Figure:
    """The hours concerned are framed."""
    before, after = compared.typical_days(days)
    before_dates, after_dates = (look.notation.period(side.period) for side in compared.sides)
    traces = [
        _middle_half(before, faded(Colour.MUTED, 0.22), look),
        _middle_half(after, faded(Colour.GLUCOSE, 0.22), look),
        _median(before, Colour.MUTED, before_dates, "dash", look),
        _median(after, Colour.GLUCOSE, after_dates, "solid", look),
    ]
    shapes = [look.target_band()]
    part = compared.after.part
    if part != WHOLE_DAY:
        frame = {"yref": "y domain", "line": {"color": Colour.CHOSEN, "width": 1.5, "dash": "dot"}}
        shapes += [box(start / 60, end / 60, 0, 1, faded(Colour.CHOSEN, 0.04), **frame) for start, end in part.spans]
    top_mgdl = max(np.nanmax(profile.percentile(75)) for profile in (before, after))
    axes = {"xaxis": look.day_axis(), "yaxis": look.glucose_axis(float(top_mgdl))}
    return figure(traces, **axes, shapes=shapes, hovermode="x", height=_HEIGHT_PX, margin={"r": 22})


def _middle_half(profile: Profile, colour: str, look: Look) -> Trace:
    return ribbon(
        (profile.minute / 60).tolist(), look.values(profile.percentile(25)), look.values(profile.percentile(75)), colour
    )


def _median(profile: Profile, colour: str, name: str, dash: str, look: Look) -> Trace:
    times = [look.notation.clock(minute) for minute in profile.minute]
    tip = _("{period}: {median} at {time}", period=name, median=look.hover(), time="%{text}")
    return line(profile.minute / 60, look.values(profile.percentile(50)), colour, name, 3, dash, text=times, hover=tip)
