"""The features that a person's own past forecasts, and the augmented traces that train their use."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from glucoscope.backtest.features import Features
from glucoscope.backtest.features.doses import DoseFeatures
from glucoscope.backtest.features.own_terms import PENALTIES, Descriptions
from glucoscope.backtest.training.training_parts import TrainingPart
from tests.backtest.given import pump_days
from tests.making import rows, trace, wander

STEPS_A_DAY = 288


def column(record, name, origins):
    return Features(record).at(np.asarray(origins), [name])[:, 0]


def test_the_full_regression_is_scikit_learns_ridge_on_the_outcomes_that_had_arrived():
    record = trace(wander(4, 0), rows("bolus", [400, 2000, 3000], [4, 6, 5]))
    features = Features(record)
    history = features.history
    everything = np.arange(len(history.mgdl))
    terms = Descriptions(history, features._groups, everything).terms_at(everything)
    # At 07:00 on the fourth day, the fit is that of 06:00. It has the moments up to 03:55, two hours and a bit before.
    origin = 3 * STEPS_A_DAY + 7 * 12
    known = np.arange(3 * STEPS_A_DAY + 4 * 12)
    change = (history.mgdl[known + 12] - history.mgdl[known]) / history.pace[known] / (2.1 * 60**0.7)
    weight = np.r_[3, np.ones(len(known) - 1)]
    scaled = terms / np.sqrt(PENALTIES)
    expected = Ridge(alpha=1, fit_intercept=False).fit(scaled[known], change, weight).predict(scaled[[origin]])
    assert column(record, "own_full_60m", [origin]) == pytest.approx(2 * expected, abs=1e-4)


@pytest.mark.parametrize("name", ["own_full_60m", "own_lately_60m", "own_alike_60m"])
def test_a_rise_that_comes_every_noon_is_foreseen_while_the_trace_is_still_flat(name):
    day = np.interp(np.arange(STEPS_A_DAY), [144, 156, 190], [100, 180, 100])
    record = trace(np.tile(day, 15))
    at_night, before_noon = column(record, name, 14 * STEPS_A_DAY + np.array([36, 143]))
    assert before_noon > 0.5 > 5 * abs(at_night)


def test_features_do_not_depend_on_which_other_origins_are_asked_for():
    record = pump_days(5)
    origins = np.random.default_rng(0).permutation(len(record.sensor))
    together = Features(record).at(origins)
    np.testing.assert_allclose(Features(record).at(origins[:3]), together[:3], atol=1e-4)


@pytest.mark.parametrize("augment", [TrainingPart.as_more_regular, TrainingPart.as_drifting])
def test_an_augmentation_takes_nothing_from_what_is_held_out(augment):
    values = wander(18, 0)
    other_end = np.r_[values[: 12 * STEPS_A_DAY], wander(6, 1)]
    ours, theirs = (augment(TrainingPart.before_test(trace(readings))) for readings in (values, other_end))
    assert [part.known.interval_min for part in ours] == [5, 15]
    for one, other in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(one.known.mgdl, other.known.mgdl)
        assert one.known.elapsed_min[-1] < 12 * 1440
        assert 40 <= one.known.mgdl.min() < one.known.mgdl.max() <= 400


def test_with_fixed_hours_a_day_resembles_the_one_before():
    def likeness(mgdl):
        return np.corrcoef(mgdl[STEPS_A_DAY:], mgdl[:-STEPS_A_DAY])[0, 1]

    part = TrainingPart.whole(trace(wander(10, 0)))
    assert likeness(part.as_more_regular()[0].known.mgdl) > likeness(part.known.mgdl) + 0.1


def test_dose_features_are_computed_once_and_reach_the_origins_asked_for(monkeypatch):
    features = Features(pump_days(2))
    origins = np.array([500, 90, 300])
    expected = dict(DoseFeatures(features.history, pump_days(2)).columns(origins))
    calls = []
    columns = DoseFeatures.columns
    monkeypatch.setattr(DoseFeatures, "columns", lambda *given: calls.append(1) or columns(*given))
    np.testing.assert_allclose(features.at(origins, list(expected)).T, list(expected.values()), atol=1e-6)
    assert len(calls) == 1
