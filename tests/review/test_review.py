import numpy as np
import pytest

from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import TARGETS
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.review import metrics as text
from glucoscope.review.day_part import DAYTIME
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.rates import Rate
from glucoscope.review.reasons import Reason
from tests.making import record, rows, trace, wander
from tests.review.making import DAY, days, review_of


@pytest.mark.parametrize(
    ("values", "ask", "reason"),
    [
        ([100] * 99, lambda review: review.autocorrelation(), "FEW_PAIRS_AT_ANY_LAG"),
        ([100] * 99, lambda review: review.pairs(1), "ALL_READINGS_ALIKE"),
        ([100] * 99, lambda review: review.distribution(), "ALL_READINGS_ALIKE"),
        (range(100, 119), lambda review: review.distribution(), "FEW_READINGS_FOR_DISTRIBUTION"),
        (range(100, 119), lambda review: review.pairs(12), "FEW_PAIRS_AT_LAG"),
        ([100] * 288, lambda review: review.typical_day(), "FEW_DAYS_FOR_PROFILE"),
        ([100] * 20, lambda review: review.estimate(Rate.NIGHT_LOW), "NO_FULL_NIGHTS"),
        ([100] * 20, lambda review: review.estimate(Rate.DAY_LOW), "NO_FULL_DAYS"),
        ([100] * 288, lambda review: review.tags, "NO_TAGS"),
    ],
)
def test_too_little_data_is_refused_with_its_reason(values, ask, reason):
    with pytest.raises(Unavailable, match=reason):
        ask(review_of(trace(values)))


def test_withheld_figures_carry_their_reason():
    minutes = 5 * np.arange(864)
    glucose = wander(3, 5)
    mixed = record(rows(Kind.SENSOR, minutes, glucose), rows(Kind.SENSOR, minutes + 2, glucose + 80))
    assert review_of(mixed).summary()["mean"] is None
    assert "never averaged" in explain(review_of(mixed).summary()["withheld"])
    assert review_of(trace([100]), days(5, 6)).summary()["withheld"].reason is Reason.NO_READINGS


def test_fingerstick_months_beside_sensor_months_are_a_log_and_are_not_compared_with_them():
    both = record(
        rows(Kind.METER, 480 + DAY * np.arange(10), [200] * 10),
        rows(Kind.SENSOR, 10 * DAY + 5 * np.arange(2880), [100] * 2880),
    )
    assert review_of(both, days(0, 10)).summary()["mean"] == 200
    assert review_of(both, days(10, 20)).before is None
    whole = review_of(both)
    assert whole.metrics.mean == 100
    assert "leave out 10 fingersticks from days without a sensor" in text.shortfall(whole)
    assert [day.shares.whole(Band.IN_RANGE) for day in whole.days] == [0] * 10 + [100] * 10
    with pytest.raises(Unavailable, match="NEEDS_SENSOR"):
        review_of(both, days(0, 10)).typical_day()
    with pytest.raises(Unavailable, match="NO_FINGERSTICKS"):
        assert review_of(both, days(10, 20)).logbook


def test_answers_for_other_periods_parts_and_targets_are_kept_apart():
    review = review_of(trace([60] * 72 + [150] * 216 + [200] * 144))
    shares = [
        some.shares.whole(Band.IN_RANGE)
        for some in (review, review.over(days(0, 1)), type(review)(review.person, days(0, 1), DAYTIME))
    ]
    assert shares == [50, 75, 100]
    assert review_of(review.record, target=TARGETS["pregnancy"], cache=review.cache).shares.whole(Band.IN_RANGE) == 0
