from dataclasses import replace

import numpy as np
import pytest

from glucoscope.backtest.estimators import network
from glucoscope.backtest.estimators.model_file import load_night_networks, model_path, save
from glucoscope.backtest.estimators.population import Encoding, Population
from glucoscope.backtest.features import BedtimeFeatures, Features
from glucoscope.backtest.features.unnamed import UNNAMED_FILE_FEATURES
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.training import forecasts, nights
from glucoscope.backtest.training.trainer import Trainer
from glucoscope.backtest.training.training_parts import TrainingPart
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Person
from glucoscope.presentation.messages.refusals import explain
from tests.backtest.given import backtest, pump_days, run, split
from tests.making import rows, trace, wander


@pytest.fixture
def model_file(tmp_path, monkeypatch):
    monkeypatch.setenv("GLUCOSCOPE_MODEL", str(tmp_path / "model.npz"))
    return tmp_path / "model.npz"


def follows(place, inputs):
    """A network whose every change is one of its inputs, where that is positive."""
    weights = [np.zeros(shape, np.float32) for shape in ((inputs, 2), 2, (2, 2), 2, (2, 21), 21)]
    weights[0][place, 0] = weights[2][0, 0] = weights[4][0, :7] = 1
    return weights


def first_forecast(values):
    """Half an hour ahead, from so short a training part that nothing personal counts."""
    return run(split(trace(values)), "default").mgdl[0, 2]


def test_a_file_that_names_no_features_is_read_with_the_first_145(model_file):
    layers = {f"layer_{depth}": np.stack([array]).astype(np.float16) for depth, array in enumerate(follows(0, 145))}
    np.savez_compressed(model_file, **layers)
    # The first input is (glucose − 150) / 60, and a change at 30 minutes is in units of 2.1 × 30^0.7.
    assert first_forecast([210] * 18) == pytest.approx(210 + 2.1 * 30**0.7, abs=0.01)


def test_the_features_of_such_a_file_keep_their_places_and_meanings():
    ramp = trace(100 + np.arange(145), rows("bolus", [700], [4]), rows("carbs", [600], [30]))
    (noon,) = Features(ramp).at(np.array([144]), UNNAMED_FILE_FEATURES)
    expected = {0: 94 / 60, 3: 1 / (3 * 5**0.65), 25: 6 / 24, 31: 36 / 50, 32: 1 / 6, 71: -1, 106: 2, 127: 2, 144: 0}
    assert len(noon) == 145
    assert {place: noon[place] for place in expected} == pytest.approx(expected, abs=1e-5)


def test_inputs_are_found_by_their_stored_names(model_file):
    save(model_file, Population([follows(1, 2)], Encoding(("weekend", "level"), paced=False)))
    assert first_forecast([210] * 18) == pytest.approx(210 + 2.1 * 30**0.7, abs=0.01)


def test_an_input_that_this_version_lacks_is_named(model_file):
    save(model_file, Population([follows(0, 2)], Encoding(("level", "moon"), paced=True)))
    assert "“moon”" in explain(run(split(pump_days(5)), "default").error)


@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "text", "other arrays", "too few names"])
def test_a_damaged_file_is_refused(model_file, damage):
    save(model_file, Population([follows(0, 2)], Encoding(("level",) * (1 + (damage != "too few names")), paced=True)))
    contents = {"empty": b"", "cut short": model_file.read_bytes()[:300], "text": b"time,glucose"}
    if damage in contents:
        model_file.write_bytes(contents[damage])
    if damage == "missing":
        model_file.unlink()
    if damage == "other arrays":
        np.savez(model_file, x=[1])
    assert backtest(trace([100] * 18), "default").failures()["default"].reason is Reason.MODEL_FILE_UNREADABLE


def test_the_shipped_model_is_small_and_holds_only_weights_names_and_fingerprints():
    assert model_path().stat().st_size < 1_000_000
    with np.load(model_path(), allow_pickle=False) as stored:
        layers = [stored[name] for name in stored if not name.endswith(("features", "paced", "fingerprints"))]
        assert {layer.dtype for layer in layers} == {np.dtype("float16")}


def test_training_leaves_out_faulty_traces_and_what_is_held_out():
    filled_in = Person.of(trace(np.interp(np.arange(864), np.arange(0, 864, 6), wander(3, 0)[::6])))
    days = Person.of(trace(wander(3, 1)))
    trainer = Trainer.of([days, filled_in], [days], [Person.of(trace(wander(17, 2))), days])
    assert [person for person, _ in trainer.left_out] == [filled_in]
    assert [part.count for part in trainer.parts] == [864, 576, 575]


def test_no_variation_of_a_training_part_reaches_into_what_is_held_out():
    part = TrainingPart.before_test(trace(wander(36, 0), rows("bolus", [100, 30 * 1440], [4, 5])))
    (sparse,) = part.as_sparse_sensor()
    weeks = part.as_new_users()
    assert (sparse.known.interval_min, sparse.count, sparse.as_sparse_sensor()) == (15, 24 * 96, [])
    assert [week.count for week in weeks] == [7 * 288] * 3
    assert max(part.record.rows.elapsed_min.max() for part in (sparse, *weeks)) < 24 * 1440


def test_trained_networks_are_stored_and_ignore_inputs_that_they_never_saw(model_file, monkeypatch):
    for module in (forecasts, nights):
        brief = replace(module.DESIGN.schedule, steps=40, batch=64)
        monkeypatch.setattr(module, "DESIGN", replace(module.DESIGN, members=1, schedule=brief))
    monkeypatch.setattr(nights, "FEWEST_NIGHTS", 1)
    trained_on = trace(wander(3, 1))
    trainer = Trainer.of([Person.of(trained_on)])
    forecaster, night = [train() for train in trainer.trainings()]
    trainer.save([forecaster, night], model_file)
    assert backtest(trace(wander(2, 3)), "default").score("default", 5).skill > 10
    assert not forecaster[0][Features(trained_on).names.index("carbs_0_5m")].any()
    (stored,) = load_night_networks(BedtimeFeatures(trained_on).names).members
    np.testing.assert_allclose(stored[0], night[0], atol=1e-3)


def test_a_file_with_no_night_networks_leaves_the_nights_to_the_shipped_ones(model_file, monkeypatch):
    save(model_file, Population([follows(0, 1)], Encoding(("level",), paced=True)))
    with_own_file = backtest(pump_days(5)).nights()
    monkeypatch.delenv("GLUCOSCOPE_MODEL")
    assert with_own_file.equals(backtest(pump_days(5)).nights())


def test_training_needs_somebody():
    with pytest.raises(Unavailable, match="NOBODY_TO_TRAIN_ON"):
        Trainer.of([Person.of(trace(wander(1, 0)[:150]))]).trainings()


def test_the_networks_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    weights = [array.astype(float) for array in network.random_weights(4, (12, 8), rng)]
    inputs = rng.normal(size=(9, 4))
    change = 0.3 * rng.normal(size=(9, 7))
    low = rng.integers(2, size=(9, 7))
    fixed_error = np.abs(network.run(weights, inputs).change - change)

    def loss():
        said, log_size, log_odds = network.run(weights, inputs)
        size = log_size + fixed_error * np.exp(-log_size)
        surprise = np.logaddexp(0, log_odds) - low * log_odds
        return ((said - change) ** 2 / 2 + network.SIZE_LOSS * size + network.LOW_LOSS * surprise).sum() / 9

    slopes = network.gradients(weights, network.Examples(inputs, change, np.ones((9, 7)), low))
    before = loss()
    weights[0][1, 2] += 1e-6
    assert (loss() - before) / 1e-6 == pytest.approx(slopes[0][1, 2], rel=1e-3)


def test_a_network_answers_many_rows_as_it_does_each_alone():
    rng = np.random.default_rng(0)
    weights = network.random_weights(4, (12, 8), rng)
    inputs = rng.normal(size=(2_500, 4))
    rows = [0, 999, 1_000, 2_499]
    np.testing.assert_allclose(
        network.run(weights, inputs).change[rows], network.run(weights, inputs[rows]).change, 1e-4
    )
