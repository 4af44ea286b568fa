"""One model on one person, as a job."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

from glucoscope.backtest.estimators.model_file import model_file_version
from glucoscope.backtest.estimators.trees import trees_load
from glucoscope.backtest.model import Model
from glucoscope.backtest.models.prophet_curve import load_prophet
from glucoscope.backtest.registry import DEFAULT
from glucoscope.backtest.results import Failure, Result, run_model
from glucoscope.backtest.split import Split
from glucoscope.core.cache import Cache
from glucoscope.jobs.caching import NoCache
from glucoscope.jobs.job import Job

ModelJob = Job[Result | Failure]

_QUICK_S = 0.5
_READINGS_IN_90_DAYS = 26_000


def job_for(split: Split, model: Model, cache: Cache) -> ModelJob:
    bare_split = replace(split)  # without the arrays that it has worked out, which need not travel
    is_default = model.name == DEFAULT
    model_file = model_file_version() if is_default else ""
    arguments = (bare_split, model, model_file, False)
    job = Job(model.label, cache, _run, arguments, _seconds(split, model), is_awaited=is_default)
    # Loading XGBoost is slow, so only a model that failed without it asks whether it loads by now.
    answer = job.finished()
    if isinstance(answer, Failure) and answer.lacked_trees and trees_load():
        return replace(job, arguments=(bare_split, model, model_file, True))
    return job


def warm_up_jobs(count: int) -> list[Job[int]]:
    """After these, so many workers have loaded the models' libraries, which takes longer than most fits."""
    return [Job("", NoCache(), _load_libraries, (number,)) for number in range(count)]


def in_running_order(models: Sequence[Model]) -> list[Model]:
    """The default and the quick ones show first. The rest go longest first, so that all cores end together."""
    first = [model for model in models if model.name == DEFAULT or model.seconds < _QUICK_S]
    rest = [model for model in models if model not in first]
    return first + sorted(rest, key=lambda model: model.seconds, reverse=True)


def _seconds(split: Split, model: Model) -> float:
    """About half of a model's time does not depend on the record's length."""
    return model.seconds * (1 + len(split.readings) / _READINGS_IN_90_DAYS) / 2


def _load_libraries(number: int) -> int:
    trees_load()
    import_module("statsmodels.tsa.statespace.sarimax")
    load_prophet()
    return number


def _run(split: Split, model: Model, model_file: str, again_with_trees: bool) -> Result | Failure:
    """The last two arguments are there for the key."""
    return run_model(split, model)
