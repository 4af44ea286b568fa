"""The Overview's plots."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.language.numbers import format_percent, symbols
from glucoscope.core.limits import SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.core.period import Period
from glucoscope.presentation.figures.downsample import broken, outline
from glucoscope.presentation.figures.multiples import SmallPanel, small_multiples
from glucoscope.presentation.figures.plot_locale import plot_date
from glucoscope.presentation.figures.theme import (
    Colour,
    Figure,
    Look,
    Trace,
    axis,
    dots,
    faded,
    figure,
    leads_to,
    level,
    line,
    ribbon,
    with_fixed_margins,
)
from glucoscope.presentation.messages.amounts import carb_unit_name, carb_value, insulin_unit
from glucoscope.presentation.messages.review import patterns as text
from glucoscope.presentation.messages.translation import _
from glucoscope.review.glucose.profile import Profile
from glucoscope.review.insulin.on_board import OnBoard
from glucoscope.review.meals.logbook import Logbook
from glucoscope.review.rates import Belief
from glucoscope.review.review import Review

_MOST_SLOT_DOTS = 1500
_JITTER = 0.22
_EVERY_FOURTH = slice(None, None, 4)


def typical_day_plot(review: Review, look: Look) -> Figure:
    return profile_plot(review.period, review.typical_day(), look)


def profile_plot(period: Period, profile: Profile, look: Look) -> Figure:
    target_limits = [
        level(limit, Colour.IN_RANGE, "dash") for limit in look.values([look.target.low, look.target.high])
    ]
    heading = text.profile_heading(period, profile, look.notation)
    panels = [SmallPanel(heading, _profile_traces(profile, look), target_limits, look.day_axis())]
    yaxis = look.glucose_axis(profile.top_mgdl)
    if look.narrow:
        return small_multiples(panels, 1, 200, yaxis, hovermode="x")
    return with_fixed_margins(small_multiples(panels, 1, 270, yaxis, hovermode="x"), top=40, bottom=30)


def _profile_traces(profile: Profile, look: Look) -> list[Trace]:
    hours = (profile.minute / 60).tolist()

    def percentile(percent: int) -> list[float]:
        return look.values(profile.percentile(percent))

    def band(lower: int, upper: int, opacity: float) -> Trace:
        colour = faded(Colour.IN_RANGE, opacity)
        name = f"{lower}–{format_percent(upper)}"
        return ribbon(hours, percentile(lower), percentile(upper), colour, name, fillgradient=look.by_range(opacity))

    tips = [text.profile_tip(profile, index, look.notation) for index in range(len(hours))]
    return [
        band(5, 95, 0.25),
        band(25, 75, 0.5),
        line(hours, percentile(50), Colour.GLUCOSE, _("Median"), 3, text=tips, hover="%{text}"),
    ]


def belief_curves(belief: Belief) -> Figure:
    def drawn(curve: Array) -> Array:
        return 1000 * curve[_EVERY_FOURTH]

    percent = 100 * belief.grid[_EVERY_FOURTH]
    low, high = belief.interval
    inside = drawn(np.where((belief.grid >= low) & (belief.grid <= high), belief.posterior, np.nan))
    traces = [
        ribbon(percent.tolist(), np.zeros(len(inside)), inside, faded(Colour.GLUCOSE, 0.2)),
        line(percent, drawn(belief.prior), Colour.MUTED, _("Starting guess (prior)"), dash="dot"),
        line(
            percent,
            drawn(belief.posterior),
            Colour.GLUCOSE,
            _("Result (posterior)"),
            3,
            hover="%{x:.0f}" + symbols().percent,
        ),
        line(percent, drawn(belief.likelihood), Colour.CHOSEN, _("This period (likelihood)"), 1.5, "dash"),
    ]
    return figure(
        traces,
        xaxis=axis(_("How often, over a long time"), ticksuffix=symbols().percent),
        yaxis=axis(_("How likely"), showticklabels=False, rangemode="tozero"),
        margin={"l": 24},
        height=240,
    )


def on_board_curves(curves: OnBoard, period: Period, look: Look) -> Figure | None:
    drawn = outline(np.zeros(len(curves.time)), curves.segment)
    time = broken(curves.time, drawn)

    def curve(amounts: Array, colour: str, name: str, unit: str, filled: bool = True) -> Trace:
        hover = _("{amount} at {time}", amount=f"%{{y:.1f}} {unit}", time=f"%{{x|{look.clock_format}}}")
        trace = line(time, broken(amounts, drawn), colour, name, hover=hover)
        return trace | {"fill": "tozeroy", "fillcolor": faded(colour, 0.18)} if filled else trace

    insulin = []
    if curves.boluses is not None:
        insulin.append(curve(curves.boluses, Colour.BOLUS, _("Boluses"), insulin_unit()))
    if curves.with_basal is not None:
        insulin.append(curve(curves.with_basal, Colour.SLOW, _("With basal"), insulin_unit(), filled=False))

    edges = [period.start.isoformat(), period.end.isoformat()]
    xaxis = look.time_axis(
        range=edges, tickformat=look.clock_format, tickformatstops=[], nticks=5 if look.narrow else 12
    )
    panels = []
    if insulin:
        panels.append(SmallPanel(_("Insulin still acting, {unit}", unit=insulin_unit()), insulin, xaxis=xaxis))
    if curves.carbs is not None:
        carbs = curve(carb_value(curves.carbs), Colour.CARBS, "", carb_unit_name())
        panels.append(SmallPanel(_("Carbs still acting, {unit}", unit=carb_unit_name()), [carbs], xaxis=xaxis))
    if not panels:
        return None
    return small_multiples(panels, 1, 70, {"rangemode": "tozero", "nticks": 3}, margin={"l": 54, "r": 18, "t": 24})


def slot_dots(logbook: Logbook, look: Look) -> Figure:
    """A meter's Lo and Hi are drawn at the ends of the axis."""
    tests = logbook.tests.tail(_MOST_SLOT_DOTS)
    places = {figures.slot: place for place, figures in enumerate(logbook.slots)}
    jitter = np.random.default_rng(0).uniform(-_JITTER, _JITTER, len(tests))
    mgdl = np.nan_to_num(tests.mgdl.to_numpy(), neginf=SENSOR_FLOOR / 2, posinf=SENSOR_CEILING)
    readings = dots(
        tests.slot.map(places).to_numpy(float) + jitter,
        look.values(mgdl),
        faded(Colour.GLUCOSE, 0.55),
        _("Fingerstick"),
        text=[look.notation.glucose(value) for value in tests.mgdl],
        customdata=tests.day.dt.strftime("%Y-%m-%d").tolist(),
        hover=f"%{{text}}<br>%{{customdata|{plot_date()}}}",
    )
    medians = look.values([figures.median_mgdl for figures in logbook.slots])
    names = [_(text.SLOT_NAMES[slot]) for slot in places]
    return figure(
        # A median stands for no day, so it takes no pointer and no click.
        [readings, dots(list(places.values()), medians, Colour.CHOSEN, _("Median"), 13, "diamond")],
        xaxis={"tickvals": list(places.values()), "ticktext": names, "showgrid": False},
        yaxis=look.glucose_axis(mgdl.max(), mgdl.min()),
        shapes=[look.target_band()],
        meta=leads_to("day"),
        height=300,
    )
