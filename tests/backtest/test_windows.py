import numpy as np
import pytest

from glucoscope.backtest.across.fold import whole_record
from glucoscope.backtest.cutting import record_up_to
from glucoscope.backtest.windows import WindowShape
from glucoscope.core.errors import GlucoscopeError
from tests.backtest.given import pump_days
from tests.making import at, rows, trace


def test_a_window_holds_real_readings_and_the_entries_of_each_step():
    values = [100, 110, np.nan, 130, 140, 150, 160]
    entries = rows("bolus", [7, 10, 21], [1, 2, 9]), rows("basal_rate", [0], [1.2])
    shape = WindowShape(5, 5, ("glucose", "bolus", "carbs", "basal", "day_sine"))
    windows = shape.for_training([whole_record(trace(values, *entries))])
    glucose, bolus, _, basal, sine = windows.values[3].T
    assert windows.index.origin[3] == at(20)
    assert glucose.tolist() == [100, 110, 0, 130, 140]
    assert bolus.tolist() == [0, 0, 3, 0, 0]
    assert basal[1:] == pytest.approx([0.1] * 4)
    assert sine == pytest.approx(np.sin(2 * np.pi * np.arange(0, 25, 5) / 1440))
    known = [[1, 1, 0, 1, 1], [0, 0, 1, 1, 1], [0] * 5, [0, 1, 1, 1, 1], [1] * 5]
    assert windows.mask[3].T.tolist() == known
    assert windows.horizons_min == (5, 15, 30, 45, 60, 90, 120)
    np.testing.assert_array_equal(windows.targets[1, :3], [np.nan, 140, np.nan])


@pytest.mark.parametrize("step_min", [1, 5, 15])
def test_a_window_is_the_same_with_all_that_follows_cut_away(step_min):
    record = pump_days(4)
    shape = WindowShape(12, step_min)
    whole = shape.at(whole_record(record).task)
    assert whole.mask[..., :4].any(axis=(0, 1)).all()
    assert np.isnan(whole.targets).all()
    for origin in np.random.default_rng(0).integers(len(whole), size=8):
        cut = shape.at(whole_record(record_up_to(record, record.sensor, origin)).task.take([origin]))
        np.testing.assert_array_equal(cut.values[0], whole.values[origin])
        np.testing.assert_array_equal(cut.mask[0], whole.mask[origin])


@pytest.mark.parametrize(
    ("shape", "cause"),
    [((0, 5, "glucose"), "steps"), ((3, 2.5, "glucose"), "step_min"), ((3, 5, "pulse"), "channels")],
)
def test_a_shape_that_makes_no_sense_is_refused(shape, cause):
    with pytest.raises(GlucoscopeError, match=cause):
        WindowShape.of(*shape)


def test_more_than_memory_holds_is_refused_before_any_is_made():
    with pytest.raises(GlucoscopeError, match="fewer windows"):
        WindowShape(10**8).for_training([whole_record(trace([100] * 9))])
