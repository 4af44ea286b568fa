"""The chance at bedtime of a low before morning."""

from glucoscope.backtest.features.earlier_nights import NIGHT_MIN
from glucoscope.backtest.night_scores import FEWEST_OF_EACH, Contrast, NightScores, Trait
from glucoscope.backtest.nights import BEDTIME_MIN, COVERED_SHARE
from glucoscope.core.limits import LOW
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import Finding
from glucoscope.presentation.messages.review.notation import Notation, paragraph
from glucoscope.presentation.messages.words import count

METHOD = (
    "The chance comes from networks trained on many people, which see only what was known at bedtime, "
    "earlier nights included. "
    f"Nights that begin low, or have under {COVERED_SHARE:.0%} of their readings, are left out. "
    "AUC is how often a night with a low was given a higher chance than a night without: 0.5 is guessing. "
    "What sets nights apart is an association, and not a cause."
)
TRAIT_NAMES = {
    Trait.GLUCOSE: "Glucose at bedtime",
    Trait.CHANGE: "Change in the hour before",
    Trait.TIME_LOW: "Time low in the day before",
    Trait.INSULIN: "Bolus insulin on board",
    Trait.CARBS: "Carbs on board",
}

_APART = {
    Trait.GLUCOSE: "Nights with a low began at {with_low} on average, and the others at {without}.",
    Trait.CHANGE: "Glucose moved by {with_low} in the hour before nights with a low, and by {without} before others.",
    Trait.TIME_LOW: "Nights with a low followed a day with {with_low} low on average, and the others {without}.",
    Trait.INSULIN: "Nights with a low began with {with_low} of bolus insulin on board, and the others with {without}.",
    Trait.CARBS: "Nights with a low began with {with_low} of carbs on board, and the others with {without}.",
}


def nights_finding(scores: NightScores, notation: Notation) -> Finding:
    title = (
        f"{scores.lows} of {count(len(scores.nights), 'night')} went low on the sensor, "
        f"where the chances at bedtime foresaw {scores.expected:.1f}"
    )
    what = (
        f"The chance at {notation.clock(BEDTIME_MIN)} of a reading under {notation.glucose(LOW)} "
        f"by {notation.clock(BEDTIME_MIN + NIGHT_MIN)}."
    )
    if scores.auc is None:
        return Finding(title, paragraph(what, f"Telling nights apart takes {FEWEST_OF_EACH} of each kind."))
    auc = f"Its AUC is {scores.auc:.2f}, against {scores.own_rate_auc:.2f} from the share of earlier nights alone."
    return Finding(title, paragraph(what, auc, _set_apart(scores.contrasts[0], notation.unit)))


def trait_value(trait: Trait, value: float, unit: Unit) -> str:
    if trait is Trait.TIME_LOW:
        return f"{value:.0f} min"
    if trait is Trait.INSULIN:
        return f"{value:.1f} U"
    if trait is Trait.CARBS:
        return f"{value:.0f} g"
    return unit.format(value, signed=trait is Trait.CHANGE)


def _set_apart(clearest: Contrast, unit: Unit) -> str:
    if not clearest.is_clear:
        return "Nothing that was looked at clearly sets the nights with a low apart."
    with_low = trait_value(clearest.trait, clearest.with_low, unit)
    return _APART[clearest.trait].format(with_low=with_low, without=trait_value(clearest.trait, clearest.without, unit))
