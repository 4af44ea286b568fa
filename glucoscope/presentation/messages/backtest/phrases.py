"""What the sentences about a backtest share."""

from collections.abc import Sequence
from typing import NamedTuple

from glucoscope.backtest.reasons import FitNote, Remark
from glucoscope.backtest.results import Result
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.presentation.messages.words import duration

_REMARKS = {
    Remark.ACTS_ON_ITSELF: N_(
        "An automated insulin system (loop) changes its doses because of its own forecast. "
        "The forecast leaves out those later doses. So a low or a high that it prevented counts here as its error."
    ),
    Remark.EFFECTIVE_PARAMETERS: N_("It has {parameters:.1f} effective parameters."),
    Remark.PERSONAL_SHARE: N_("It is {share:.0%} personal, from {days:.1f} days of history."),
    Remark.NO_INSULIN: N_("No insulin is recorded in the days that it learned from, so it leaves insulin out."),
    Remark.NO_CARBS: N_("No carbs are recorded in the days that it learned from, so it leaves carbs out."),
}


class Finding(NamedTuple):
    title: str
    text: str


def at_horizon(horizon_min: int | None, ahead: str, at_next_reading: str, /, **values: object) -> str:
    """One of two messages marked with `N_`. The first, for a sensor, also gets the `horizon`."""
    if horizon_min is None:
        return _(at_next_reading, **values)
    return _(ahead, horizon=duration(horizon_min), **values)


def model_and_horizon(result: Result, horizon_min: int | None) -> str:
    return at_horizon(
        horizon_min,
        N_("{model}, {horizon} ahead."),
        N_("{model}, at the next reading."),
        model=translated(result.label),
    )


def remarks(notes: tuple[FitNote, ...]) -> str:
    return paragraph(*(_(_REMARKS[note.remark], **note.facts) for note in notes))


def cautions(results: Sequence[Result]) -> str:
    """What changes how the scores are to be read."""
    made = {note.remark for result in results for note in result.notes}
    return _(_REMARKS[Remark.ACTS_ON_ITSELF]) if Remark.ACTS_ON_ITSELF in made else ""


def too_good_warning(results: Sequence[Result]) -> str:
    return too_good_to_be_true([result.name for result in results if result.too_good])


def too_good_to_be_true(names: Sequence[str]) -> str:
    if not names:
        return ""
    return _(
        "Too good to be true: {names}. No honest forecast that we have measured has errors this small. "
        "Check that each forecast was made at its origin, and that the model never saw the later readings.",
        names=names,
    )


def true_minus(number: str) -> str:
    return number.replace("-", "−")
