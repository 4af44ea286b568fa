"""Time in range, its goals, and how it compares with the period before."""

from dataclasses import dataclass

from glucoscope.core.limits import ENOUGH_WEAR, VERY_HIGH, VERY_LOW, Target
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review.notation import Answer, Notation, paragraph, percent, wear
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.presentation.messages.words import duration
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE, Band, Goal, Shares
from glucoscope.review.review import Review

BAND_NAMES = {
    Band.VERY_LOW: N_("Very low"),
    Band.LOW: N_("Low"),
    Band.IN_RANGE: N_("In range"),
    Band.HIGH: N_("High"),
    Band.VERY_HIGH: N_("Very high"),
}

# The labels of the targets, which reach the catalogue from here: core/ knows nothing of translation.
TARGET_LABELS = (
    N_("Standard"),
    N_("Older or high-risk"),
    N_("Pregnancy (type 1)"),
    N_("Pregnancy (gestational or type 2)"),
    N_("No diabetes"),
    N_("Custom"),
)
_GOALS = {
    Band.VERY_LOW: N_("under {limit:g}%"),
    Band.LOW: N_("under {limit:g}% with very low"),
    Band.IN_RANGE: N_("over {limit:g}%"),
    Band.HIGH: N_("under {limit:g}% with very high"),
    Band.VERY_HIGH: N_("under {limit:g}%"),
}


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


@dataclass(frozen=True)
class Total:
    label: str
    shown: str
    time_a_day: str


def band_limits(target: Target, unit: Unit) -> dict[Band, str]:
    def beside(mgdl: float, steps: int) -> str:
        """The next value that the unit can show."""
        return f"{float(unit.number(mgdl)) + steps * 10**-unit.decimals:.{unit.decimals}f}"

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
        goal = shares.goal(band, review.target) if review.has_sensor else None
        line = BandLine(
            band=band,
            name=_(BAND_NAMES[band]),
            limits=limits[band],
            percent=shares.exact(band),
            shown=percent(shares, band),
            time_a_day=_time_a_day(review, shares, band),
            goal=_goal(goal) if goal else "",
            met=goal.met if goal else None,
        )
        lines.append(line)
    return lines


def totals(review: Review, unit: Unit) -> list[Total]:
    """All the time below the range and all above it."""
    below = N_("Under {limit} (TBR)") if review.has_sensor else N_("Under {limit}")
    above = N_("Over {limit} (TAR)") if review.has_sensor else N_("Over {limit}")
    labels = {
        BELOW_RANGE: _(below, limit=unit.number(review.target.low)),
        ABOVE_RANGE: _(above, limit=unit.number(review.target.high)),
    }
    return [
        Total(label, percent(review.shares, *bands), _time_a_day(review, review.shares, *bands))
        for bands, label in labels.items()
    ]


def target_name(target: Target, unit: Unit) -> str:
    return _(
        "Target: {name}, {limits} {unit}",
        name=_(target.label),
        limits=band_limits(target, unit)[Band.IN_RANGE],
        unit=unit,
    )


def in_range(review: Review, notation: Notation) -> Answer:
    share = percent(review.shares, Band.IN_RANGE)
    title = N_("{share} of the time in range") if review.has_sensor else N_("{share} of readings in range")
    return Answer(_(title, share=share), against_before(review, notation))


def against_before(review: Review, notation: Notation) -> str:
    before = review.before
    if before is None:
        return _("There is too little data of this kind before this period to compare it with.")
    now = review.shares.rounded(Band.IN_RANGE)
    earlier_shares = before.metrics.shares(review.target)
    earlier = earlier_shares.rounded(Band.IN_RANGE)
    period = notation.period(before.metrics.period)
    thin = ""
    if isinstance(before.metrics, SensorMetrics) and before.metrics.wear < ENOUGH_WEAR:
        thin = _("The sensor was worn for only {share} of that time.", share=wear(before.metrics.wear))
    if now == earlier:
        return paragraph(_("The same as in {period}.", period=period), thin)

    share = percent(earlier_shares, Band.IN_RANGE)
    change = N_("Up from {share} in {period}.") if now > earlier else N_("Down from {share} in {period}.")
    if before.in_range is None:
        chance = _("There are too few days to tell that from chance.")
    elif before.in_range.beyond_chance:
        chance = _("That is more than days usually differ.")
    else:
        chance = _("That may be chance.")
    return paragraph(_(change, share=share, period=period), chance, thin)


def _goal(goal: Goal) -> str:
    wanted = _(_GOALS[goal.band], limit=goal.limit)
    return _("{goal}; it is {reached:.2f}%", goal=wanted, reached=goal.reached) if goal.rounding_misleads else wanted


def _time_a_day(review: Review, shares: Shares, *bands: Band) -> str:
    if not review.has_sensor:
        return ""
    return duration(shares.exact(*bands) / 100 * review.part.length_min)
