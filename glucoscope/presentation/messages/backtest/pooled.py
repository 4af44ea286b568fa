"""Models across people."""

import math
from collections.abc import Mapping
from typing import Any

from glucoscope.backtest.across.model import Stage
from glucoscope.cohort.folds import USUAL_FOLDS
from glucoscope.presentation.messages.backtest.phrases import Finding, at_horizon
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext

_STAGES = {
    Stage.UNSEEN: N_("Never saw this person"),
    Stage.TUNED: N_("Then tuned on their first days"),
    Stage.PERSONAL: N_("Fitted to their first days alone"),
    Stage.OUTSIDE: N_("Made elsewhere"),
}


def stage_name(stage: Stage) -> str:
    return _(_STAGES[stage])


def method() -> str:
    split = _("Each person's models learn from the first two thirds of their readings, and are scored on the rest.")
    return paragraph(split, _scoring())


def method_across() -> str:
    split = _(
        "People are split into up to {folds} groups (folds), the same way each time, or are left out one at a time, "
        "or by a column of the roster. Models learn from the other people, "
        "and are scored on the last third of each person's readings. Tuning uses the first two thirds. "
        "Models are ranked by how they do against each other for the same person.",
        folds=USUAL_FOLDS,
    )
    return paragraph(split, _scoring())


def what_each_does_across() -> str:
    return _(
        "The two tree models are trained on the other people. The default model keeps the training that it came with. "
        "“Default, trained again” starts from nothing, which takes minutes for each fold. "
        "The other models have nothing to learn, or can only be fitted to one person."
    )


def _scoring() -> str:
    return _(
        "The ratio is a model's RMSE divided by that of “stays the same”, so lower is better and 1 is no gain. "
        "Each person counts once, and the 95% interval comes from resampling people. "
        "“Times best” counts the people for whom no model in its table did better. "
        "A low is warned of if the model's 80% band reached into the low range within the horizon before it began."
    )


def not_started(people: int, leaves_people_out: bool) -> Finding:
    title = ngettext("Which forecast works for {n} person?", "Which forecast works across these {n} people?", people)
    if leaves_people_out:
        return Finding(title, _("Each model is tested on people whom it was not trained on. That can take minutes."))
    return Finding(
        title,
        _("Each chosen model is fitted to each person. That takes some seconds a person, and the results are kept."),
    )


def trained_on_note(trained_on: int, unknown: int, leaves_people_out: bool) -> str:
    if not (trained_on or unknown):
        return _("The default model was trained on none of these people.")
    if leaves_people_out:
        known = _(
            "The default model was trained on {people:,} of these people, so for them it has only a tuned score. "
            "“Default, trained again” leaves them out.",
            people=trained_on,
        )
    else:
        known = _(
            "The default model was trained on {people:,} of these people, "
            "so it may do better here than for someone new.",
            people=trained_on,
        )
    unsure = _(
        "For {people:,} of these people it is unknown whether the default model was trained on them.", people=unknown
    )
    return paragraph(known if trained_on else "", unsure if unknown else "")


def with_too_good_mark(model: str, people: int) -> str:
    if not people:
        return model
    return ngettext(
        "{model} (too good to be true for {n} person)",
        "{model} (too good to be true for {n} people)",
        people,
        model=model,
    )


def too_good_in_pair(people: int) -> str:
    return ngettext(
        "For {n} person, a score of one of these models is too good to be true.",
        "For {n} people, a score of one of these models is too good to be true.",
        people,
    )


def difference_method() -> str:
    return _(
        "For each person who has scores from both, one model's ratio is subtracted from the other's. "
        "The 95% interval of the mean comes from resampling people. "
        "Among many pairs, about one in twenty looks different by chance."
    )


def difference_finding(paired: Mapping[str, Any], model: str, other: str) -> Finding:
    """`paired` is a row of the table of differences."""
    if paired["high95"] < 0 or paired["low95"] > 0:
        better, worse = (model, other) if paired["difference"] < 0 else (other, model)
        title = _("“{better}” has less error than “{worse}”", better=better, worse=worse)
    else:
        title = _("No clear difference between “{model}” and “{other}”", model=model, other=other)
    if math.isnan(paired["low95"]):
        size = _("The difference in ratio is {difference:+.3f}, from too few people for an interval.", **paired)
    else:
        size = _(
            "The difference in ratio is {difference:+.3f}, and resampling people gives {low95:+.3f} to {high95:+.3f}.",
            **paired,
        )
    count = ngettext(
        "“{model}” does better for {better:,} of {n} person.",
        "“{model}” does better for {better:,} of {n} people.",
        paired["people"],
        model=model,
        better=paired["better"],
    )
    return Finding(title, paragraph(count, size))


def pooled_finding(best: Mapping[str, Any], model: str, horizon_min: int | None, unscored: int) -> Finding:
    """`best` is the first row of the pooled table."""
    gain = 100 * (1 - best["ratio"])
    if gain <= 0:
        ahead = N_("No model is better than “stays the same” {horizon} ahead, on average")
        at_next = N_("No model is better than “stays the same” at the next reading, on average")
    else:
        ahead = N_("{model} is best {horizon} ahead, with {gain:.0f}% less error than “stays the same”")
        at_next = N_("{model} is best at the next reading, with {gain:.0f}% less error than “stays the same”")
    if best.get("stage") == Stage.UNSEEN:
        people = ngettext(
            "Scored on {n} person whom it never saw.", "Scored on {n} people whom it never saw.", best["people"]
        )
    else:
        people = ngettext("Scored on {n} person.", "Scored on {n} people.", best["people"])
    if math.isnan(best["low95"]):
        chance = _("That is too few to tell whether it holds for others.")
    else:
        chance = _("Its ratio is {ratio:.3f}, and resampling people gives {low95:.3f} to {high95:.3f}.", **best)
    left_out = _("People with no scores at this horizon: {people:,}.", people=unscored) if unscored else ""
    title = at_horizon(horizon_min, ahead, at_next, model=model, gain=gain)
    if best.get("stage") == Stage.UNSEEN:  # a tuned model in another table may do better
        title = _("{stage}: {finding}", stage=stage_name(Stage.UNSEEN), finding=title)
    return Finding(title, paragraph(people, chance, left_out))


def map_finding(model: str, worse: int, people: int, has_links: bool) -> Finding:
    title = ngettext(
        "{model} is worse than “stays the same” for {worse:,} of {n} person",
        "{model} is worse than “stays the same” for {worse:,} of {n} people",
        people,
        model=model,
        worse=worse,
    )
    meaning = _("Each cell is an error ratio: under 1 is better than “stays the same”.")
    return Finding(title, paragraph(meaning, _("Choose one to open that person's forecasts.") if has_links else ""))
