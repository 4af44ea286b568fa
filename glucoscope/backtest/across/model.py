"""A model that can learn from many people at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol, runtime_checkable

from glucoscope.backtest.model import Fitted, Model
from glucoscope.backtest.task import Training

FitAcross = Callable[[Sequence[Training]], Fitted]

TUNED_SUFFIX = "+tuned"


class Stage(StrEnum):
    """What a model knew of the person whom it is scored on."""

    UNSEEN = "unseen"  # nothing in it was fitted to them
    TUNED = "tuned"  # trained on others, and then on their training part
    PERSONAL = "personal"  # fitted to their training part alone
    OUTSIDE = "outside"  # made elsewhere, so nobody here knows


@runtime_checkable
class Tunable(Protocol):
    """What `fit_across` gives may have this too. It is called on a copy."""

    def tuned(self, training: Training, /) -> Fitted: ...


@dataclass(frozen=True)
class AcrossModel(Model):
    """`fit_across` gets one Training for each of the other people: their whole record, at every horizon."""

    fit_across: FitAcross = field(kw_only=True)


def thinned_together(trainings: Sequence[Training], most: int) -> list[Training]:
    """Each person gets the same share, so that long records do not drown the others."""
    return [training.thinned(max(1, most // len(trainings))) for training in trainings]
