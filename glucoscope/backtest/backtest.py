"""Any models on the same moments of one person's record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from glucoscope.backtest.calibration.bands import FEWEST_FINGERSTICKS, FEWEST_HOURS
from glucoscope.backtest.calibration.situations import Situation
from glucoscope.backtest.choosing import ModelChoice, resolve_models
from glucoscope.backtest.day_ahead import Components, DayAhead
from glucoscope.backtest.estimators.model_file import model_file_version
from glucoscope.backtest.estimators.rhythm import Rhythm
from glucoscope.backtest.model import Model
from glucoscope.backtest.night_scores import NightScores
from glucoscope.backtest.nights import Nights
from glucoscope.backtest.outside import recorded_models
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import DEFAULT, PROPHET, REGISTRY, is_ours
from glucoscope.backtest.replay import Moment, PointForecast
from glucoscope.backtest.results import Failure, Result
from glucoscope.backtest.running import ModelJob, in_running_order, job_for
from glucoscope.backtest.scoring import slices
from glucoscope.backtest.scoring.agreement import Distributions, GridZones
from glucoscope.backtest.scoring.grids import GRIDS
from glucoscope.backtest.scoring.low_warnings import LowRisk, Warnings
from glucoscope.backtest.scoring.moments import Moments
from glucoscope.backtest.scoring.scores import BandScore, Score, leaderboard, score_of
from glucoscope.backtest.scoring.slices import Miss, SliceBy, SlicedErrors
from glucoscope.backtest.split import SensorSplit, Split, split_of
from glucoscope.backtest.tables import night_table, prediction_table, score_table
from glucoscope.backtest.trained_on import trained_on_person
from glucoscope.backtest.verdict import Verdict, verdict
from glucoscope.core.arrays import Array
from glucoscope.core.cache import Cache
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import LOW
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.core.readings import FingerstickLog
from glucoscope.jobs.caching import cached_in_memory, cached_on_disk
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.quality.trace_checks import Fault, find_faults, refuse_to_score

USUAL_HORIZON_MIN = 30

_FEWEST_TO_JUDGE_ALONE = 500  # readings; in fewer, a calm stretch of a real trace can look interpolated


@dataclass(frozen=True)
class Backtest:
    """Models learn from the record's training part. The period and the part of the day only choose what is scored.

    With no `models`, all of ours that suit the readings are run. A horizon stands for the nearest that the sensor has.
    """

    person: Person
    models: Sequence[ModelChoice] | None = None
    test_from: pd.Timestamp | None = None
    period: Period | None = None
    part: DayPart = WHOLE_DAY
    outside: Sequence[Model] | None = None  # those that join ours; by default, all whose forecasts the record holds

    def __post_init__(self) -> None:
        object.__setattr__(self, "models", resolve_models(self.models or ()))

    @property
    def cache(self) -> Cache:
        return self.person.cache

    @cached_property
    def digest(self) -> str:
        """All that an answer depends on. The jobs' keys stand for the record, the test part and the models."""
        return ascii(([job.key for job in self._jobs.values()], self.period, self.part))

    @cached_property
    def split(self) -> Split:
        """Of the sensor's trace, unless the period has only fingersticks."""
        record = self.person.record
        readings = record.glucose_in(self.period) if self.period else record.glucose
        kind = Kind.METER if isinstance(readings, FingerstickLog) else Kind.SENSOR
        return _split(self.person, kind, self.test_from)

    @cached_property
    def compared_models(self) -> tuple[Model, ...]:
        if self.models:
            return resolve_models(self.models)
        outside = recorded_in(self.person) if self.outside is None else self.outside
        return resolve_models(
            [model for model in (*REGISTRY, *outside) if isinstance(self.split.readings, model.suits)]
        )

    # Running

    def jobs(self) -> list[ModelJob]:
        """One for each of our models. A caller's own may not pickle, so it runs in their process when it is needed."""
        return [self._jobs[model.name] for model in in_running_order(self.compared_models) if is_ours(model)]

    def waiting(self) -> list[Model]:
        """The models whose jobs have no answer yet."""
        return [model for model in self.compared_models if is_ours(model) and self._jobs[model.name].finished() is None]

    def ready(self) -> Self:
        """The same with only the models that have run, so that no answer from it has to wait."""
        waiting = self.waiting()
        ready = [model for model in self.compared_models if model not in waiting]
        if not ready:
            raise Unavailable(Reason.NONE_READY)
        return replace(self, models=ready)

    @cached_property
    def runs(self) -> list[Result | Failure]:
        """One for each model, after running what is not ready."""
        return [job.run() for job in self._jobs.values()]

    @property
    def results(self) -> list[Result]:
        results = [run for run in self.runs if isinstance(run, Result)]
        if not results:
            raise Unavailable(Reason.NONE_WORKED)
        return results

    def failures(self) -> dict[str, Unavailable]:
        return {run.name: run.error for run in self.runs if isinstance(run, Failure)}

    def result(self, name: str) -> Result:
        if name not in self._jobs:
            raise Unavailable(Reason.NOT_RUN, name=name)
        run = self._jobs[name].run()
        if isinstance(run, Failure):
            raise Unavailable(run.error.reason, **run.error.facts)
        return run

    # Tables

    def scores(self) -> pd.DataFrame:
        """A row for each model at each horizon that has moments enough, the best first."""
        table = score_table(self.person.name, self.leaderboards())
        return table.assign(trained_on_person=pd.array(list(map(self.trained_on_person, table.model)), "boolean"))

    def trained_on_person(self, name: str) -> bool | None:
        """Whether that model came with weights whose training held this person. None is unknown."""
        model = next(model for model in self.compared_models if model.name == name)
        return trained_on_person(model, self.person, self.split)

    def predictions(self) -> pd.DataFrame:
        """Every forecast, whether or not its outcome is known."""
        tables = [prediction_table(self.person.name, self.split, result, self._chosen) for result in self.results]
        return pd.concat(tables, ignore_index=True)

    @property
    def origin_count(self) -> int:
        return int(self._chosen.sum())

    # Scores. Every one goes through `require_measured`.

    def require_measured(self) -> None:
        """A filled-in value reveals the next reading, so neither the trace nor what is scored of it may have many."""
        if isinstance(self.split, SensorSplit):
            refuse_to_score(_faults(self.person, self.split, self.period))

    def moments(self, horizon_min: int) -> Moments:
        self.require_measured()
        return Moments.shared_by(self.results, self.split, self._column(horizon_min), self._chosen)

    @cached_in_memory
    def leaderboard(self, horizon_min: int = USUAL_HORIZON_MIN) -> list[Score]:
        return leaderboard(self.moments(horizon_min))

    @cached_in_memory
    def leaderboards(self) -> dict[int | None, list[Score]]:
        return {moments.horizon_min: leaderboard(moments) for moments in self._moments_by_horizon()}

    @cached_in_memory
    def score(self, name: str, horizon_min: int = USUAL_HORIZON_MIN) -> Score:
        return score_of(*self._scored(name, horizon_min))

    @cached_in_memory
    def verdict(self, horizon_min: int = USUAL_HORIZON_MIN) -> Verdict:
        return verdict(self.moments(horizon_min))

    @cached_in_memory
    def errors_by(self, by: SliceBy, horizon_min: int = USUAL_HORIZON_MIN) -> SlicedErrors:
        if by is not SliceBy.HORIZON:
            return slices.by_slice(self.moments(horizon_min), by)
        self._sensor_split()
        return slices.by_horizon(self._moments_by_horizon())

    @cached_in_memory
    def band_by_situation(self, name: str, horizon_min: int = USUAL_HORIZON_MIN) -> dict[Situation, BandScore]:
        return slices.band_by_situation(*self._scored(name, horizon_min))

    @cached_in_memory
    def worst_misses(self, name: str, horizon_min: int = USUAL_HORIZON_MIN) -> list[Miss]:
        return slices.worst_misses(*self._scored(name, horizon_min))

    @cached_in_memory
    def grid_zones(self, name: str, grid: str, horizon_min: int = USUAL_HORIZON_MIN) -> GridZones:
        return GridZones.of(*self._scored(name, horizon_min), GRIDS[grid])

    @cached_in_memory
    def distributions(self, name: str, horizon_min: int = USUAL_HORIZON_MIN) -> Distributions:
        return Distributions.of(*self._scored(name, horizon_min))

    @cached_in_memory
    def low_risk(self, horizon_min: int = USUAL_HORIZON_MIN) -> LowRisk:
        """From the default's chance of a low."""
        split = self._sensor_split()
        self.require_measured()
        p_low = self.result(DEFAULT).p_low
        assert p_low is not None
        return LowRisk.of(split, p_low, self._column(horizon_min), self._chosen)

    @cached_in_memory
    def band_warnings(self, name: str, horizon_min: int = USUAL_HORIZON_MIN) -> Warnings:
        """Had the model warned whenever its 80% band reached under the limit. Any model can be judged so."""
        split = self._sensor_split()
        moments, result = self._scored(name, horizon_min)
        shared = np.zeros(len(self._chosen), bool)
        shared[moments.places] = True
        low80 = result.bands()[0]
        judged = (shared if moments.unshared else self._chosen) & np.isfinite(low80[:, moments.column])
        if not judged.any():
            raise Unavailable(Reason.NO_BAND, hours=FEWEST_HOURS, fingersticks=FEWEST_FINGERSTICKS)
        return LowRisk.of(split, low80 < LOW, moments.column, judged).warnings(100)

    def night_scores(self) -> NightScores:
        self.require_measured()
        return NightScores.of(self.person.record, self._nights())

    def nights(self) -> pd.DataFrame:
        """The chance at bedtime of a low before morning, for every night of the period. No model has to run."""
        return night_table(self.person.name, self._nights())

    # One moment

    def moment(self, time: pd.Timestamp | None = None) -> Moment:
        """The tested moment nearest to that time, or else the period's latest."""
        if time is None:
            return Moment.opening(self.split, self._chosen)
        return Moment.nearest(self.split, time)

    def forecast_at(self, name: str, moment: Moment, horizon_min: int = USUAL_HORIZON_MIN) -> PointForecast:
        return moment.forecast_by(self.result(name), self._column(horizon_min))

    def day_ahead(self, moment: Moment) -> DayAhead:
        return DayAhead.of(moment, self._rhythm())

    def components(self) -> Components:
        return Components.of(self.split, self._rhythm())

    @cached_property
    def _jobs(self) -> dict[str, ModelJob]:
        return {model.name: job_for(self.split, model, self.cache) for model in self.compared_models}

    @cached_property
    def _chosen(self) -> Array:
        """Which of the tested origins lie in the period and the part of the day."""
        time = self.split.tested.time
        chosen = self.part.holds(time)
        return chosen & self.period.holds(time) if self.period else chosen

    def _column(self, horizon_min: int) -> int:
        if not isinstance(self.split, SensorSplit):
            return 0
        return int(np.abs(np.array(self.split.horizons_min) - horizon_min).argmin())

    def _scored(self, name: str, horizon_min: int) -> tuple[Moments, Result]:
        moments = self.moments(horizon_min)
        return moments, moments.compared(self.result(name))

    def _moments_by_horizon(self) -> list[Moments]:
        """Only if no horizon can be scored is that a refusal."""
        scorable = []
        refusals = []
        for horizon_min in self.split.horizons_min:
            try:
                scorable.append(self.moments(horizon_min or 0))
            except Unavailable as refusal:
                refusals.append(refusal)
        if not scorable:
            raise refusals[0]
        return scorable

    def _sensor_split(self) -> SensorSplit:
        if not isinstance(self.split, SensorSplit):
            raise Unavailable(Reason.SENSORS_ONLY)
        return self.split

    def _nights(self) -> Nights:
        if not len(self.person.record.sensor):
            raise Unavailable(Reason.SENSORS_ONLY if len(self.person.record.meter) else Reason.NO_READINGS)
        nights = _all_nights(self.person, model_file_version())
        return nights.take(self.period.holds(nights.bedtime)) if self.period else nights

    def _rhythm(self) -> Rhythm:
        rhythm = self.result(PROPHET).rhythm
        assert rhythm is not None
        return rhythm


@cached_in_memory
def recorded_in(person: Person) -> list[Model]:
    """The forecasts made elsewhere that came with the person's data."""
    return recorded_models(person.record)


@cached_on_disk
def _all_nights(person: Person, model_file: str) -> Nights:
    """The last argument is there for the key."""
    return Nights.of(person.record)


@cached_in_memory
def _split(person: Person, kind: Kind, test_from: pd.Timestamp | None) -> Split:
    return split_of(person.record, kind, test_from)


@cached_in_memory
def _faults(person: Person, split: Split, period: Period | None) -> list[Fault]:
    """The test part and the period are judged alone too, since a long real past would hide what is wrong with them."""
    tested = split.readings.take(slice(split.training_count, None))
    stretches = [tested, tested.within(period)] if period else [tested]
    faults = find_faults(split.readings)
    for stretch in stretches:
        if len(stretch) >= _FEWEST_TO_JUDGE_ALONE:
            faults += find_faults(stretch)
    return faults
