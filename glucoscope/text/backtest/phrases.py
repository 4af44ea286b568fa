"""What the sentences about a backtest share."""

from typing import NamedTuple

from glucoscope.backtest import Note, Remark
from glucoscope.text.backtest.unavailable import INSTALL_OPENMP
from glucoscope.text.words import duration

_REMARKS = {
    Remark.EFFECTIVE_PARAMETERS: "It has {parameters:.1f} effective parameters.",
    Remark.PERSONAL_SHARE: "It is {share:.0%} personal, from {days:.1f} days of history.",
    Remark.WITHOUT_TREES: f"It ran without its trees, because XGBoost cannot load here. {INSTALL_OPENMP}",
    Remark.NO_INSULIN: "The training part records no insulin, so that is left out.",
    Remark.NO_CARBS: "The training part records no carbs, so they are left out.",
}


class Finding(NamedTuple):
    title: str
    text: str


def ahead(horizon_min: int | None) -> str:
    return "at the next reading" if horizon_min is None else f"{duration(horizon_min)} ahead"


def remarks(notes: tuple[Note, ...]) -> str:
    return sentences(*(_REMARKS[note.remark].format(**note.facts) for note in notes))


def sentences(*whole: str) -> str:
    return " ".join(sentence for sentence in whole if sentence)
