import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from glucoscope.core.period import Period
from glucoscope.presentation.messages.review.notation import Notation, percent
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE, Band, Shares
from tests.making import at


@given(st.lists(st.integers(0, 1000), min_size=5, max_size=5).filter(any))
@example([0, 4, 7_283, 2_203, 510])
@example([0, 42, 7_233, 2_213, 512])
def test_a_shown_share_is_its_own_rounded_value_and_never_more_than_its_total(counts):
    shares = Shares(tuple(100 * count / sum(counts) for count in counts))

    def shown(*bands):
        return float(percent(shares, *bands).strip("<>%"))

    for band in Band:
        assert abs(shown(band) - shares.exact(band)) <= (0.5 if shown(band) >= 10 else 0.1) + 1e-9
        assert (shown(band) == 0, shown(band) == 100) == (counts[band] == 0, counts[band] == sum(counts))
    for together in (BELOW_RANGE, ABOVE_RANGE):
        assert max(map(shown, together)) <= shown(*together)


@pytest.mark.parametrize(("minute", "shown"), [(0, "12:00 am"), (750, "12:30 pm"), (1385, "11:05 pm")])
def test_the_twelve_hour_clock(minute, shown):
    assert Notation(twelve_hour=True).clock(minute) == shown


def test_a_short_period_follows_the_twelve_hour_clock():
    assert Notation(twelve_hour=True).period(Period(at(60), at(840))) == "Mon 18 Mar 1:00 am – Mon 18 Mar 2:00 pm"
