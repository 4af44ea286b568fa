"""Examples from many people, and how networks are trained on them. The settings were chosen by leaving people out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from glucoscope.backtest.estimators import network
from glucoscope.backtest.estimators.network import Examples, Schedule, Weights
from glucoscope.core.arrays import Array

_QUICKER = 10
# Inputs that describe the present trace are never dropped. The others invite learning people by heart.
_ALWAYS_KEPT = ("level", "log_level", "step", "change", "bend", "slope", "smooth_slope", "pace")


@dataclass(frozen=True)
class Design:
    members: int
    hidden: tuple[int, ...]
    schedule: Schedule
    input_dropout: float


@dataclass(frozen=True)
class ExampleSet:
    design: Design
    feature_names: tuple[str, ...]
    examples: Examples
    odds: Array  # with which to draw each example

    @classmethod
    def of(cls, design: Design, feature_names: tuple[str, ...], weighted: Sequence[tuple[Examples, float]]) -> Self:
        """Each part comes with how much it counts as a whole."""
        odds = np.concatenate([np.full(len(part.features), weight / len(part.features)) for part, weight in weighted])
        return cls(design, feature_names, Examples.joined([part for part, _ in weighted]), odds / odds.sum())

    def train_member(self, seed: int, quick: bool = False) -> Weights:
        rng = np.random.default_rng(seed)
        start = network.random_weights(len(self.feature_names), self.design.hidden, rng)
        # An input that no example has would keep its random weights, and mislead for whoever does have it.
        start[0][~self.examples.features.any(axis=0)] = 0
        schedule = self.design.schedule
        if quick:
            schedule = replace(schedule, steps=schedule.steps // _QUICKER)
        always_kept = [name.startswith(_ALWAYS_KEPT) for name in self.feature_names]
        input_dropout = np.where(always_kept, 0, self.design.input_dropout)
        return network.train(start, self.examples, schedule, rng, self.odds, input_dropout)


def compact(examples: Examples) -> Examples:
    """So that millions fit in memory."""
    return replace(examples, features=examples.features.astype(np.float16))
