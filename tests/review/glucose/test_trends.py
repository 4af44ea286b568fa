import numpy as np
import pytest

from glucoscope.core.kinds import Kind
from glucoscope.presentation.messages.review import trends
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from tests.making import record, rows, trace
from tests.review.making import DAY, NAN, pump_user, review_of


def test_each_week_has_the_figures_of_that_week_as_a_period():
    review = review_of(pump_user())
    summaries = review.summaries(Step.WEEK)
    assert [(summary.lows, summary.is_thin) for summary in summaries] == [(7, False), (7, False), (2, True)]
    for summary in summaries:
        week = review.over(summary.period)
        assert summary.shares.percents == pytest.approx(week.shares.percents)
        assert (summary.mean_mgdl, summary.wear, summary.dose) == pytest.approx(
            (week.metrics.mean, week.metrics.wear, 29)
        )


def test_a_month_without_a_sensor_shows_its_fingersticks_and_is_no_trend_with_the_others():
    april = 14 * DAY
    both = record(
        rows(Kind.METER, np.arange(0, april, 360), [60, 200] * 28),
        rows(Kind.SENSOR, april + 15 * np.arange(96 * 30), [100] * 96 * 30),
    )
    march, april = summaries = review_of(both).summaries(Step.MONTH)
    assert (march.wear, march.fingersticks, march.lows, march.mean_mgdl) == (None, 56, 28, 130)
    assert (april.wear, april.shares.whole(Band.IN_RANGE)) == (100, 100)
    assert trends.long_view(summaries, Step.MONTH).title == "Too few full months to show a trend"


def test_an_hour_with_a_low_shows_the_low():
    hours = review_of(trace([100] * 6 + [200] * 6 + [NAN] * 12 + [200] * 11 + [50])).hour_map
    assert hours.mgdl[0, :3].tolist() == pytest.approx([150, NAN, 50], nan_ok=True)
