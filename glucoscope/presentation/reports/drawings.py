"""The geometry of the report's SVG charts, in the pixels of a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from glucoscope.core.arrays import DAY_MIN, MINUTE, Array, runs
from glucoscope.core.language.dates import DateStyle, first_weekday, format_date
from glucoscope.core.language.numbers import format_number
from glucoscope.core.period import Period
from glucoscope.presentation.figures.lanes import label_rows
from glucoscope.presentation.figures.sketches import DaySketch, day_sketch, path
from glucoscope.presentation.figures.theme import BAND_COLOURS, Look
from glucoscope.presentation.messages.amounts import carbs, insulin_rate
from glucoscope.presentation.messages.review import insulin as insulin_text
from glucoscope.presentation.messages.review.days import day_figures
from glucoscope.presentation.messages.review.notation import amount
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.nights_after import CURVE_END_MIN, CURVE_MINUTES, CURVE_START_MIN
from glucoscope.review.glucose.profile import Profile
from glucoscope.review.insulin.doses import INSULINS, Intake
from glucoscope.review.insulin.pump import BasalProfile
from glucoscope.review.insulin.timeline import Lane, Timeline
from glucoscope.review.insulin.totals import DailyInsulin
from glucoscope.review.results import DayReview
from glucoscope.review.review import Review

LEFT = 44
WIDTH = 656
TOP = 6
SKETCH_SCALE = 5  # a day's sketch has this many mg/dL to a pixel
SMALL_SKETCH_WIDTH = 576

_LOWEST_MGDL = 20
_LEAST_TOP_MGDL = 300
_HIGHEST_TICK_MGDL = 350
_PROFILE_PX = 155
_CHART_PX = 120
_BASAL_PX = 20
_MOST_BARS = 62
_MOST_BAR_LABELS = 8
_LABELS_APART = 42 * MINUTE
_CARB_LABELS_APART = 68 * MINUTE  # they name their unit


@dataclass(frozen=True)
class Tick:
    at: float
    text: str
    is_target: bool = False


@dataclass(frozen=True)
class Bar:
    intake: Intake
    x: float
    y: float
    width: float
    height: float
    is_pale: bool


@dataclass(frozen=True)
class Stripe:
    y: float
    height: float
    colour: str


@dataclass(frozen=True)
class Chart:
    height: int
    across: list[Tick]
    levels: list[Tick]
    outer: str = ""
    inner: str = ""
    line: str = ""
    dashed: str = ""
    bars: Sequence[Bar] = ()
    stripes: Sequence[Stripe] = ()  # that colour `outer` and `inner`


@dataclass(frozen=True)
class Mark:
    x: float
    label: str
    row: int  # of its label; -1 where there is no room for one


@dataclass(frozen=True)
class Strip:
    """One day across the sheet."""

    sketch: DaySketch
    figures: str
    lanes: list[tuple[str, Intake, list[Mark]]]
    basal: str
    automated: str
    suspended: str
    basal_top: str


@dataclass(frozen=True)
class _Scale:
    lowest: float
    highest: float
    height: int

    def __call__(self, values: Array | float) -> Array:
        share = (np.asarray(values) - self.lowest) / (self.highest - self.lowest)
        return np.round(TOP + self.height * (1 - share), 1)


def hour_ticks(look: Look) -> list[Tick]:
    return [Tick(float(_across(60 * hour)), look.notation.hour(hour)) for hour in range(0, 25, 3)]


def profile_chart(profile: Profile, look: Look, top_mgdl: float = 0, height: int = _PROFILE_PX) -> Chart:
    least_top = _LEAST_TOP_MGDL if look.target.has_diabetes else look.least_top_mgdl
    highest = max(least_top, 1.03 * max(profile.top_mgdl, top_mgdl))
    scale = _Scale(_LOWEST_MGDL, highest, height)
    x = _across(profile.minute)
    target_limits = (look.target.low, look.target.high)
    ticks = [tick for tick in (*look.ticks_mgdl, _HIGHEST_TICK_MGDL) if tick < highest]
    edges = scale(np.minimum([_LOWEST_MGDL, *look.band_edges_mgdl, highest], highest)).tolist()
    stripes = [
        Stripe(top, round(bottom - top, 1), colour)
        for colour, (bottom, top) in zip(BAND_COLOURS, pairwise(edges), strict=True)
        if top < bottom
    ]
    return Chart(
        height=scale.height,
        across=hour_ticks(look),
        levels=[Tick(float(scale(tick)), look.unit.number(tick), tick in target_limits) for tick in ticks],
        outer=_band(x, scale(profile.percentile(5)), scale(profile.percentile(95))),
        inner=_band(x, scale(profile.percentile(25)), scale(profile.percentile(75))),
        line=path(x, scale(profile.percentile(50))),
        stripes=stripes,
    )


def night_chart(tagged_mgdl: Array, others_mgdl: Array, look: Look) -> Chart:
    """Two median curves, from evening to morning."""

    def across(minutes: Array | int) -> Array:
        return np.round(LEFT + WIDTH * (np.asarray(minutes) - CURVE_START_MIN) / (CURVE_END_MIN - CURVE_START_MIN), 1)

    limits = (look.target.low, look.target.high)
    scale = _Scale(_LOWEST_MGDL, 1.1 * float(np.nanmax(np.r_[tagged_mgdl, others_mgdl, limits])), _CHART_PX)
    hours = range(CURVE_START_MIN // 60, CURVE_END_MIN // 60 + 1, 2)
    return Chart(
        height=scale.height,
        across=[Tick(float(across(60 * hour)), look.notation.hour(hour)) for hour in hours],
        levels=[Tick(float(scale(limit)), look.unit.number(limit), True) for limit in limits],
        line=path(across(CURVE_MINUTES), scale(tagged_mgdl)),
        dashed=path(across(CURVE_MINUTES), scale(others_mgdl)),
    )


def basal_chart(profile: BasalProfile, look: Look) -> Chart:
    highest = float(np.nanmax([profile.upper_quartile, profile.mean, profile.scheduled]))
    scale = _Scale(0, max(0.5, 1.1 * highest), _CHART_PX)
    x = _across(np.repeat(np.r_[profile.minute, DAY_MIN], 2)[1:-1])

    def steps(rates: Array) -> Array:
        return scale(np.repeat(rates, 2))

    return Chart(
        height=scale.height,
        across=hour_ticks(look),
        levels=_round_levels(scale),
        inner=_band(x, steps(profile.lower_quartile), steps(profile.upper_quartile)),
        line=path(x, steps(profile.mean)),
        dashed=path(x, steps(profile.scheduled)),
    )


def dose_step(period: Period) -> Step:
    return Step.shortest_for(period.days, _MOST_BARS)


def dose_chart(daily: DailyInsulin, period: Period) -> Chart:
    step = dose_step(period)
    table = daily.averaged(step, first_weekday())
    tops = table[list(INSULINS)].cumsum(axis=1)
    scale = _Scale(0, 1.1 * tops.to_numpy().max(), _CHART_PX)
    starts = np.unique(step.start_of(daily.by_date.index.to_numpy("datetime64[D]"), first_weekday=first_weekday()))
    slot_px = WIDTH / len(starts)
    lefts = LEFT + slot_px * np.searchsorted(starts, table.index.to_numpy("datetime64[D]"))

    bars = []
    for left, (start, row) in zip(lefts, table.iterrows(), strict=True):
        is_pale = daily.total is not None and not row.complete
        for intake in INSULINS:
            if row[intake]:
                top = float(scale(tops.at[start, intake]))
                height = round(scale.height * row[intake] / scale.highest, 1)
                bars.append(Bar(intake, round(left + 0.1 * slot_px, 1), top, round(0.8 * slot_px, 1), height, is_pale))
    date_style = DateStyle.DAY_MONTH if period.days < 300 else DateStyle.MONTH
    labelled = slice(None, None, 1 + len(table) // _MOST_BAR_LABELS)
    across = [
        Tick(round(left + slot_px / 2, 1), format_date(start, date_style))
        for left, start in zip(lefts[labelled], table.index[labelled], strict=True)
    ]
    return Chart(scale.height, across, _round_levels(scale), bars=bars)


def day_strips(review: Review, days: Sequence[DayReview], look: Look) -> list[Strip]:
    """Every day's basal is drawn to one scale."""
    reviews = [review.over(Period.day_of(day.date)) for day in days]
    timelines = [one_day.insulin.timeline(labels_across=24) for one_day in reviews]
    top_rate = max([0.5, *(timeline.basal.rate.max() for timeline in timelines if timeline.basal)])
    strips = []
    for day, one_day, timeline in zip(days, reviews, timelines, strict=True):
        midnight = day.date.to_datetime64()
        lanes = [
            (insulin_text.lane_name(lane, timeline), lane.intake, _marks(lane, midnight)) for lane in timeline.lanes
        ]
        basal, automated, suspended = _basal_paths(timeline, midnight, top_rate)
        strip = Strip(
            sketch=day_sketch(day, look.target, SKETCH_SCALE * WIDTH, points=400),
            figures=day_figures(one_day, look.notation),
            lanes=lanes,
            basal=basal,
            automated=automated,
            suspended=suspended,
            basal_top=insulin_rate(top_rate, ".1f"),
        )
        strips.append(strip)
    return strips


def _marks(lane: Lane, midnight: np.datetime64) -> list[Mark]:
    label, apart = (carbs, _CARB_LABELS_APART) if lane.intake is Intake.CARBS else (amount, _LABELS_APART)
    rows = label_rows(lane.time, lane.amount, apart, 1 if lane.intake is Intake.AUTOMATIC else 2)
    across = _across((lane.time - midnight) / MINUTE)
    return [Mark(x, label(value), row) for x, value, row in zip(across.tolist(), lane.amount, rows, strict=True)]


def _basal_paths(timeline: Timeline, midnight: np.datetime64, top_rate: float) -> tuple[str, str, str]:
    """The blocks of set and of automated basal, and the bars of suspensions. All stand on y = 0."""
    steps = timeline.basal
    if steps is None:
        return "", "", ""
    lefts = _across((steps.start - midnight) / MINUTE)
    rights = _across((steps.end - midnight) / MINUTE)
    heights = np.where(steps.suspended, 3, -_BASAL_PX * steps.rate / top_rate).round(1)

    def blocks(chosen: Array) -> str:
        corners = zip(lefts[chosen], rights[chosen], heights[chosen], strict=True)
        return "".join(f"M{left} 0V{height}H{right}V0Z" for left, right, height in corners)

    running = ~steps.suspended
    return blocks(running & ~steps.automated), blocks(running & steps.automated), blocks(steps.suspended)


def _across(minute_of_day: Array | float) -> Array:
    return np.round(LEFT + WIDTH * np.asarray(minute_of_day) / DAY_MIN, 1)


def _band(x: Array, low: Array, high: Array) -> str:
    pieces = [slice(start, stop) for start, stop in zip(*runs(np.isfinite(low)), strict=True)]
    return "".join(path(np.r_[x[piece], x[piece][::-1]], np.r_[low[piece], high[piece][::-1]]) for piece in pieces)


def _round_levels(scale: _Scale) -> list[Tick]:
    magnitude = 10 ** np.floor(np.log10(scale.highest / 4))
    step = next(magnitude * factor for factor in (1, 2, 5, 10) if scale.highest / (magnitude * factor) <= 5)
    return [Tick(float(scale(value)), format_number(value)) for value in np.arange(0, scale.highest, step)]
