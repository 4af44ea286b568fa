import pandas as pd
import pytest

import glucoscope
from tests.making import at


def people_with(values, step="5min"):
    times = pd.date_range(at(0), periods=len(values), freq=step)
    return glucoscope.read(pd.DataFrame({"id": "Ada", "time": times, "gl": values}))


@pytest.fixture
def people():
    """Monday has half an hour at 50 from 01:00, and Tuesday is high from 06:00 until the sensor stops at noon."""
    return people_with([100] * 12 + [50] * 6 + [100] * 270 + [100] * 72 + [200] * 72)


def test_episodes_are_in_order_of_time(people):
    table = people.episodes()
    assert table[["person", "side", "start", "length_min", "extreme", "level"]].to_numpy().tolist() == [
        ["Ada", "low", at(60), 30, 50, 2],
        ["Ada", "high", at(1800), 360, 200, 1],
    ]
    assert people.episodes(end=at(0)).side.tolist() == ["low"]


def test_each_day_has_its_figures_and_its_wear(people):
    monday, tuesday = people.days().to_dict("records")
    assert (monday["date"], monday["wear"], monday["very_low"]) == (at(0), 100, pytest.approx(100 * 6 / 288))
    assert (tuesday["mean"], tuesday["wear"], tuesday["in_range"], tuesday["high"]) == (150, 50, 50, 50)


def test_the_typical_day_has_a_row_for_each_half_hour(people):
    table = people.percentiles().set_index("minute")
    assert table.index.tolist() == list(range(15, 1440, 30))
    assert table.loc[555, ["p5", "p95"]].tolist() == [100, 200]
    with pytest.raises(glucoscope.GlucoscopeError, match="2 days"):
        people.percentiles(end=at(0))


def test_a_log_has_low_fingersticks_and_no_wear():
    people = people_with([100, 60, 300, 100] * 3, step="6h")
    assert people.episodes().extreme.tolist() == [60] * 3
    assert people.days().wear.isna().all()
