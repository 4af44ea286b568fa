import numpy as np
import pandas as pd
import pytest
from scipy import stats

from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind, Mark
from glucoscope.core.period import Period
from glucoscope.core.person import Note
from glucoscope.presentation.messages.review import explore, patterns, trends
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.review.glucose.autocorrelation import Rhythm, Series
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.distribution import Scale
from glucoscope.review.glucose.profile import Days
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.meals.logbook import Slot
from glucoscope.review.rates import Rate, update
from tests.making import at, record, rows, trace, wander
from tests.review.making import DAY, NAN, days, pump_user, review_of


def wave(day_count, period_h):
    noise = np.random.default_rng(0).normal(0, 5, 288 * day_count)
    return 140 + 40 * np.sin(np.arange(288 * day_count) * 2 * np.pi / (12 * period_h)) + noise


@pytest.mark.parametrize(
    ("series", "change"),
    [(Series.LEVELS, np.positive), (Series.LOGS, np.log), (Series.CHANGES, pd.Series.diff)],
)
def test_autocorrelation_is_pearsons_over_pairs_made_by_time(series, change):
    values = wander(30, 2)
    values[500:640] = values[::17] = NAN
    review = review_of(trace(values))
    curve = review.autocorrelation(series)
    for lag in (1, 30, 288, 900):
        expected = change(pd.Series(values)).autocorr(lag)
        assert curve.r[lag - 1] == pytest.approx(expected, abs=1e-6)
        pairs = review.pairs(lag, series)
        assert (pairs.r, len(pairs.now)) == (pytest.approx(expected), curve.pairs[lag - 1])


@pytest.mark.parametrize(
    ("values", "rhythm"),
    [
        (wave(14, 24), Rhythm.SHOWN),
        (wave(14, 48), Rhythm.NOT_SHOWN),  # r is near −1 at one day
        (wave(14, 24 * 14), Rhythm.NOT_SHOWN),  # a slow drift keeps r high, with no peak
        (wave(3, 24), Rhythm.UNTOLD),
    ],
)
def test_only_a_positive_peak_at_one_day_is_a_rhythm(values, rhythm):
    curve = review_of(trace(values)).autocorrelation()
    assert curve.rhythm is rhythm
    assert ("which shows a daily rhythm" in explore.close_up(curve).text) == (rhythm is Rhythm.SHOWN)


def test_a_strongly_negative_r_is_not_called_unrelated():
    alternating = record(rows(Kind.METER, 240 * np.arange(60), [80, 200] * 30))
    for series in (Series.LEVELS, Series.CHANGES):
        title = explore.memory(review_of(alternating).autocorrelation(series), series).title
        assert title.endswith("4 h apart tend to go opposite ways")


def test_a_log_with_no_short_lags_claims_nothing_about_them():
    mornings = record(rows(Kind.METER, DAY * np.arange(200), np.random.default_rng(1).normal(150, 30, 200)))
    curve = review_of(mornings).autocorrelation()
    assert explore.memory(curve, Series.LEVELS).title == "Readings 24 h apart are hardly related"
    assert explore.close_up(curve).title == "The shortest lag has too few pairs"


@pytest.mark.parametrize(
    ("values", "ask", "reason"),
    [
        ([100] * 99, lambda review: review.autocorrelation(), "FEW_PAIRS_AT_ANY_LAG"),
        ([100] * 99, lambda review: review.pairs(1), "ALL_READINGS_ALIKE"),
        ([100] * 99, lambda review: review.distribution(), "ALL_READINGS_ALIKE"),
        (range(100, 119), lambda review: review.distribution(), "FEW_READINGS_FOR_DISTRIBUTION"),
        (range(100, 119), lambda review: review.pairs(12), "FEW_PAIRS_AT_LAG"),
        ([100] * 288, lambda review: review.typical_day(), "FEW_DAYS_FOR_PROFILE"),
        ([100] * 288, lambda review: review.meals, "NO_MEALS"),
        ([100] * 20, lambda review: review.estimate(Rate.NIGHT_LOW), "NO_FULL_NIGHTS"),
        ([100] * 20, lambda review: review.estimate(Rate.DAY_LOW), "NO_FULL_DAYS"),
        ([100] * 288, lambda review: review.tags, "NO_TAGS"),
    ],
)
def test_too_little_data_is_refused_with_its_reason(values, ask, reason):
    with pytest.raises(Unavailable, match=reason):
        ask(review_of(trace(values)))


@pytest.mark.parametrize("scale", Scale)
def test_the_histogram_holds_everything_and_the_skewness_is_scipys(scale):
    values = wander(10, 4)
    distribution = review_of(trace(values)).distribution(scale)
    transform = np.log if scale is Scale.LOG else np.positive
    widths = np.diff(transform(distribution.edges))
    assert distribution.percent.sum() == pytest.approx(100)
    assert distribution.heights @ widths / widths.mean() == pytest.approx(100)
    assert distribution.skewness == pytest.approx(stats.skew(transform(values)), abs=0.002)


def test_the_profile_gives_the_percentiles_of_the_days():
    review = review_of(trace(np.repeat(100 + 2 * np.arange(21), 288)))
    assert review.typical_day().mgdl[:, 10].tolist() == pytest.approx([102, 110, 120, 130, 138])
    assert review.typical_day(Days.WEEKENDS).days == 6
    assert patterns.typical_day(review.typical_day(), Notation()).title == "Usually around 120 mg/dL at any hour"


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


@pytest.mark.parametrize(
    ("kind", "after_three_hours", "title"),
    [
        (Kind.CARBS, 0, "Glucose typically rises 70 mg/dL after breakfast"),
        (Kind.BOLUS, 0, "Glucose typically rises 70 mg/dL after breakfast-time doses"),
        (Kind.CARBS, -80, "Glucose is typically 80 mg/dL lower 3 hours after breakfast"),
    ],
)
def test_a_meals_rise_and_time_to_peak(kind, after_three_hours, title):
    day = 160 + np.interp(np.arange(0, DAY, 5), [480, 540, 660, 1000], [0, 70, after_three_hours, 0])
    meals = review_of(trace(np.tile(day, 4), rows(kind, 480 + DAY * np.arange(4), [50] * 4))).meals
    (meal,) = meals.responses
    assert (meal.meal, meal.count, meal.rise_mgdl, meal.peak_min) == (Slot.BREAKFAST, 4, 70, 60)
    assert patterns.meals(meals, Notation()).title == title


def test_a_named_meal_slot_wins_over_the_clock_and_a_lo_is_low():
    log = record(
        rows(Kind.METER, [420, 800], [80, 200]),
        rows(Kind.METER, [700], [100], detail="before breakfast"),
        rows(Kind.METER, [430], [NAN], mark=Mark.LOW),
    )
    slots = [(slot.slot, slot.readings, slot.median_mgdl, slot.low, slot.high) for slot in review_of(log).logbook.slots]
    assert slots == [(Slot.BREAKFAST, 3, 80, 1, 0), (Slot.LUNCH, 1, 200, 0, 1)]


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


def test_tagged_days_against_the_others():
    glucose = np.full((12, 288), 100.0)
    glucose[:4, :144] = 200
    notes = (
        Note("1", days(0, 3), "ill", ""),
        Note("2", Period(at(3 * DAY + 60), at(3 * DAY + 90)), "ill", "a bit"),
        Note("3", days(5, 6), "sport", ""),
        Note("4", days(6, 7), "", "no tag"),
        Note("5", days(30, 31), "travel", ""),
    )
    review = review_of(trace(glucose.ravel()), notes=notes)
    ill, sport = review.tags
    assert (ill.tagged.days, ill.tagged.mean_mgdl, ill.others.days, ill.others.mean_mgdl) == (4, 150, 8, 100)
    answer = trends.tags(review.tags)
    assert answer.title == "Days tagged “ill” were 50% in range, and the others 100%"
    assert (answer.text, trends.chance(sport)) == (
        "More than days usually differ.",
        "Too few days to tell from chance.",
    )
    assert trends.tags(review.over(days(0, 2)).tags).title == "Every day of this period is tagged “ill”"
