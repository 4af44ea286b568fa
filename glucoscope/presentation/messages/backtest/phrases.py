"""What the sentences about a backtest share."""

from collections.abc import Sequence
from typing import NamedTuple

from glucoscope.backtest.reasons import Note, Remark
from glucoscope.backtest.results import Result
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.words import duration

ACTS_ON_ITSELF = (
    "A loop acts on its own forecast, which leaves out the doses that it goes on to give: "
    "a low or a high that it prevented is scored as its error."
)

_REMARKS = {
    Remark.ACTS_ON_ITSELF: ACTS_ON_ITSELF,
    Remark.EFFECTIVE_PARAMETERS: "It has {parameters:.1f} effective parameters.",
    Remark.PERSONAL_SHARE: "It is {share:.0%} personal, from {days:.1f} days of history.",
    Remark.NO_INSULIN: "The training part records no insulin, so that is left out.",
    Remark.NO_CARBS: "The training part records no carbs, so they are left out.",
}


class Finding(NamedTuple):
    title: str
    text: str


def ahead(horizon_min: int | None) -> str:
    return "at the next reading" if horizon_min is None else f"{duration(horizon_min)} ahead"


def remarks(notes: tuple[Note, ...]) -> str:
    return paragraph(*(_REMARKS[note.remark].format(**note.facts) for note in notes))


def cautions(results: Sequence[Result]) -> str:
    """What changes how the scores are to be read."""
    made = {note.remark for result in results for note in result.notes}
    return ACTS_ON_ITSELF if Remark.ACTS_ON_ITSELF in made else ""
