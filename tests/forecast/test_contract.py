"""What every model must do."""

import numpy as np
import pytest

from glucoscope.forecast.backtest import backtest
from glucoscope.forecast.ladder import DEFAULT, LADDER, model_named
from glucoscope.forecast.task import Model, Task
from glucoscope.model.record import Record
from tests.making import record, rows, simulated, trace, wander

MODELS = [*LADDER, model_named("sklearn.linear_model.Ridge")]


@pytest.fixture(scope="module")
def records():
    minutes = np.cumsum(np.random.default_rng(0).integers(200, 600, 45))
    return {"sensor": simulated(6, pump=True), "log": record(rows("meter", minutes, wander(20, 1)[minutes // 5]))}


def with_another_future(whole, after_min):
    """Every later reading, dose and meal is different, and the record ends sooner."""
    changed = whole.rows.assign(
        value=whole.rows.value.where(whole.rows.elapsed_min <= after_min, whole.rows.value * 1.4)
    )
    return Record(whole.name, changed[: -len(changed) // 12])


@pytest.mark.parametrize(
    ("model", "kind"),
    [
        (model, kind)
        for model in MODELS
        for kind, suits in (("sensor", model.for_sensors), ("log", model.for_logs))
        if suits
    ],
    ids=lambda each: getattr(each, "name", each),
)
def test_a_model_answers_everywhere_and_never_uses_the_future(records, model, kind):
    task = Task.of(records[kind])
    kept = len(task.tested) // 2
    changed = with_another_future(task.record, task.readings.elapsed_min[task.tested[kept - 1]])
    ours, theirs = backtest(task, model), backtest(Task(changed, task.split), model)
    assert not ours.failure
    assert ours.mgdl.shape == (len(task.tested), len(task.horizons_min))
    low80, high80, low95, high95 = ours.bands()
    assert (np.diff([low95, low80, ours.mgdl, high80, high95], axis=0) >= 0).all()
    np.testing.assert_allclose(ours.mgdl[:kept], theirs.mgdl[:kept], atol=0.011)
    np.testing.assert_allclose(ours.bands(slice(kept)), theirs.bands(slice(kept)), atol=0.15)
    if ours.p_low is not None:
        np.testing.assert_allclose(ours.p_low[:kept], theirs.p_low[:kept], atol=1e-5)


@pytest.mark.parametrize(("step", "first_horizon"), [(1, 5), (15, 15)])
def test_the_default_beats_the_last_value_on_other_sensors(step, first_horizon):
    values = simulated(5).sensor
    task = Task.of(trace(np.interp(np.arange(0, 7200, step), values.elapsed_min, values.mgdl).round(), step=step))
    column, result = list(task.horizons_min).index(30), backtest(task, DEFAULT)
    errors = task.tested_outcomes[:, column] - [result.mgdl[:, column], task.readings.mgdl[task.tested]]
    assert task.horizons_min[0] == first_horizon
    assert np.nanmean(errors[0] ** 2) < np.nanmean(errors[1] ** 2)


def test_a_model_that_fails_says_why_under_its_own_name_and_quotes_no_data():
    def broken(task):
        raise ValueError("reading 123")

    task = Task.of(trace(wander(1, 0)[:60]))
    result = backtest(task, Model("broken", "Broken", "", broken))
    assert (result.name, result.failure) == ("broken", "It could not be fitted to these data (ValueError).")
    assert "needs 100 examples" in backtest(task, model_named("arima")).failure
