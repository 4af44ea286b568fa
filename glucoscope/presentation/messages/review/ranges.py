"""Time in range, its goals, and how it compares with the period before."""

from dataclasses import dataclass

from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import ENOUGH_WEAR, REFERENCES, VERY_HIGH, VERY_LOW, Target
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review.comparison import clear_moves
from glucoscope.presentation.messages.review.notation import Answer, Notation, paragraph, percent, wear
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.presentation.messages.words import duration
from glucoscope.review.changes.before_after import Measure
from glucoscope.review.changes.effects import Verdict
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE, Band, Goal, Shares
from glucoscope.review.review import Review

BAND_NAMES = {
    Band.VERY_LOW: N_("Very low"),
    # Translators: the adjective, for a band of glucose.
    Band.LOW: N_("Low"),
    Band.IN_RANGE: N_("In range"),
    # Translators: the adjective, for a band of glucose.
    Band.HIGH: N_("High"),
    Band.VERY_HIGH: N_("Very high"),
}

_JUDGED_AS_TOTALS = (Band.LOW, Band.HIGH)  # their goals include the outer band


@dataclass(frozen=True)
class BandLine:
    band: Band
    name: str
    limits: str
    percent: float
    shown: str
    time_a_day: str  # this and the goal are for time, which fingersticks cannot measure
    goal: str
    met: bool | None
    reference: str  # in place of a goal, for someone without diabetes


@dataclass(frozen=True)
class Total:
    label: str  # as clinicians know it
    plain_label: str
    shown: str
    time_a_day: str
    goal: str
    met: bool | None
    reference: str


def band_limits(target: Target, unit: Unit) -> dict[Band, str]:
    def beside(mgdl: float, steps: int) -> str:
        """The next value that the unit can show."""
        return format_number(unit.rounded(mgdl) + steps * 10**-unit.decimals, f".{unit.decimals}f")

    return {
        Band.VERY_LOW: _("under {limit}", limit=unit.number(VERY_LOW)),
        Band.LOW: f"{unit.number(VERY_LOW)}–{beside(target.low, -1)}",
        Band.IN_RANGE: f"{unit.number(target.low)}–{unit.number(target.high)}",
        Band.HIGH: f"{beside(target.high, 1)}–{unit.number(VERY_HIGH)}",
        Band.VERY_HIGH: _("over {limit}", limit=unit.number(VERY_HIGH)),
    }


def band_lines(review: Review, unit: Unit) -> list[BandLine]:
    """From very high down to very low, as they are drawn."""
    shares = review.shares
    limits = band_limits(review.target, unit)
    lines = []
    for band in reversed(Band):
        goal = None if band in _JUDGED_AS_TOTALS else _goal_of(review, band)
        line = BandLine(
            band=band,
            name=_(BAND_NAMES[band]),
            limits=limits[band],
            percent=shares.exact(band),
            shown=percent(shares, band),
            time_a_day=_time_a_day(review, shares, band),
            goal=_goal(goal) if goal else "",
            met=goal.met if goal else None,
            reference=_reference(review, band) if band is Band.IN_RANGE else "",
        )
        lines.append(line)
    return lines


def totals(review: Review, unit: Unit) -> list[Total]:
    """All the time below the range and all above it."""
    low = unit.number(review.target.low)
    high = unit.number(review.target.high)
    # Translators: two bands together, low and very low. {limit} is a glucose value.
    below = _("Total under {limit}", limit=low)
    # Translators: two bands together, high and very high. {limit} is a glucose value.
    above = _("Total over {limit}", limit=high)
    return [
        _total(review, _("Under {limit} (TBR)", limit=low), below, Band.LOW, BELOW_RANGE),
        _total(review, _("Over {limit} (TAR)", limit=high), above, Band.HIGH, ABOVE_RANGE),
    ]


def _total(review: Review, label: str, plain_label: str, judged_as: Band, bands: tuple[Band, ...]) -> Total:
    goal = _goal_of(review, judged_as)
    return Total(
        label=label if review.has_sensor else plain_label,
        plain_label=plain_label,
        shown=percent(review.shares, *bands),
        time_a_day=_time_a_day(review, review.shares, *bands),
        goal=_goal(goal) if goal else "",
        met=goal.met if goal else None,
        reference=_reference(review, judged_as),
    )


def target_name(target: Target, unit: Unit) -> str:
    return _(
        "Target: {name}, {limits} {unit}",
        name=_(target.label),
        limits=band_limits(target, unit)[Band.IN_RANGE],
        unit=unit,
    )


def in_place_of_goals(review: Review) -> str:
    """Empty unless the target sets no goals on purpose."""
    if not review.target.is_without_goals or not review.has_sensor:
        return ""
    if review.target.has_diabetes:
        return _("This target has a range, but no agreed goals for the time in it.")
    return _("These numbers are from people without diabetes. They are not goals. A sensor cannot give a diagnosis.")


def reference_sources(review: Review, unit: Unit) -> str:
    if not _reference(review, Band.IN_RANGE):
        return ""
    return _(
        "In one study, people without diabetes spent a median of {median_in_range:g}% of the time in {limits} {unit}, "
        "and {median_below:g}% below it. In another the average was {mean_in_range:g}%, and "
        "{mean_in_range_with_prediabetes:g}% with prediabetes. Both used a Dexcom G6; other sensors may read "
        "differently.",
        limits=band_limits(review.target, unit)[Band.IN_RANGE],
        unit=unit,
        **REFERENCES._asdict(),
    )


def in_range(review: Review, notation: Notation) -> Answer:
    share = percent(review.shares, Band.IN_RANGE)
    title = N_("{share} of the time in range") if review.has_sensor else N_("{share} of readings in range")
    return Answer(_(title, share=share), against_before(review, notation))


def against_before(review: Review, notation: Notation) -> str:
    before = review.before
    if before is None:
        return _("There is too little data of this kind to compare with earlier days.")
    now = review.shares.rounded(Band.IN_RANGE)
    earlier_shares = before.shares(review.target)
    earlier = earlier_shares.rounded(Band.IN_RANGE)
    period = notation.period(before.period)
    thin = ""
    if isinstance(before, SensorMetrics) and before.wear < ENOUGH_WEAR:
        thin = _("Only {share} of that time has readings.", share=wear(before.wear))
    compared = review.against(review.over(before.period))
    lows = clear_moves(compared, (Measure.LOWS_A_WEEK,), notation) or clear_moves(compared, (Measure.LOW,), notation)
    if now == earlier:
        return paragraph(_("The same as in {period}.", period=period), *lows, thin)

    share = percent(earlier_shares, Band.IN_RANGE)
    change = N_("Up from {share} in {period}.") if now > earlier else N_("Down from {share} in {period}.")
    effect = compared.effect(Measure.IN_RANGE)
    if effect.verdict is Verdict.TOO_FEW:
        chance = _("Too few days to tell whether that is chance.")
    elif effect.beyond_chance:
        chance = _("That is unlikely to be chance.")
    else:
        chance = _("That may be chance.")
    return paragraph(_(change, share=share, period=period), chance, *lows, thin)


def _goal_of(review: Review, band: Band) -> Goal | None:
    return review.shares.goal(band, review.target) if review.has_sensor else None


def _reference(review: Review, band: Band) -> str:
    if review.target.has_diabetes or not review.has_sensor:
        return ""
    if band is Band.IN_RANGE:
        return _("Reference {lower:g}–{upper:g}%", lower=REFERENCES.mean_in_range, upper=REFERENCES.median_in_range)
    return _("Reference {share:g}%", share=REFERENCES.median_below) if band is Band.LOW else ""


def _goal(goal: Goal) -> str:
    wanted = (
        _("over {limit:g}%", limit=goal.limit)
        if goal.band is Band.IN_RANGE
        else _("under {limit:g}%", limit=goal.limit)
    )
    # Translators: {goal} is such as "over 70%". The rounded figure would mislead, so a closer one follows.
    return _("{goal}; it is {reached:.2f}%", goal=wanted, reached=goal.reached) if goal.rounding_misleads else wanted


def _time_a_day(review: Review, shares: Shares, *bands: Band) -> str:
    if not review.has_sensor:
        return ""
    return duration(shares.exact(*bands) / 100 * review.part.length_min)
