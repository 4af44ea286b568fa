"""Backtests, kept under the data's content, the model and the start of the test part."""

from glucoscope.forecast.backtest import Result
from glucoscope.forecast.ladder import models_for
from glucoscope.forecast.task import Model, Task
from glucoscope.model.person import Person


def result_key(task: Task, model: Model) -> str:
    return f"backtest:{task.record.digest}:{task.split}:{model.name}"


def task_of(person: Person) -> Task:
    return person.cache.remember(f"task:{person.record.digest}:{person.record.name}", lambda: Task.of(person.record))


def finished(person: Person) -> tuple[list[Result], list[Model]]:
    """The results that are ready, and the models that have yet to run."""
    task = task_of(person)
    found = {model: person.cache.recall(result_key(task, model)) for model in models_for(person.record)}
    return [result for result in found.values() if result], [model for model, result in found.items() if not result]
