"""What every model must do."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from glucoscope.backtest.choosing import resolve_models
from glucoscope.backtest.features import Features
from glucoscope.backtest.model import Model
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.registry import REGISTRY
from glucoscope.backtest.results import Result, run_model
from glucoscope.core.kinds import Kind
from glucoscope.core.record import Record
from glucoscope.presentation.messages.refusals import explain
from tests.backtest.given import fingersticks, pump_days, rule, run, split
from tests.making import trace, wander

MODELS = [*REGISTRY, *resolve_models(["sklearn.linear_model.Ridge"])]
SPLITS = {"sensor": lambda: split(pump_days(5)), "log": lambda: split(fingersticks(66), Kind.METER)}
NEED_DAYS = ("default", "prophet", "insulin-carbs")
CASES = [(model, kind) for model in MODELS for kind in list(SPLITS)[: len(model.suits)]]


def with_another_future(whole, after_min):
    """Every later reading, dose and meal is different, and the record ends sooner."""
    rows = whole.rows
    changed = rows.assign(value=rows.value.where(rows.elapsed_min <= after_min, rows.value * 1.4))
    return Record(whole.name, changed[: -len(changed) // 12])


@pytest.mark.parametrize(("model", "kind"), CASES, ids=lambda case: getattr(case, "name", case))
def test_a_model_is_fitted_once_answers_everywhere_and_never_uses_the_future(model, kind):
    whole = SPLITS[kind]()
    if kind == "sensor" and model.name not in NEED_DAYS:
        whole = split(pump_days(2))
    fitted = model.fit(whole.training)
    ours = run_model(whole, replace(model, fit=lambda training: fitted))
    assert isinstance(ours, Result)
    assert ours.mgdl.shape == (len(whole.tested.origins), len(whole.horizons_min))
    low80, high80, low95, high95 = ours.bands()
    assert (np.diff([low95, low80, ours.mgdl, high80, high95], axis=0) >= 0).all()

    kept = len(whole.tested.origins) // 2
    changed = replace(whole, record=with_another_future(whole.record, whole.tested.elapsed_min[kept - 1]))
    theirs = run_model(changed, pickle.loads(pickle.dumps(model)))
    np.testing.assert_allclose(ours.mgdl[:kept], theirs.mgdl[:kept], atol=0.011)
    np.testing.assert_allclose(ours.bands(slice(kept)), theirs.bands(slice(kept)), atol=0.15)
    if ours.p_low is not None:
        np.testing.assert_allclose(ours.p_low[:kept], theirs.p_low[:kept], atol=1e-5)

    asked_again = fitted.predict(changed.task).mgdl[changed.warm_up :]
    np.testing.assert_allclose(asked_again[:kept].clip(45, 390), ours.mgdl[:kept].clip(45, 390), atol=0.011)


def test_no_feature_changes_when_the_record_is_cut_at_its_origin():
    whole = pump_days(5)
    origins = np.random.default_rng(0).choice(len(whole.sensor), 12)
    for origin, expected in zip(origins, Features(whole).at(origins), strict=True):
        cut = Record(whole.name, whole.rows[whole.rows.elapsed_min <= whole.sensor.elapsed_min[origin]])
        np.testing.assert_allclose(Features(cut).at(np.array([origin]))[0], expected, atol=2e-3)


@pytest.mark.parametrize(("step", "first_horizon"), [(1, 5), (15, 15)])
def test_the_default_beats_the_last_value_on_other_sensors(step, first_horizon):
    values = pump_days(5).sensor
    other = split(trace(np.interp(np.arange(0, 5000, step), values.elapsed_min, values.mgdl).round(), step=step))
    column = other.horizons_min.index(30)
    real = other.outcomes[:, column]
    ours = np.nanmean((run(other, "default").mgdl[:, column] - real) ** 2)
    assert other.horizons_min[0] == first_horizon
    assert ours < np.nanmean((other.tested.now[:, 0] - real) ** 2)


def test_a_model_that_fails_says_why_under_its_own_name_and_quotes_no_data():
    def broken(training):
        raise ValueError("reading 123")

    failure = run_model(split(trace(wander(1, 0))), Model("broken", "Broken", "", broken))
    assert (failure.name, explain(failure.error)) == ("broken", "It could not be fitted to these data (ValueError).")


def test_a_model_with_too_little_to_learn_from_says_how_much_it_has():
    # Of 40 training readings, the last 24 have no outcome at two hours.
    failure = run(split(trace(wander(1, 0)[:60])), "arima")
    assert failure.error.facts == {"needed": 100, "examples": 16}


@pytest.mark.parametrize("forecast", [lambda task: task.now, lambda task: task.at_every_horizon(task.now * np.nan)])
def test_a_forecast_that_is_not_a_number_everywhere_is_refused(forecast):
    assert run_model(split(trace(wander(1, 0))), rule("odd", forecast)).error.reason is Reason.NOT_NUMBERS


def test_a_sensor_model_says_that_it_is_not_for_fingersticks():
    assert explain(run(SPLITS["log"](), "ar2").error) == "It is not made for fingerstick logs."
