"""glucoscope backtest"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import pandas as pd

from glucoscope.cli.console import CsvWriter, print_table, warn, with_progress
from glucoscope.cli.parallel import Workers, done, workers
from glucoscope.cli.sources import Source
from glucoscope.forecast.backtest import Result, backtest, predictions
from glucoscope.forecast.ladder import LADDER, model_named, models_for
from glucoscope.forecast.scores import score_table, withheld
from glucoscope.forecast.task import Model, Task
from glucoscope.model.errors import GlucoscopeError, TooLittleDataError
from glucoscope.model.person import Person
from glucoscope.model.record import Record
from glucoscope.store.forecasts import result_key


def run(source: Source, names: Sequence[str], test_from: str | None, predictions_path: Path | None) -> None:
    chosen, start = [model_named(name) for name in dict.fromkeys(names)], _parse_time(test_from)
    source.refuse_to_overwrite(predictions_path)
    people, tables, forecast_any = source.people(), [], False
    with ExitStack() as stack:
        output = predictions_path and CsvWriter(stack.enter_context(predictions_path.open("w")))
        for task, results in _backtests(source, _tasks(people, start), chosen, start):
            name = task.record.name
            for result in results:
                if result.failure:
                    warn(f"{name}: {result.name} gave no forecast. {result.failure}")
                elif output:
                    output.write(predictions(task, result))
            if working := [result for result in results if not result.failure]:
                forecast_any = True
                tables += _scores(task, working)
    if not forecast_any:
        raise GlucoscopeError("No forecast could be made.")
    if tables:
        print_table(pd.concat(tables).drop(columns="label").round(2))
    source.finish()


def _tasks(people: list[Person], start: pd.Timestamp | None) -> list[tuple[Person, Task]]:
    tasks = []
    for person in people:
        try:
            tasks.append((person, Task.of(person.record, start)))
        except TooLittleDataError as error:
            warn(f"{person.name}: {error}")
    return tasks


def _backtests(
    source: Source, tasks: list[tuple[Person, Task]], chosen: list[Model], start: pd.Timestamp | None
) -> Iterator[tuple[Task, list[Result]]]:
    """Each result is cached as it arrives, so that an interrupted run goes on where it stopped."""
    steps = [(person, task, model) for person, task in tasks for model in chosen or models_for(task.record)]
    fresh: set[int] = set()

    def submit(pool: Workers, index: int) -> Future[Result]:
        person, task, model = steps[index]
        # Someone's own regressor can change without our code changing, so it is never cached.
        if model in LADDER and (kept := person.cache.get(result_key(task, model))):
            return done(kept)
        fresh.add(index)
        return pool.submit(_backtest, task.record, start, model.name)

    with workers(len(tasks), source.jobs, source.scheduler) as pool:
        results: list[Result] = []
        arriving = pool.in_order(submit(pool, index) for index in range(len(steps)))
        for index, result in enumerate(with_progress(arriving, len(steps), "Backtesting")):
            person, task, model = steps[index]
            if index in fresh and model in LADDER:
                person.cache.put(result_key(task, model), result)
            results.append(result)
            if index + 1 == len(steps) or steps[index + 1][0] is not person:
                yield task, results
                results = []


def _backtest(record: Record, start: pd.Timestamp | None, name: str) -> Result:
    return backtest(Task.of(record, start), model_named(name))


def _scores(task: Task, results: list[Result]) -> list[pd.DataFrame]:
    try:
        if reason := withheld(task.record):
            raise TooLittleDataError(reason)
        table = score_table(task, results)
    except TooLittleDataError as error:
        warn(f"{task.record.name}: no scores. {error}")
        return []
    table.insert(0, "person", task.record.name)
    return [table]


def _parse_time(text: str | None) -> pd.Timestamp | None:
    try:
        return None if text is None else pd.Timestamp(datetime.fromisoformat(text).replace(tzinfo=None))
    except ValueError:
        raise GlucoscopeError("--test-from takes a time on the person's clock, such as 2024-03-18T07:30.") from None
