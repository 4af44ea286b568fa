"""The typical day, and how sure a rate is."""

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

DOTS_KEY = N_("Out of ten: the solid dots are likely, and the ringed ones possible.")


def profile_method() -> str:
    return _(
        "All days are laid over one another, as in an ambulatory glucose profile (AGP). At each half hour, half of the "
        "time lies inside the dark band and nine tenths inside the pale one. The bands take the colour of the range "
        "that they are in."
    )


def rate_method() -> str:
    return _(
        "The prior is what was thought beforehand: any rate alike, or what the period before showed. The "
        "likelihood is how well each rate explains this period. Their product is the posterior, and the range "
        "given holds 95% of it. A night is the {night} from midnight. Nights and days with under {wear}% of their "
        "readings are not counted.",
        night=hours(NIGHT_ENDS_MIN),
        wear=ENOUGH_WEAR,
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
        paragraph(_("The middle line (median) runs from {lowest} to {highest}.", lowest=lowest, highest=highest), gaps),
    )


def cannot_compare(period: Period, why: str, notation: Notation) -> str:
    return paragraph(_("{period} cannot be shown beside it.", period=notation.period(period)), why)


def profile_heading(period: Period, profile: Profile, notation: Notation) -> str:
    return ngettext(
        "<b>{period}</b> · {n} day", "<b>{period}</b> · {n} days", profile.days, period=notation.period(period)
    )


def rate_names() -> dict[str, str]:
    return {rate.value: _(name, percent=GOOD_DAY_PERCENT) for rate, name in _RATE_NAMES.items()}


def rate(estimate: RateEstimate) -> Answer:
    tally = estimate.tally
    title = _(_RATE_TITLES[estimate.rate], hits=tally.hits, tries=tally.tries, percent=GOOD_DAY_PERCENT)
    return Answer(title, _of_nights(estimate) if estimate.rate is Rate.NIGHT_LOW else _of_days(estimate))


def _of_nights(estimate: RateEstimate) -> str:
    sentences = []
    if missed := estimate.low_only_by_fingerstick:
        sentences.append(
            ngettext(
                "That leaves out {n} night on which only a fingerstick was low.",
                "That leaves out {n} nights on which only a fingerstick was low.",
                missed,
            )
        )
    low, high = estimate.belief.out_of_ten
    if high <= 1:
        sentences.append(_("If nothing changes, expect it on no more than about 1 night in 10."))
    elif low == 0:
        sentences.append(_("If nothing changes, it could still happen on up to {high} nights in 10.", high=high))
    elif low == high:
        sentences.append(_("If nothing changes, expect it on about {high} nights in 10.", high=high))
    else:
        sentences.append(_("If nothing changes, expect it on {low} to {high} nights in 10.", low=low, high=high))
    if before := estimate.prior_tally:
        sentences.append(
            ngettext(
                "That includes the period before, with {hits} of {n} night.",
                "That includes the period before, with {hits} of {n} nights.",
                before.tries,
                hits=before.hits,
            )
        )
    if uncounted := estimate.tally.uncounted_hits:
        sentences.append(
            ngettext(
                "A low was also seen on {n} night with too few readings to count.",
                "A low was also seen on {n} nights with too few readings to count.",
                uncounted,
            )
        )
    return paragraph(*sentences)


def _of_days(estimate: RateEstimate) -> str:
    sentences = []
    if missed := estimate.low_only_by_fingerstick:
        sentences.append(
            ngettext(
                "That leaves out {n} day on which only a fingerstick was low.",
                "That leaves out {n} days on which only a fingerstick was low.",
                missed,
            )
        )
    low, high = estimate.belief.out_of_ten
    if high <= 1:
        sentences.append(_("If nothing changes, expect it on no more than about 1 day in 10."))
    elif low == 0:
        sentences.append(_("If nothing changes, it could still happen on up to {high} days in 10.", high=high))
    elif low == high:
        sentences.append(_("If nothing changes, expect it on about {high} days in 10.", high=high))
    else:
        sentences.append(_("If nothing changes, expect it on {low} to {high} days in 10.", low=low, high=high))
    if before := estimate.prior_tally:
        sentences.append(
            ngettext(
                "That includes the period before, with {hits} of {n} day.",
                "That includes the period before, with {hits} of {n} days.",
                before.tries,
                hits=before.hits,
            )
        )
    if uncounted := estimate.tally.uncounted_hits:
        sentences.append(
            ngettext(
                "A low was also seen on {n} day with too few readings to count.",
                "A low was also seen on {n} days with too few readings to count.",
                uncounted,
            )
        )
    return paragraph(*sentences)


def rate_in_full(estimate: RateEstimate) -> str:
    low, high = estimate.belief.interval
    return _(
        "The posterior peaks at {mode:.0%}, and its 95% interval is {low:.0%} to {high:.0%}.",
        mode=estimate.belief.mode,
        low=low,
        high=high,
    )


def profile_tip(profile: Profile, index: int, notation: Notation) -> str:
    def at(percentile: int) -> str:
        return notation.number(profile.percentile(percentile)[index])

    return _(
        "Median {median} {unit} at {time}<br>half: {p25}–{p75}<br>nine in ten: {p5}–{p95}",
        median=at(50),
        unit=notation.unit,
        time=notation.clock(profile.minute[index]),
        p25=at(25),
        p75=at(75),
        p5=at(5),
        p95=at(95),
    )
