import numpy as np
import pytest
from scipy import stats

from glucoscope.core.kinds import Kind, Mark
from glucoscope.presentation.messages.review import patterns
from glucoscope.review.rates import Rate, update
from tests.making import rows, trace
from tests.review.making import NAN, days, pump_user, review_of


def test_three_in_ten_on_a_grid_and_as_a_prior():
    belief = update(3, 10, grid=np.linspace(0, 1, 11))
    assert belief.mode == pytest.approx(0.3)
    assert belief.posterior[5] / belief.posterior[1] == pytest.approx(2.04, abs=0.005)
    twice = update(4, 12, update(3, 10).posterior)
    assert twice.interval == pytest.approx(stats.beta(8, 16).ppf([0.025, 0.975]), abs=0.003)


def test_a_night_without_its_readings_is_not_counted_but_its_low_is_told():
    glucose = np.full((3, 288), 100.0)
    glucose[0, 30:34] = 60
    glucose[1, :60] = NAN
    glucose[1, 64:70] = 60
    glucose[2, 100:110] = 60
    answer = patterns.rate(review_of(trace(glucose.ravel())).estimate(Rate.NIGHT_LOW))
    assert answer.title == "Nights with a low on the sensor: 1 of 2"
    assert answer.text.endswith("A low was also seen on 1 night with too few readings to count.")


@pytest.mark.parametrize(
    ("low_nights", "nights", "outlook"),
    [
        (0, 7, "it could still happen on up to 4 nights in 10."),
        (0, 40, "expect it on no more than about 1 night in 10."),
        (7, 14, "expect it on 3 to 7 nights in 10."),
    ],
)
def test_a_rate_is_told_in_nights_out_of_ten(low_nights, nights, outlook):
    glucose = np.full((nights, 288), 100)
    glucose[:low_nights, 30:34] = 60
    assert patterns.rate(review_of(trace(glucose.ravel())).estimate(Rate.NIGHT_LOW)).text.endswith(outlook)


def test_the_period_before_can_be_the_prior():
    review = review_of(pump_user(), days(8, 16))
    estimate = review.estimate(Rate.DAY_LOW, with_period_before=True)
    assert estimate.belief.interval[0] == pytest.approx(stats.beta(17, 1).ppf(0.025), abs=0.003)
    assert review.over(days(0, 8)).estimate(Rate.DAY_LOW, with_period_before=True).prior_tally.tries == 0


def test_nights_with_a_low_say_that_a_low_fingerstick_is_not_among_them():
    values = np.full(3 * 288, 100.0)
    values[288 + 12 : 288 + 20] = 60
    lo = rows(Kind.METER, [120], [np.nan], mark=Mark.LOW)
    others = rows(Kind.METER, [1440 + 80, 2880 + 60, 2880 + 720], [55, 100, 60])
    review = review_of(trace(values, lo, others))
    night = patterns.rate(review.estimate(Rate.NIGHT_LOW))
    assert night.title == "Nights with a low on the sensor: 1 of 3"
    assert night.text.startswith("That leaves out 1 night on which only a fingerstick was low.")
    assert "leaves out 2 days" in patterns.rate(review.estimate(Rate.DAY_LOW)).text
