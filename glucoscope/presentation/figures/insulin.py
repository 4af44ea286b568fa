"""The Insulin page's plots."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array, minute_of_day
from glucoscope.core.language.dates import DateStyle, first_weekday
from glucoscope.core.language.numbers import symbols
from glucoscope.core.period import Period
from glucoscope.presentation.figures.lanes import INTAKE_COLOURS
from glucoscope.presentation.figures.plot_locale import plot_date
from glucoscope.presentation.figures.theme import (
    BAND_COLOURS,
    INK,
    Axis,
    Colour,
    Figure,
    Look,
    axis,
    bars,
    dots,
    faded,
    figure,
    leads_to,
    line,
    ribbon,
)
from glucoscope.presentation.messages.amounts import insulin_unit, rate_unit
from glucoscope.presentation.messages.review import insulin as text
from glucoscope.presentation.messages.review.notation import percent
from glucoscope.presentation.messages.review.ranges import BAND_NAMES
from glucoscope.presentation.messages.translation import _
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.insulin.doses import INSULINS
from glucoscope.review.insulin.pump import BasalProfile, Suspensions
from glucoscope.review.insulin.site_wear import WearDay
from glucoscope.review.insulin.totals import DailyInsulin

_MOST_BARS = 95
_MOST_BARS_ON_A_PHONE = 35
_PALE = 0.35
_MOST_SUSPENSIONS = 600
_CLEAR_OF_ZERO: Axis = {"ticklabelstandoff": 7}  # or midnight runs into the other axis's 0
_DAY_MS = 86_400_000


def dose_step(period: Period, look: Look) -> Step:
    return Step.shortest_for(period.days, _MOST_BARS_ON_A_PHONE if look.narrow else _MOST_BARS)


def daily_doses(daily: DailyInsulin, period: Period, look: Look) -> Figure:
    """Days that are left out of the total are pale."""
    step = dose_step(period, look)
    table = daily.averaged(step, first_weekday())
    starts = table.index.to_numpy("datetime64[D]")
    lengths = (step.start_of(starts, steps_on=1, first_weekday=first_weekday()) - starts).astype("timedelta64[s]")
    opacity = np.where(table.complete | (daily.total is None), 1, _PALE).tolist()
    headings = [text.date_span(start, step) for start in table.index]
    traces = []
    for intake in INSULINS:
        if table[intake].any():
            name = text.intake_name(intake, daily)
            trace = bars(
                starts + lengths // 2,
                table[intake],
                INTAKE_COLOURS[intake],
                name,
                width=0.8 * step.about_days * _DAY_MS,
                hovertext=headings,
                customdata=np.datetime_as_string(starts).tolist(),
                hover=_("{name}: {amount}", name=name, amount=f"%{{y:.1f}} {insulin_unit()}") + "<br>%{hovertext}",
            )
            trace["marker"]["opacity"] = opacity
            traces.append(trace)
    return figure(
        traces,
        xaxis=look.time_axis(
            tickformatstops=[],
            tickformat=plot_date(DateStyle.DAY_MONTH if period.days < 200 else DateStyle.MONTH),
            showgrid=False,
        )
        | _ticks_at_bars(starts + lengths // 2, look),
        yaxis=axis(_("{unit} a day", unit=insulin_unit())),
        barmode="stack",
        showlegend=True,
        legend={"traceorder": "normal"},
        meta=leads_to("day") if step is Step.DAY else {},
        height=300,
    )


def _ticks_at_bars(middles: Array, look: Look) -> dict[str, list[str]]:
    every = 1 + len(middles) // (5 if look.narrow else 15)
    return {"tickvals": np.datetime_as_string(middles[::every]).tolist()}


def basal_day(profile: BasalProfile, look: Look) -> Figure:
    edges_h = np.r_[profile.minute, DAY_MIN] / 60
    hours = np.repeat(edges_h, 2)[1:-1].tolist()

    def steps(rates: Array) -> Array:
        return np.repeat(rates, 2).round(3)

    traces = [
        ribbon(
            hours,
            steps(profile.lower_quartile),
            steps(profile.upper_quartile),
            faded(Colour.SLOW, 0.2),
            _("Half of the days"),
        ),
        line(hours, steps(profile.mean), Colour.SLOW, _("Given, on average"), 2.5, hover=f"%{{y:.2f}} {rate_unit()}"),
    ]
    if np.isfinite(profile.scheduled).any():
        traces.append(line(hours, steps(profile.scheduled), Colour.MUTED, _("As programmed"), 1.5, "dot"))
    return figure(
        traces,
        xaxis=look.day_axis(**_CLEAR_OF_ZERO),
        yaxis=axis(rate_unit(), rangemode="tozero"),
        hovermode="x",
        height=290,
    )


def suspension_dots(stops: Suspensions, look: Look) -> Figure:
    """Each suspension by the hour at which it began and by its length."""
    table = stops.table.tail(_MOST_SUSPENSIONS)
    traces = []
    for by_pump, colour, symbol in ((True, Colour.AUTOMATIC, "circle"), (False, Colour.METER, "diamond")):
        alike = table[table.by_pump == by_pump]
        if len(alike):
            trace = dots(
                minute_of_day(alike.start.to_numpy()) / 60,
                alike.length_min,
                faded(colour, 0.75),
                text.suspension_cause(by_pump),
                8,
                symbol,
                text=[look.notation.moment(start) for start in alike.start],
                customdata=_dates(alike.start),
                hover=_("{minutes} min, starting {start}", minutes="%{y:.0f}", start="%{text}"),
            )
            traces.append(trace)
    return figure(
        traces,
        xaxis=look.day_axis(6, **_CLEAR_OF_ZERO),
        yaxis=axis(_("Minutes"), rangemode="tozero"),
        showlegend=True,
        meta=leads_to("day"),
        height=220,
    )


def site_days(days: tuple[WearDay, ...]) -> Figure:
    labels = [text.wear_day_label(day) for day in days]
    opacity = [_PALE if day.is_thin else 1 for day in days]
    traces = []
    for band in Band:
        shown = [percent(day.shares, band) for day in days]
        trace = bars(
            labels,
            [day.shares.exact(band) for day in days],
            BAND_COLOURS[band],
            _(BAND_NAMES[band]),
            hovertext=shown,
            hover=f"{_(BAND_NAMES[band])}: %{{hovertext}}",
        )
        trace["marker"]["opacity"] = opacity
        if band is Band.IN_RANGE:
            trace |= {"text": shown, "textposition": "inside", "insidetextanchor": "middle", "textfont": {"color": INK}}
        traces.append(trace)
    return figure(
        traces,
        xaxis={"tickangle": 0},
        yaxis={"ticksuffix": symbols().percent, "range": [0, 100]},
        barmode="stack",
        legend={"traceorder": "normal"},
        height=280,
    )


def _dates(times: pd.Series) -> list[str]:
    return times.dt.strftime("%Y-%m-%d").tolist()
