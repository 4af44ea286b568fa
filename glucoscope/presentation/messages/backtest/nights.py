"""The chance at bedtime of a low before morning."""

from collections.abc import Callable

from glucoscope.backtest.features.earlier_nights import NIGHT_MIN
from glucoscope.backtest.night_scores import FEWEST_OF_EACH, Contrast, NightScores, Trait
from glucoscope.backtest.nights import BEDTIME_MIN, COVERED_SHARE
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import LOW
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.amounts import carbs, insulin
from glucoscope.presentation.messages.backtest.phrases import Finding
from glucoscope.presentation.messages.review.notation import Notation, paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext

TRAIT_NAMES = {
    Trait.GLUCOSE: N_("Glucose at bedtime"),
    Trait.CHANGE: N_("Change in the hour before"),
    Trait.TIME_LOW: N_("Time low in the day before"),
    Trait.INSULIN: N_("Bolus insulin on board"),
    Trait.CARBS: N_("Carbs on board"),
}

_AMOUNTS: dict[Trait, Callable[[float], str]] = {
    Trait.TIME_LOW: lambda minutes: _("{minutes} min", minutes=format_number(minutes, ".0f")),
    Trait.INSULIN: lambda units: insulin(units, ".1f"),
    Trait.CARBS: lambda grams: carbs(grams, 0),
}
_APART = {
    Trait.GLUCOSE: N_("Nights with a low began at {low} on average, and the others at {other}."),
    Trait.CHANGE: N_("Glucose moved by {low} in the hour before nights with a low, and by {other} before others."),
    Trait.TIME_LOW: N_("Nights with a low followed a day with {low} low on average, and the others {other}."),
    Trait.INSULIN: N_("Nights with a low began with {low} of bolus insulin on board, and the others with {other}."),
    Trait.CARBS: N_("Nights with a low began with {low} of carbs on board, and the others with {other}."),
}


def method() -> str:
    return _(
        "The chance comes from networks trained on many people, which see only what was known at bedtime, "
        "earlier nights included. Nights that begin low, or have under {share:.0%} of their readings, are left out. "
        "AUC is how often a night with a low was given a higher chance than a night without: 0.5 is guessing. "
        "What sets nights apart is an association, and not a cause.",
        share=COVERED_SHARE,
    )


def nights_finding(scores: NightScores, notation: Notation) -> Finding:
    title = ngettext(
        "{lows} of {n} night went low on the sensor; the forecast expected about {expected:.0f}",
        "{lows} of {n} nights went low on the sensor; the forecast expected about {expected:.0f}",
        len(scores.nights),
        lows=scores.lows,
        expected=scores.expected,
    )
    what = _(
        "The chance at {bedtime} of a reading under {low} by {morning}.",
        bedtime=notation.clock(BEDTIME_MIN),
        low=notation.glucose(LOW),
        morning=notation.clock(BEDTIME_MIN + NIGHT_MIN),
    )
    if scores.auc is None:
        too_few = _("Telling nights apart takes {fewest} of each kind.", fewest=FEWEST_OF_EACH)
        return Finding(title, paragraph(what, too_few))
    auc = _(
        "Its AUC is {auc:.2f}, against {baseline:.2f} from the share of earlier nights alone.",
        auc=scores.auc,
        baseline=scores.own_rate_auc,
    )
    return Finding(title, paragraph(what, auc, _set_apart(scores.contrasts[0], notation.unit)))


def means(contrast: Contrast, unit: Unit) -> list[str]:
    """On the nights with a low, and on the others."""
    values = (contrast.with_low, contrast.without)
    if contrast.trait in _AMOUNTS:
        return [_AMOUNTS[contrast.trait](value) for value in values]
    return [unit.format(value, signed=contrast.trait is Trait.CHANGE) for value in values]


def _set_apart(clearest: Contrast, unit: Unit) -> str:
    if not clearest.is_clear:
        return _("Nothing that was looked at clearly sets the nights with a low apart.")
    low, other = means(clearest, unit)
    return _(_APART[clearest.trait], low=low, other=other)
