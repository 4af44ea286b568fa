"""The chance at bedtime of a low before morning."""

from collections.abc import Callable

from glucoscope.backtest.features.earlier_nights import NIGHT_MIN
from glucoscope.backtest.night_scores import FEWEST_OF_EACH, Contrast, NightScores, Trait
from glucoscope.backtest.nights import BEDTIME_MIN, COVERED_SHARE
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
    Trait.INSULIN: N_("Bolus insulin still active"),
    Trait.CARBS: N_("Carbs not yet absorbed"),
}

_AMOUNTS: dict[Trait, Callable[[float], str]] = {
    Trait.TIME_LOW: lambda minutes: _("{minutes} min", minutes=round(minutes)),
    Trait.INSULIN: lambda units: insulin(units, ".1f"),
    Trait.CARBS: lambda grams: carbs(grams, 0),
}
_APART = {
    Trait.GLUCOSE: N_("Nights with a low began at {low} on average, and the others at {other}."),
    Trait.CHANGE: N_("Glucose moved by {low} in the hour before nights with a low, and by {other} before others."),
    Trait.TIME_LOW: N_(
        "On average, glucose was low for {low} on the day before a night with a low, and for {other} before others."
    ),
    Trait.INSULIN: N_("Nights with a low began with {low} of bolus insulin still active, and the others with {other}."),
    Trait.CARBS: N_("Nights with a low began with {low} of carbs not yet absorbed, and the others with {other}."),
}


def method() -> str:
    return _(
        "The chance comes from networks trained on many people, which see only what was known at bedtime, "
        "earlier nights included. Nights that begin low, or have under {share:.0%} of their readings, are left out. "
        "AUC is how often a night with a low was given a higher chance than a night without: 0.5 is guessing. "
        "A difference between the nights goes with the lows. It does not show what caused them.",
        share=COVERED_SHARE,
    )


def nights_finding(scores: NightScores, notation: Notation) -> Finding:
    title = ngettext(
        "{lows} of {n} night had a low on the sensor. The forecast expected about {expected:.0f}",
        "{lows} of {n} nights had a low on the sensor. The forecast expected about {expected:.0f}",
        len(scores.nights),
        lows=scores.lows,
        expected=scores.expected,
    )
    what = _(
        "Each point is the chance, forecast at {bedtime}, of a reading under {low} before {morning}.",
        bedtime=notation.clock(BEDTIME_MIN),
        low=notation.glucose(LOW),
        morning=notation.clock(BEDTIME_MIN + NIGHT_MIN),
    )
    if scores.auc is None:
        return Finding(title, what)
    return Finding(title, paragraph(what, _set_apart(scores.contrasts[0], notation.unit)))


def how_well_told_apart(scores: NightScores) -> str:
    if scores.auc is None:
        return _("To compare nights, we need {fewest} with a low and {fewest} without.", fewest=FEWEST_OF_EACH)
    return _(
        "The forecast's AUC is {auc:.2f}: 1 is perfect, and 0.5 is guessing. "
        "Using only the share of earlier nights with a low gives {baseline:.2f}.",
        auc=scores.auc,
        baseline=scores.own_rate_auc,
    )


def means(contrast: Contrast, unit: Unit) -> list[str]:
    """On the nights with a low, and on the others."""
    values = (contrast.with_low, contrast.without)
    if contrast.trait in _AMOUNTS:
        return [_AMOUNTS[contrast.trait](value) for value in values]
    return [unit.format(value, signed=contrast.trait is Trait.CHANGE) for value in values]


def _set_apart(clearest: Contrast, unit: Unit) -> str:
    if not clearest.is_clear:
        return _("We found no clear difference between the nights with a low and the others.")
    low, other = means(clearest, unit)
    return _(_APART[clearest.trait], low=low, other=other)
