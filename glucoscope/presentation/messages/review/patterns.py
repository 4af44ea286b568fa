"""The typical day, and how sure a rate is."""

from collections.abc import Callable
from dataclasses import dataclass

from glucoscope.core.limits import ENOUGH_WEAR, NIGHT_ENDS_MIN
from glucoscope.core.period import Period
from glucoscope.presentation.messages.review.notation import Answer, Notation, hours, paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.glucose.profile import Profile
from glucoscope.review.meals.logbook import Slot
from glucoscope.review.rates import GOOD_DAY_PERCENT, Rate, RateEstimate

SLOT_NAMES = {
    Slot.NIGHT: N_("Night"),
    Slot.BREAKFAST: N_("Breakfast"),
    Slot.LUNCH: N_("Lunch"),
    Slot.DINNER: N_("Dinner"),
    Slot.BEDTIME: N_("Bedtime"),
}
_RATE_NAMES = {
    Rate.NIGHT_LOW: N_("Nights with a low"),
    Rate.DAY_LOW: N_("Days with a low"),
    Rate.DAY_IN_RANGE: N_("Days over {percent}% in range"),
}
_RATE_TITLES = {
    Rate.NIGHT_LOW: N_("Nights with a low on the sensor: {hits} of {tries}"),
    Rate.DAY_LOW: N_("Days with a low on the sensor: {hits} of {tries}"),
    Rate.DAY_IN_RANGE: N_("Days over {percent}% in range: {hits} of {tries}"),
}

DOTS_KEY = N_("Ten dots for ten days or nights. Filled dots are likely, and rings are possible.")


@dataclass(frozen=True)
class _RateWording:
    """The same sentences about nights or about days. Those with a count are functions, for their plurals."""

    at_most_one: str
    up_to: str
    about: str
    between: str
    only_by_fingerstick: Callable[[int], str]
    period_before: Callable[[int, int], str]
    uncounted: Callable[[int], str]


_OF_NIGHTS = _RateWording(
    at_most_one=N_("If nothing changes, expect it on no more than about 1 night in 10."),
    up_to=N_("If nothing changes, it could still happen on up to {high} nights in 10."),
    about=N_("If nothing changes, expect it on about {high} nights in 10."),
    between=N_("If nothing changes, expect it on {low} to {high} nights in 10."),
    only_by_fingerstick=lambda count: ngettext(
        "That leaves out {n} night on which only a fingerstick was low.",
        "That leaves out {n} nights on which only a fingerstick was low.",
        count,
    ),
    period_before=lambda hits, tries: ngettext(
        "That includes the period before, with {hits} of {n} night.",
        "That includes the period before, with {hits} of {n} nights.",
        tries,
        hits=hits,
    ),
    uncounted=lambda count: ngettext(
        "A low was also seen on {n} night with too few readings to count.",
        "A low was also seen on {n} nights with too few readings to count.",
        count,
    ),
)
_OF_DAYS = _RateWording(
    at_most_one=N_("If nothing changes, expect it on no more than about 1 day in 10."),
    up_to=N_("If nothing changes, it could still happen on up to {high} days in 10."),
    about=N_("If nothing changes, expect it on about {high} days in 10."),
    between=N_("If nothing changes, expect it on {low} to {high} days in 10."),
    only_by_fingerstick=lambda count: ngettext(
        "That leaves out {n} day on which only a fingerstick was low.",
        "That leaves out {n} days on which only a fingerstick was low.",
        count,
    ),
    period_before=lambda hits, tries: ngettext(
        "That includes the period before, with {hits} of {n} day.",
        "That includes the period before, with {hits} of {n} days.",
        tries,
        hits=hits,
    ),
    uncounted=lambda count: ngettext(
        "A low was also seen on {n} day with too few readings to count.",
        "A low was also seen on {n} days with too few readings to count.",
        count,
    ),
)


def profile_method() -> str:
    return _(
        "This chart puts all days on top of each other. It is called an ambulatory glucose profile (AGP). At each "
        "half hour, glucose was inside the dark band half of the time, and inside the light band 9 times in 10. The "
        "colours show whether that is low, in range or high."
    )


def rate_method() -> str:
    return paragraph(
        _(
            "The prior is the starting guess: either that every rate is equally likely, or what the period before "
            "showed. The likelihood says how well each rate fits this period. The posterior combines the two, and "
            "the range given holds 95% of it."
        ),
        _(
            "A night is the {night} after midnight. Nights and days with under {wear}% of their readings are not "
            "counted.",
            night=hours(NIGHT_ENDS_MIN),
            wear=ENOUGH_WEAR,
        ),
    )


def typical_day(profile: Profile, notation: Notation) -> Answer:
    lowest = notation.number(profile.trough.mgdl)
    highest = notation.glucose(profile.peak.mgdl)
    gaps = _("Some hours have no readings.") if profile.has_gaps else ""
    if lowest == notation.number(profile.peak.mgdl):
        return Answer(_("Usually around {glucose} at any hour", glucose=highest), gaps)
    title = _(
        "Usually lowest around {lowest_at} and highest around {highest_at}",
        lowest_at=notation.hour(profile.trough.minute // 60),
        highest_at=notation.hour(profile.peak.minute // 60),
    )
    return Answer(
        title,
        paragraph(_("The middle line (median) goes from {lowest} to {highest}.", lowest=lowest, highest=highest), gaps),
    )


def cannot_compare(period: Period, why: str, notation: Notation) -> str:
    return paragraph(_("{period} cannot be shown beside it.", period=notation.period(period)), why)


def profile_heading(period: Period, profile: Profile, notation: Notation) -> str:
    days = ngettext("{n} day", "{n} days", profile.days)
    return f"<b>{notation.period(period)}</b> · {days}"


def rate_names() -> dict[str, str]:
    return {rate.value: _(name, percent=GOOD_DAY_PERCENT) for rate, name in _RATE_NAMES.items()}


def rate(estimate: RateEstimate) -> Answer:
    tally = estimate.tally
    title = _(_RATE_TITLES[estimate.rate], hits=tally.hits, tries=tally.tries, percent=GOOD_DAY_PERCENT)
    wording = _OF_NIGHTS if estimate.rate is Rate.NIGHT_LOW else _OF_DAYS
    missed = estimate.low_only_by_fingerstick
    before = estimate.prior_tally
    text = paragraph(
        wording.only_by_fingerstick(missed) if missed else "",
        _outlook(wording, *estimate.belief.out_of_ten),
        wording.period_before(before.hits, before.tries) if before else "",
        wording.uncounted(tally.uncounted_hits) if tally.uncounted_hits else "",
    )
    return Answer(title, text)


def _outlook(wording: _RateWording, low: int, high: int) -> str:
    if high <= 1:
        return _(wording.at_most_one)
    if low == 0:
        return _(wording.up_to, high=high)
    return _(wording.about if low == high else wording.between, low=low, high=high)


def rate_in_full(estimate: RateEstimate) -> str:
    low, high = estimate.belief.interval
    return _(
        "The most likely rate is {mode:.0%}. Its 95% interval is {low:.0%} to {high:.0%}.",
        mode=estimate.belief.mode,
        low=low,
        high=high,
    )


def profile_tip(profile: Profile, index: int, notation: Notation) -> str:
    def at(percentile: int) -> str:
        return notation.number(profile.percentile(percentile)[index])

    return _(
        "Median {median} {unit} at {time}<br>Half of the time: {p25}–{p75}<br>9 times in 10: {p5}–{p95}",
        median=at(50),
        unit=notation.unit,
        time=notation.clock(profile.minute[index]),
        p25=at(25),
        p75=at(75),
        p5=at(5),
        p95=at(95),
    )
