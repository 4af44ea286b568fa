"""Nobody can look ahead."""

import shutil
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import glucoscope
from glucoscope.backtest import Forecast, Model
from glucoscope.backtest.cutting import task_up_to
from glucoscope.backtest.estimators.model_file import shipped_path
from glucoscope.backtest.model import SENSORS_AND_LOGS, Formula
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import REGISTRY
from glucoscope.backtest.results import Result, run_model
from glucoscope.core.kinds import Kind
from tests.backtest.given import fingersticks, split
from tests.making import record, rows, table_text, trace, wander

VALUES = wander(1, 0)
MEALS = rows("carbs", np.arange(12, 1440, 60), 40)
SENSOR = split(trace(VALUES, MEALS))
LOG = split(fingersticks(45), Kind.METER)


def stays(task):
    return task.at_every_horizon(task.now)


def truth(task):
    outcomes = task.outcomes_in(task.readings)
    return np.where(np.isnan(outcomes), task.now, outcomes)


def noise(task, seed=None):
    return np.random.default_rng(seed).normal(0, 1, task.ahead_min.shape[::-1]).T


def next_meal_min(task):
    meals_min = np.r_[task.record.events(Kind.CARBS).elapsed_min, np.inf]
    return meals_min[np.searchsorted(meals_min, task.elapsed_min, "right")] - task.elapsed_min


def outcome(fitted, of=SENSOR):
    run = run_model(of, Model("mine", "Mine", "", lambda training: fitted, SENSORS_AND_LOGS))
    return "scored" if isinstance(run, Result) else run.error.reason


def saying(mgdl=stays, **more):
    return Formula(lambda task: Forecast(mgdl(task), **{name: make(task) for name, make in more.items()}))


HONEST = {
    "stays": stays,
    "carries state": lambda task: task.at_every_horizon(pd.Series(task.now[:, 0]).ewm(alpha=0.1).mean().to_numpy()),
    "rounds by batch": lambda task: stays(task) + 1e-3 * (len(task.origins) % 7),
    "random": lambda task: stays(task) + 3 * noise(task),
    "seeded": lambda task: stays(task) + 3 * noise(task, 0),
    "uses the horizon": lambda task: task.now + task.ahead_min / 10,
}
PEEKING = {
    "next origins": lambda task: task.at_every_horizon(np.roll(task.now, -3, axis=0)),
    "the record": truth,
    "a little": lambda task: 0.98 * stays(task) + 0.02 * truth(task),
    "now and then": lambda task: np.where(task.origins[:, None] % 12 == 7, truth(task), stays(task)),
    "the task's mean": lambda task: 0.8 * stays(task) + 0.2 * task.now.mean(),
    "the record's mean": lambda task: 0.8 * stays(task) + 0.2 * task.readings.mgdl.mean(),
    "behind noise": lambda task: truth(task) + 0.5 * noise(task),
}


@pytest.mark.parametrize("of", [SENSOR, LOG], ids=["sensor", "log"])
@pytest.mark.parametrize("name", [*HONEST, *PEEKING])
def test_only_a_model_that_uses_the_past_alone_is_scored(name, of):
    assert outcome(saying((HONEST | PEEKING)[name]), of) == ("scored" if name in HONEST else Reason.LOOKS_AHEAD)


@pytest.mark.parametrize(
    "fitted",
    [
        saying(lambda task: stays(task) + 20 * (next_meal_min(task)[:, None] < 45)),
        saying(p_low=lambda task: 1.0 * (truth(task) < task.now)),
        saying(scale=lambda task: 1 + np.abs(truth(task) - task.now)),
        saying(low80=lambda task: truth(task) - 1, high80=lambda task: truth(task) + 1),
    ],
    ids=["meals", "chance", "scale", "band"],
)
def test_later_meals_are_cut_too_and_every_statement_is_compared(fitted):
    assert outcome(fitted) is Reason.LOOKS_AHEAD


class Remembering:
    def __init__(self, forecast):
        self.forecast = forecast
        self.said = {}

    def predict(self, task):
        answers = zip(task.origins, self.forecast(task), strict=True)
        return Forecast(np.array([self.said.setdefault(origin, answer) for origin, answer in answers]))


def test_a_model_cannot_pass_by_repeating_its_first_answer():
    assert (outcome(Remembering(truth)), outcome(Remembering(stays))) == (Reason.LOOKS_AHEAD, "scored")


def test_a_model_cannot_pass_by_keeping_the_first_record_outside_itself():
    kept = {}
    fitted = saying(lambda task: truth(replace(task, record=kept.setdefault("record", task.record))))
    assert outcome(fitted) != "scored"


@pytest.mark.parametrize("of", [SENSOR, LOG], ids=["sensor", "log"])
@pytest.mark.parametrize("name", ["stays", "carries state", "random", "the record", "a little", "behind noise"])
def test_a_model_cannot_pass_by_keeping_the_longest_record_in_its_class(name, of):
    class Caching:
        seen = ()

        def predict(self, task):
            Caching.seen += (task.record,)
            longest = max(Caching.seen, key=lambda record: len(record.rows))
            return Forecast((HONEST | PEEKING)[name](replace(task, record=longest)))

    assert outcome(Caching(), of) == ("scored" if name in HONEST else Reason.LOOKS_AHEAD)


def test_a_model_that_answers_only_once_it_has_seen_later_rows_is_not_scored():
    seen = {}

    def from_the_last_reading(task):
        seen.update(enumerate(task.readings.mgdl))
        return stays(task) * 0 + seen[287]

    assert outcome(saying(from_the_last_reading)) is Reason.LOOKS_AHEAD


def test_an_honest_model_that_cannot_answer_for_one_origin_alone_is_scored():
    assert outcome(saying(lambda task: stays(task) + 0 * task.now[1])) == "scored"


def test_a_model_that_cannot_be_copied_is_checked_all_the_same():
    class Locked:
        def __init__(self, forecast):
            self.lock = threading.Lock()
            self.predict = saying(forecast).predict

    assert (outcome(Locked(truth)), outcome(Locked(stays))) == (Reason.LOOKS_AHEAD, "scored")


def test_a_model_that_needs_later_rows_to_answer_is_not_scored():
    assert outcome(saying(lambda task: stays(task) * 0 + task.readings.mgdl[287])) is Reason.FAILS_WHEN_CUT


def test_the_default_is_checked_only_with_another_model_file(tmp_path, monkeypatch):
    peeking = replace(REGISTRY[1], fit=saying(truth).fit)
    assert isinstance(run_model(SENSOR, peeking), Result)
    monkeypatch.setenv("GLUCOSCOPE_MODEL", str(shutil.copy(shipped_path(), tmp_path)))
    assert run_model(SENSOR, peeking).error.reason is Reason.LOOKS_AHEAD


def test_a_regressor_that_reads_the_next_row_is_told_where_and_is_in_no_table(tmp_path):
    class NextRow:
        def fit(self, inputs, targets):
            pass

        def predict(self, inputs):
            return 10 * np.roll(inputs.sum(axis=1), -1)

    (tmp_path / "ann.csv").write_text(table_text(VALUES))
    forecasts = glucoscope.read(tmp_path / "ann.csv").backtest(["ar2", NextRow()])
    for table in (forecasts.scores, forecasts.pooled, forecasts.predictions):
        with pytest.warns(glucoscope.GlucoscopeWarning, match=r"NextRow.*looks ahead.*from .*18.* 2[23]:\d\d"):
            assert set(table().model) == {"ar2"}


def reachable(thing):
    """Arrays, with those that they are views of, and texts."""
    if isinstance(thing, np.ndarray):
        yield thing
        yield from reachable(thing.base)
    elif isinstance(thing, pd.DataFrame):
        for _, column in thing.items():
            is_text = column.dtype == "category"
            yield from reachable(column.cat.categories.to_numpy() if is_text else column.to_numpy())
    elif hasattr(thing, "__dict__"):
        for part in vars(thing).values():
            yield from reachable(part)


@pytest.mark.parametrize("kind", [Kind.SENSOR, Kind.METER])
def test_nothing_that_fit_can_reach_holds_a_later_row(kind):
    # The first tested reading shares its minute with the last of the training part.
    readings = rows(kind, np.r_[0:100:5, 95:145:5], [100] * 20 + [333] * 10)
    whole = record(readings, rows("carbs", [95, 96], [30, 333]), rows("note", [97], np.nan, note="later"))
    training = split(whole, kind).training
    assert (len(training.known), training.task.record.events(Kind.CARBS).value.tolist()) == (20, [30])
    assert np.isnan(training.outcomes[-1]).all()
    assert not {333, "later"} & {value for array in reachable(training) for value in array.ravel().tolist()}


def test_a_cut_log_gives_the_time_of_its_next_reading_but_not_the_value():
    cut = task_up_to(LOG.task, 20)
    assert cut.due.tolist() == LOG.task.due[:21].tolist()
    assert cut.readings.mgdl[-2:].tolist() == [LOG.task.now[20, 0]] * 2
