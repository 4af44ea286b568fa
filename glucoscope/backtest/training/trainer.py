"""Making a population model from people's records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from glucoscope.backtest.estimators import model_file
from glucoscope.backtest.estimators.network import Weights
from glucoscope.backtest.estimators.population import Encoding, NightNetworks, Population
from glucoscope.backtest.fingerprints import fingerprints_to_keep
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.training.examples import ExampleSet
from glucoscope.backtest.training.forecasts import forecast_examples
from glucoscope.backtest.training.nights import night_examples
from glucoscope.backtest.training.training_parts import FEWEST_READINGS, TrainingPart
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Person
from glucoscope.review.quality.trace_checks import Fault, find_faults


@dataclass(frozen=True)
class Trainer:
    parts: list[TrainingPart]
    left_out: list[tuple[Person, Fault]]

    @classmethod
    def of(
        cls,
        whole: Sequence[Person],
        without_last_third: Sequence[Person] = (),
        without_last_days: Sequence[Person] = (),
    ) -> Self:
        """The last group loses both its last third and its last days."""
        groups = (
            (whole, TrainingPart.whole),
            (without_last_third, TrainingPart.before_test),
            (without_last_days, TrainingPart.before_last_days),
        )
        parts = []
        left_out = []
        for people, part_of in groups:
            for person in people:
                part = part_of(person.record)
                if faults := find_faults(person.record.sensor):
                    left_out.append((person, faults[0]))
                elif part.count >= FEWEST_READINGS:
                    parts.append(part)
        return cls(parts, left_out)

    @property
    def readings(self) -> int:
        return sum(part.count for part in self.parts)

    def trainings(self, quick: bool = False) -> list[Callable[[], Weights]]:
        """One for each network. They may run side by side; `save` takes their answers in this order."""
        return [
            partial(example_set.train_member, seed, quick)
            for example_set in self._example_sets
            for seed in range(example_set.design.members)
        ]

    def save(self, networks: list[Weights], path: Path) -> None:
        forecasts, *nights = self._example_sets
        members = forecasts.design.members
        population = Population(networks[:members], Encoding(forecasts.feature_names, paced=True))
        night_networks = NightNetworks(networks[members:], nights[0].feature_names) if nights else None
        # Of whole records, so that someone is recognised from the part that was held out too.
        fingerprints = fingerprints_to_keep(part.record.sensor for part in self.parts)
        model_file.save(path, population, night_networks, fingerprints)

    @cached_property
    def _example_sets(self) -> list[ExampleSet]:
        if not self.parts:
            raise Unavailable(Reason.NOBODY_TO_TRAIN_ON, needed=FEWEST_READINGS)
        example_sets = (forecast_examples(self.parts), night_examples(self.parts))
        return [example_set for example_set in example_sets if example_set]
