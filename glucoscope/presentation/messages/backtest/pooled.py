"""Models across people."""

import math
from collections.abc import Mapping
from typing import Any

from glucoscope.presentation.messages.backtest.phrases import Finding, at_horizon
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext


def method() -> str:
    return _(
        "Each person's models learn from the first two thirds of their readings, and are scored on the rest. "
        "The ratio is a model's RMSE over that of “stays the same”, so lower is better and 1 is no gain. "
        "Each person counts once, and the 95% interval comes from resampling people. "
        "A model wins a person if no other here does better. "
        "A low is warned of if the model's 80% band reached into the low range within the horizon before it began."
    )


def not_started(people: int) -> Finding:
    return Finding(
        ngettext("Which forecast works for {n} person?", "Which forecast works across these {n} people?", people),
        _("Each chosen model is fitted to each person. That takes some seconds a person, and the results are kept."),
    )


def pooled_finding(best: Mapping[str, Any], model: str, horizon_min: int | None, unscored: int) -> Finding:
    """`best` is the first row of the pooled table."""
    gain = 100 * (1 - best["ratio"])
    if gain <= 0:
        ahead = N_("No model beats “stays the same” {horizon} ahead, on average")
        at_next = N_("No model beats “stays the same” at the next reading, on average")
    else:
        ahead = N_("{model} is best {horizon} ahead, with {gain:.0f}% less error than “stays the same”")
        at_next = N_("{model} is best at the next reading, with {gain:.0f}% less error than “stays the same”")
    people = ngettext("Scored on {n} person.", "Scored on {n} people.", best["people"])
    if math.isnan(best["low95"]):
        chance = _("That is too few to tell whether it holds for others.")
    else:
        chance = _("Its ratio is {ratio:.3f}, and resampling people gives {low95:.3f} to {high95:.3f}.", **best)
    left_out = _("People with no scores at this horizon: {people:,}.", people=unscored) if unscored else ""
    return Finding(at_horizon(horizon_min, ahead, at_next, model=model, gain=gain), paragraph(people, chance, left_out))


def map_finding(model: str, worse: int, people: int) -> Finding:
    title = ngettext(
        "{model} loses to “stays the same” for {worse:,} of {n} person",
        "{model} loses to “stays the same” for {worse:,} of {n} people",
        people,
        model=model,
        worse=worse,
    )
    meaning = _("Each cell is an error ratio: under 1 is better than “stays the same”.")
    return Finding(title, paragraph(meaning, _("Choose one to open that person's forecasts.")))
