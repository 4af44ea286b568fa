"""Leaving people out, and whom the default was trained on."""

from enum import Enum

from glucoscope.cohort.folds import BadFolds
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.storage.backtest_manifest import CannotReproduce

SENTENCES: dict[Enum, str] = {
    BadFolds.ONE_PERSON: N_("Leaving people out needs at least two different people."),
    BadFolds.TOO_MANY: N_("{folds} folds need {folds} different people, and there are {people}."),
    BadFolds.NOT_GIVEN: N_("The table gives no fold for {person}."),
    BadFolds.ONLY_ONE: N_("The table puts everyone in one fold, so nobody is left to train on."),
    BadFolds.SAME_PERSON_APART: N_(
        "{person} and {other} have the same name or the same readings, so they must be in the same fold."
    ),
    CannotReproduce.OTHER_WEIGHTS: N_(
        "The default had other weights then. Set GLUCOSCOPE_MODEL to the file whose SHA-256 is {sha256}."
    ),
    CannotReproduce.OTHER_FOLDS: N_("The manifest's folds are not the ones that its seed gives."),
    CannotReproduce.MISSING_MODEL: N_(
        "The model “{name}” is not one of ours. Give it with --model {name}=PATH, or its table with --outside."
    ),
}


def same_person(person: str, other: str) -> str:
    return _(
        "{person} and {other} have the same name or the same readings. They are left out together, and count once.",
        person=person,
        other=other,
    )


def default_left_out(people: int) -> str:
    return ngettext(
        "The default was trained on {n} of these people, so it has no score as a model that never saw that person. "
        "The model default-retrained is trained again without them.",
        "The default was trained on {n} of these people, so it has no score as a model that never saw them. "
        "The model default-retrained is trained again without them.",
        people,
    )


def trained_on_line(trained_on_person: bool | None) -> str:
    """Beside a verdict on one person."""
    if trained_on_person is None:
        return _("It is unknown whether the default model was trained on this person.")
    if trained_on_person:
        return _("The default model was trained on this person, so it may do better here than for someone new.")
    return _("The default model was not trained on this person.")
