import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from glucoscope.core.period import Period
from glucoscope.review.day_part import DAYTIME, NIGHT, DayPart
from glucoscope.review.glucose.episodes import Side
from tests.making import at, trace
from tests.review.making import NAN, review_of


def test_a_part_of_the_day_has_its_own_mean_and_wear():
    day = [80] * 36 + [NAN] * 36 + [160] * 216
    two_days = trace(day * 2)
    night = review_of(two_days, part=NIGHT).metrics
    daytime = review_of(two_days, part=DAYTIME).metrics
    assert (night.mean, night.wear, daytime.mean, daytime.wear) == (80, 50, 160, 100)
    assert review_of(two_days, part=DayPart(23 * 60, 60)).metrics.mean == 120


def test_an_episode_across_the_edge_of_a_part_belongs_whole_to_where_it_starts():
    low_at_six = trace([100] * 70 + [60] * 10 + [100] * 208)
    assert review_of(low_at_six, part=NIGHT).episodes(Side.LOW).table.length_min.tolist() == [50]
    assert review_of(low_at_six, part=DAYTIME).metrics.low_episodes == 0


@given(st.integers(0, 3000), st.integers(1, 3000), st.integers(0, 1439), st.integers(1, 1440))
def test_the_minutes_of_a_part_are_those_counted_one_by_one(start, length, part_start, part_end):
    part = DayPart(part_start, part_end)
    minutes = at(np.arange(start, start + length)).to_numpy()
    assert part.minutes_in(Period(at(start), at(start + length))) == part.holds(minutes).sum()
