"""Sentences on meals and exercise entered by hand, and on rises with no meal noted."""

from typing import Any

from glucoscope.core.hand_entries import HandEntry
from glucoscope.presentation.messages.amounts import carbs
from glucoscope.presentation.messages.review.notation import Notation, paragraph
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.presentation.messages.words import duration
from glucoscope.review.meals.unlogged import NOTED_BEFORE_MIN, USUAL_RULE


def entry_line(entry: HandEntry) -> str:
    size = ""
    if entry.amount:
        size = carbs(entry.amount) if entry.is_food else duration(entry.amount)
    return " · ".join(filter(None, (_("Meal") if entry.is_food else _("Exercise"), size, entry.words)))


def saved(entry: HandEntry, twin: HandEntry | None, notation: Notation) -> str:
    if twin is None or not (entry.amount and twin.amount):
        return _("The meal is saved.") if entry.is_food else _("The exercise is saved.")
    return paragraph(_("Saved."), counts_once(twin, notation))


def counts_once(twin: HandEntry, notation: Notation) -> str:
    facts = {"time": notation.time(twin.time), "entry": entry_line(twin._replace(words=""))}
    if twin.amount:
        return _(
            "Your files have this too, at {time} ({entry}). It counts once, with the amount from the file.", **facts
        )
    return _("Your files have this too, at {time} ({entry}). It counts once.", **facts)


def rises_title(count: int) -> str:
    if not count:
        return _("No fast rise was found without a meal")
    return ngettext("{n} rise has no meal noted", "{n} rises have no meal noted", count)


def rises_lead() -> str:
    return _(
        "If you ate something, add it as a meal. Glucose can also rise without food, for example in the early "
        "morning or with stress. You can skip those rises."
    )


def rise_line(rise: Any, notation: Notation) -> str:
    return _(
        "From {start} to {peak} in {length}",
        start=notation.number(rise.from_mgdl),
        peak=notation.glucose(rise.peak_mgdl),
        length=duration(rise.peak_min - rise.elapsed_min),
    )


def rises_method() -> str:
    return paragraph(
        _(
            "A rise counts if glucose goes up by at least {rise:.0%} of your median (middle) glucose. It must also "
            "be fast: at least {slope:.0%} of that median an hour. At night it must go up further.",
            rise=USUAL_RULE.least_rise,
            slope=USUAL_RULE.least_slope,
        ),
        _(
            "It is listed if no food is noted from {minutes} minutes before it until its highest point.",
            minutes=NOTED_BEFORE_MIN,
        ),
        _("Many meals make no such rise, and many rises do not come from a meal."),
    )
