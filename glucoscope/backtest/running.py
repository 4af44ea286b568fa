"""One model on one person, as a job."""

from dataclasses import replace

from glucoscope.forecast.ladder import DEFAULT
from glucoscope.forecast.model import Model
from glucoscope.forecast.population import model_file_version
from glucoscope.forecast.results import Failure, Result, run_model
from glucoscope.forecast.split import Split
from glucoscope.forecast.trees import trees_load
from glucoscope.model.caching import Cache
from glucoscope.model.jobs import Job

ModelJob = Job[Result | Failure]


def job_for(split: Split, model: Model, cache: Cache) -> ModelJob:
    bare_split = replace(split)  # without the arrays that it has worked out, which need not travel
    model_file = model_file_version() if model.name == DEFAULT else ""
    job = Job(model.label, cache, _run, (bare_split, model, model_file, False), model.seconds)
    # Loading XGBoost is slow, so only an answer that was made without it asks whether it loads by now.
    answer = job.finished()
    if answer is not None and answer.lacked_trees and trees_load():
        return replace(job, arguments=(bare_split, model, model_file, True))
    return job


def _run(split: Split, model: Model, model_file: str, again_with_trees: bool) -> Result | Failure:
    """The last two arguments are there for the key."""
    return run_model(split, model)
