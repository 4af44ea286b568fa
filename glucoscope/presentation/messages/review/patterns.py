"""The typical day, meals, and how sure a rate is."""

from glucoscope.core.limits import ENOUGH_WEAR, NIGHT_ENDS_MIN
from glucoscope.core.period import Period
from glucoscope.presentation.messages.review.notation import Answer, Notation, hours, paragraph
from glucoscope.presentation.messages.words import count, duration
from glucoscope.review.glucose.profile import Profile
from glucoscope.review.meals.logbook import Slot
from glucoscope.review.meals.responses import PEAK_WITHIN_MIN, SMALLEST_MEAL_G, MealResponse, Meals
from glucoscope.review.rates import GOOD_DAY_PERCENT, Rate
from glucoscope.review.results import RateEstimate

SLOT_NAMES = {
    Slot.NIGHT: "Night",
    Slot.BREAKFAST: "Breakfast",
    Slot.LUNCH: "Lunch",
    Slot.DINNER: "Dinner",
    Slot.BEDTIME: "Bedtime",
}
RATE_NAMES = {
    Rate.NIGHT_LOW: "Nights with a low",
    Rate.DAY_LOW: "Days with a low",
    Rate.DAY_IN_RANGE: f"Days over {GOOD_DAY_PERCENT}% in range",
}
_RATE_TITLES = {
    Rate.NIGHT_LOW: "Nights with a low on the sensor: {hits} of {tries}",
    Rate.DAY_LOW: "Days with a low on the sensor: {hits} of {tries}",
    Rate.DAY_IN_RANGE: f"Days over {GOOD_DAY_PERCENT}% in range: {{hits}} of {{tries}}",
}

PROFILE_METHOD = (
    "All days are laid over one another, as in an ambulatory glucose profile (AGP). At each half hour, half of the "
    "time lies inside the dark band and nine tenths inside the pale one."
)
MEALS_METHOD = (
    f"Meals of {SMALLEST_MEAL_G} g or more, sorted by the clock. The rise is the median of each meal's highest point "
    f"within {hours(PEAK_WITHIN_MIN)}, above its start."
)
RATE_METHOD = (
    "The prior is what was thought beforehand: any rate alike, or what the period before showed. The likelihood is "
    "how well each rate explains this period. Their product is the posterior, and the range given holds 95% of it. "
    f"A night is the {hours(NIGHT_ENDS_MIN)} from midnight. Nights and days with under {ENOUGH_WEAR}% of their "
    "readings are not counted."
)

DOTS_KEY = "Out of ten: the solid dots are likely, and the ringed ones possible."


def typical_day(profile: Profile, notation: Notation) -> Answer:
    lowest = notation.number(profile.trough.mgdl)
    highest = notation.glucose(profile.peak.mgdl)
    gaps = "Some hours have no readings." if profile.has_gaps else ""
    if lowest == notation.number(profile.peak.mgdl):
        return Answer(f"Usually around {highest} at any hour", gaps)
    title = (
        f"Usually lowest around {notation.hour(profile.trough.minute // 60)} "
        f"and highest around {notation.hour(profile.peak.minute // 60)}"
    )
    return Answer(title, paragraph(f"The middle line (median) runs from {lowest} to {highest}.", gaps))


def cannot_compare(period: Period, why: str, notation: Notation) -> str:
    return paragraph(f"{notation.period(period)} cannot be shown beside it.", why)


def profile_heading(period: Period, profile: Profile, notation: Notation) -> str:
    return f"<b>{notation.period(period)}</b> · {count(profile.days, 'day')}"


def meals(result: Meals, notation: Notation) -> Answer:
    largest = result.largest
    meal = SLOT_NAMES[largest.meal].lower()
    rise = notation.glucose(largest.rise_mgdl)
    fall = notation.glucose(largest.fall_mgdl)
    peak = duration(largest.peak_min)
    later = hours(PEAK_WITHIN_MIN)
    if largest.mostly_rises:
        title = f"Glucose typically rises {rise} after {meal}"
        title_from_doses = f"Glucose typically rises {rise} after {meal}-time doses"
        text = f"The peak comes after {peak}."
    else:
        title = f"Glucose is typically {fall} lower {later} after {meal}"
        title_from_doses = f"Glucose is typically {fall} lower {later} after {meal}-time doses"
        text = f"It first rises {rise}, peaking after {peak}."
    if result.from_doses:
        return Answer(title_from_doses, paragraph(text, "No meals are recorded, so boluses stand in for them."))
    return Answer(title, text)


def meal_heading(response: MealResponse, from_doses: bool, notation: Notation) -> str:
    behind = count(response.count, "dose" if from_doses else "meal")
    rise = notation.unit.number(response.rise_mgdl, signed=True)
    return f"<b>{SLOT_NAMES[response.meal]}</b> · {behind}<br>{rise} after {duration(response.peak_min)}"


def rate(estimate: RateEstimate) -> Answer:
    tally = estimate.tally
    occasion = "night" if estimate.rate is Rate.NIGHT_LOW else "day"
    low, high = estimate.belief.out_of_ten
    if high <= 1:
        outlook = f"If nothing changes, expect it on no more than about 1 {occasion} in 10."
    elif low == 0:
        outlook = f"If nothing changes, it could still happen on up to {count(high, occasion)} in 10."
    elif low == high:
        outlook = f"If nothing changes, expect it on about {count(high, occasion)} in 10."
    else:
        outlook = f"If nothing changes, expect it on {low} to {count(high, occasion)} in 10."

    sentences = [outlook]
    if estimate.prior_tally:
        before = estimate.prior_tally
        sentences.append(f"That includes the period before, with {before.hits} of {count(before.tries, occasion)}.")
    if tally.uncounted_hits:
        sentences.append(
            f"A low was also seen on {count(tally.uncounted_hits, occasion)} with too few readings to count."
        )
    if estimate.low_only_by_fingerstick:
        missed = count(estimate.low_only_by_fingerstick, occasion)
        sentences.insert(0, f"That leaves out {missed} on which only a fingerstick was low.")
    return Answer(_RATE_TITLES[estimate.rate].format(hits=tally.hits, tries=tally.tries), paragraph(*sentences))


def rate_in_full(estimate: RateEstimate) -> str:
    low, high = estimate.belief.interval
    return f"The posterior peaks at {estimate.belief.mode:.0%}, and its 95% interval is {low:.0%} to {high:.0%}."


def profile_tip(profile: Profile, index: int, notation: Notation) -> str:
    def at(percentile: int) -> str:
        return notation.number(profile.percentile(percentile)[index])

    return (
        f"Median {at(50)} {notation.unit} at {notation.clock(profile.minute[index])}<br>"
        f"half: {at(25)}–{at(75)}<br>nine in ten: {at(5)}–{at(95)}"
    )
