import numpy as np
import pytest

from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.review.meals.unlogged import find_rises, unlogged_rises
from glucoscope.review.review import Review
from tests.making import at, record, rows, trace, wander


def day_with(*rises, step=5):
    """Level at 100, but for each (start, height): an hour up and two down."""
    minutes = np.arange(0, 1440, step)
    return 100 + sum(np.interp(minutes, [start, start + 60, start + 180], [0, height, 0]) for start, height in rises)


def starts(made, period=None):
    return unlogged_rises(Review(Person.of(made), period)).elapsed_min.tolist()


@pytest.mark.parametrize("step", [1, 5, 15])
def test_a_rise_runs_from_its_foot_to_its_peak(step):
    found = find_rises(trace(day_with((480, 80), (1080, 60), step=step), step=step).sensor)
    assert found.drop(columns="time").values.tolist() == [[480, 100, 540, 180], [1080, 100, 1140, 160]]
    assert found.time.tolist() == [at(480), at(1080)]


def test_small_and_slow_rises_are_none_and_the_night_needs_more():
    assert starts(trace(day_with((120, 60), (480, 15)))) == []
    assert starts(trace(day_with((120, 90)))) == [120]
    assert starts(trace(np.linspace(80, 280, 288))) == []


def test_a_spike_of_the_sensor_is_no_rise():
    assert starts(trace([100] * 120 + [180, 170, 160] + [100] * 60)) == []


def test_a_jump_across_a_gap_is_no_rise():
    assert starts(trace([100] * 120 + [np.nan] * 8 + [200] * 60)) == []


@pytest.mark.parametrize(("minute", "expected"), [(389, [480]), (390, []), (540, []), (541, [480])])
@pytest.mark.parametrize("kind", ["carbs", "meal"])
def test_food_from_90_minutes_before_until_the_peak_explains_it(kind, minute, expected):
    assert starts(trace(day_with((480, 80)), rows(kind, [minute], [10]))) == expected


def test_only_the_periods_rises_are_listed_and_fingersticks_are_refused():
    assert starts(trace(day_with((480, 80), (1080, 60))), Period(at(720), at(1440))) == [1080]
    with pytest.raises(Unavailable):
        starts(record(rows("meter", [0, 60], [100, 200])))


@pytest.mark.parametrize("seed", range(4))
def test_rises_climb_lie_an_hour_apart_and_do_not_depend_on_scale(seed):
    glucose = wander(10, seed)
    found = find_rises(trace(glucose).sensor)
    assert len(found) > 5
    assert (found.peak_mgdl - found.from_mgdl >= 0.2 * np.median(glucose)).all()
    assert (found.peak_min > found.elapsed_min).all()
    assert (np.diff(found.elapsed_min) >= 60).all()
    assert find_rises(trace(glucose / 2).sensor).time.equals(found.time)
