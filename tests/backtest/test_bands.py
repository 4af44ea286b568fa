from dataclasses import replace

import numpy as np
import pytest

from glucoscope.backtest.calibration.bands import band_offsets
from glucoscope.backtest.calibration.chances import recalibrated
from glucoscope.core.kinds import Kind
from glucoscope.core.record import Record
from tests.backtest.given import fingersticks, run, split
from tests.making import record, rows, trace, wander


def uneven_trace():
    """Readings that wander off the five-minute grid, so that an outcome can come after its nominal time."""
    minutes = 5 * np.arange(6 * 288) + np.random.default_rng(0).integers(0, 3, 6 * 288)
    return record(rows("sensor", minutes, wander(6, 2)))


def test_no_band_uses_an_outcome_that_has_not_arrived_wherever_the_record_is_cut():
    whole = split(uneven_trace())
    expected = run(whole, "last-value").bands()
    # The bands change every two hours, so the cuts fall on, just after and between those moments.
    for last in [*range(0, 52), *range(285, 292), *range(300, 570, 23)]:
        cut = Record("Test", whole.record.rows[: whole.training_count + last + 1])
        bands = run(replace(whole, record=cut), "last-value").bands()
        np.testing.assert_array_equal(bands, expected[:, : last + 1], err_msg=f"cut after test reading {last}")


def test_no_fingersticks_band_knows_its_own_outcome():
    whole = split(fingersticks(45), Kind.METER)
    expected = run(whole, "last-value").bands()
    for tested in range(1, 15):
        known = whole.record.rows[: whole.training_count + tested].copy()
        known.loc[known.index[-1], "value"] = 590
        bands = run(replace(whole, record=Record("Test", known)), "last-value").bands()
        np.testing.assert_array_equal(bands, expected[:, :tested])


def test_bands_are_the_quantiles_of_known_errors():
    flat = split(trace([100] * 288 * 12))
    errors = np.random.default_rng(0).normal(0, 10, flat.task.ahead_min.shape)
    offsets = band_offsets(flat, errors, np.ones(errors.shape))
    assert offsets.mean(axis=(1, 2)) == pytest.approx([-12.8, 12.8, -19.6, 19.6], rel=0.05)


def test_bands_widen_when_errors_grow():
    flat = split(trace([100] * 288 * 24))
    errors = np.random.default_rng(0).normal(0, 10, flat.task.ahead_min.shape)
    errors[flat.warm_up :] *= 2
    low80, high80, _, _ = band_offsets(flat, errors, np.ones(errors.shape))
    tested = errors[flat.warm_up :]
    assert 0.77 < ((low80 <= tested) & (tested <= high80)).mean() < 0.83


def test_stated_chances_move_to_what_followed_for_this_person_without_looking_ahead():
    values = np.tile([60, *[100] * 23], 20 * 12)
    lows = split(trace(values))
    too_calm = np.full(lows.task.ahead_min.shape, 0.05)
    corrected = recalibrated(lows, too_calm)
    not_low = lows.task.now[:, 0] >= 70
    # A low comes every two hours, so 12 of the 23 readings between are within an hour of one.
    assert corrected[not_low, 4][-1] == pytest.approx(12 / 23, abs=0.05)
    for kept in (lows.warm_up + 97, lows.warm_up + 385, lows.warm_up + 700):
        cut = replace(lows, record=trace(values[: lows.task.origins[kept]]))
        np.testing.assert_allclose(recalibrated(cut, too_calm[:kept]), corrected[:kept])


def test_bands_hold_at_night_and_by_day_where_nights_are_calmer():
    flat = split(trace([100] * 288 * 60))
    night = flat.task.elapsed_min % 1440 < 360
    errors = np.random.default_rng(0).normal(0, np.where(night, 6, 10)[:, None], flat.task.ahead_min.shape)
    low80, high80, _, _ = band_offsets(flat, errors, np.ones(errors.shape))
    tested = errors[flat.warm_up :]
    held = (low80 <= tested) & (tested <= high80)
    second_half = np.arange(len(held)) > len(held) // 2
    for part in (night, ~night):
        assert 0.77 < held[part[flat.warm_up :] & second_half].mean() < 0.84


@pytest.mark.parametrize(("name", "days"), [("boosted-trees", 2), ("sklearn.tree.DecisionTreeRegressor", 4)])
def test_trees_that_know_a_short_training_part_by_heart_still_get_wide_enough_bands(name, days):
    short = split(trace(wander(days, 0)))
    low, high, _, _ = run(short, name).bands()[:, :, short.horizons_min.index(30)]
    real = short.outcomes[:, short.horizons_min.index(30)]
    assert ((low <= real) & (real <= high))[np.isfinite(real)].mean() > 0.6


def test_there_is_no_band_until_a_day_of_errors_has_arrived():
    short = split(trace(wander(2, 0)[:360]))
    column = short.horizons_min.index(30)
    has_band = np.isfinite(run(short, "last-value").bands()[:, :, column])
    hours = (short.tested.elapsed_min - short.readings.elapsed_min[0]) / 60
    assert not has_band[:, hours < 25].any()
    assert has_band[:, hours >= 28].all()


def test_a_short_log_has_no_band_until_twenty_errors_have_arrived():
    short = split(fingersticks(36), Kind.METER)
    assert short.warm_up == 11
    assert np.isfinite(run(short, "last-value").bands()[0, :, 0]).tolist() == [False] * 9 + [True] * 3
