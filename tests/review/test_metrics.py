import math
import statistics

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind, Mark
from glucoscope.core.limits import TARGETS
from glucoscope.core.period import Period
from glucoscope.core.units import Unit, mmol_to_mgdl
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.review import metrics as text
from glucoscope.presentation.messages.review import ranges
from glucoscope.presentation.messages.review.notation import Notation, percent
from glucoscope.presentation.messages.review.unavailable import SENTENCES
from glucoscope.review.day_part import DAYTIME, NIGHT, DayPart
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE, Band, Shares, band_of
from glucoscope.review.reasons import Reason
from tests.making import at, record, rows, trace, wander
from tests.review.making import DAY, NAN, days, review_of


def test_the_cut_offs_in_both_units():
    expected = [0, 1, 1, 2, 2, 3, 3, 4]
    assert band_of(np.array([53, 54, 69, 70, 180, 181, 250, 251])).tolist() == expected
    assert band_of(mmol_to_mgdl(np.array([2.9, 3.0, 3.8, 3.9, 10.0, 10.1, 13.9, 14.0]))).tolist() == expected
    assert band_of(mmol_to_mgdl(np.array([3.4, 3.5, 7.8, 7.9])), TARGETS["pregnancy"]).tolist() == [1, 2, 2, 3]


def test_the_formulas_on_twenty_readings():
    values = [50] + [60] + [120] * 14 + [200] * 3 + [300]
    metrics = review_of(trace(values)).metrics
    risk = [1.509 * (math.log(value) ** 1.084 - 5.381) for value in values]
    assert metrics.shares().percents == pytest.approx([5, 5, 70, 15, 5])
    assert metrics.mean == pytest.approx(134.5)
    assert metrics.sd == pytest.approx(statistics.stdev(values))
    assert metrics.gmi == pytest.approx(6.52724)
    assert metrics.gri == pytest.approx(15 + 12 + 12 + 8)
    assert metrics.lbgi == pytest.approx(sum(10 * f * f for f in risk if f < 0) / 20)
    assert metrics.hbgi == pytest.approx(sum(10 * f * f for f in risk if f > 0) / 20)


def test_time_counts_and_not_the_number_of_readings():
    five_hours_each = record(
        rows(Kind.SENSOR, range(300), [200] * 300),
        rows(Kind.SENSOR, range(300, 600, 15), [100] * 20),
    )
    assert review_of(five_hours_each).metrics.mean == pytest.approx(150, abs=0.5)


def test_day_to_day_figures_pair_by_time_across_a_gap():
    metrics = review_of(trace([100] * 288 + [NAN] * 88 + [130] * 100 + [90] * 100)).metrics
    assert metrics.modd == pytest.approx(20)
    assert metrics.conga_24 == pytest.approx(statistics.stdev([30] * 100 + [-10] * 100))


def test_mage_is_the_height_of_a_regular_swing_and_a_flat_trace_has_none():
    swinging = 150 + 50 * np.cos(np.arange(1152) * 2 * np.pi / 72)
    assert review_of(trace(swinging)).metrics.mage == pytest.approx(100, abs=3)
    assert review_of(trace([100] * 99)).metrics.mage is None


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


def test_the_low_goal_includes_very_low_and_a_near_miss_shows_its_decimals():
    values = [50] * 9 + [60] * 35 + [100] * 696 + [200] * 220 + [300] * 40
    lines = ranges.band_lines(review_of(trace(values)), Unit.MMOL)[::-1]
    assert [line.met for line in lines] == [True, False, False, False, True]
    assert [line.limits for line in lines][1:4] == ["3.0–3.8", "3.9–10.0", "10.1–13.9"]
    assert (lines[2].shown, lines[2].goal) == ("70%", "over 70%; it is 69.60%")


def test_the_totals_under_and_over_the_range_follow_the_target():
    review = review_of(trace([50] * 2 + [65] * 3 + [150] * 75 + [300] * 20), target=TARGETS["pregnancy"])
    totals = [(total.label, total.shown) for total in ranges.totals(review, Unit.MGDL)]
    assert totals == [("Under 63 (TBR)", "2%"), ("Over 140 (TAR)", "95%")]


def test_a_total_is_not_the_sum_of_its_rounded_bands():
    review = review_of(trace([50] * 24 + [65] * 74 + [150] * 696 + [200] * 176 + [300] * 30))
    assert [line.shown for line in ranges.band_lines(review, Unit.MGDL)][-2:] == ["7.4%", "2.4%"]
    assert [total.shown for total in ranges.totals(review, Unit.MGDL)] == ["9.8%", "21%"]


@pytest.mark.parametrize(("day_count", "worn", "enough"), [(14, 202, True), (14, 201, False), (13, 288, False)])
def test_fourteen_days_at_seventy_percent_wear(day_count, worn, enough):
    review = review_of(trace(([100] * worn + [NAN] * (288 - worn)) * day_count))
    assert review.metrics.meets_standard == enough
    assert (text.shortfall(review) == "") == enough


def test_wear_just_under_the_standard_is_never_shown_as_meeting_it():
    review = review_of(trace(([100] * 201 + [NAN] * 87) * 14))
    assert text.headlines(review, ["wear"], Unit.MGDL)[0].value == "69"
    assert "69% wear" in text.shortfall(review)


def test_a_log_gets_shares_of_readings_and_no_sensor_metric():
    log = record(rows(Kind.METER, [0, 60, 900], [60, 100, 120]), rows(Kind.METER, [999], [NAN], mark=Mark.HIGH))
    row = review_of(log).summary()
    assert (row["data"], row["below_70"], row["above_250"]) == ("fingersticks", 25, 25)
    assert row["mean"] == pytest.approx(280 / 3)
    assert [row[key] for key in ("gmi", "gri", "mage", "wear", "low_episodes")] == [None] * 5


def test_a_period_with_only_a_lo_has_a_low_and_no_mean():
    log = record(rows(Kind.METER, [0], [100]), rows(Kind.METER, [DAY], [NAN], mark=Mark.LOW))
    review = review_of(log, days(1, 2))
    assert (review.summary()["below_54"], review.summary()["mean"]) == (100, None)
    assert text.average(review, Notation()).title == "No reading has a value"


def test_withheld_figures_carry_their_reason():
    minutes = 5 * np.arange(864)
    glucose = wander(3, 5)
    mixed = record(rows(Kind.SENSOR, minutes, glucose), rows(Kind.SENSOR, minutes + 2, glucose + 80))
    assert review_of(mixed).summary()["mean"] is None
    assert "never averaged" in explain(review_of(mixed).summary()["withheld"])
    assert review_of(trace([100]), days(5, 6)).summary()["withheld"].reason is Reason.NO_READINGS


def test_every_reason_has_a_sentence():
    assert set(SENTENCES) == set(Reason)


def test_a_change_is_from_the_period_before():
    two_days = trace([198] * 288 + [144] * 288)
    review = review_of(two_days, days(1, 2))
    (mean,) = text.headlines(review, ["mean"], Unit.MMOL)
    assert (mean.value, mean.change) == ("8.0", "−3.0")
    assert ranges.against_before(review, Notation()).startswith("Up from 0% in Mon 18 Mar 2024. There are too few days")
    assert review_of(two_days).before is None


@pytest.mark.parametrize(
    ("earlier", "said"),
    [
        ([100] * 288, "The same as in"),
        ([200] * 288, "That is more than days usually differ."),
        ([100] * 100 + [NAN] * 188, "worn for only 34% of that time"),
        ([100] * 60 + [NAN] * 228, "too little data"),
    ],
)
def test_the_period_before_says_how_far_it_can_be_trusted(earlier, said):
    review = review_of(trace(earlier * 5 + [100] * 288 * 5), days(5, 10))
    assert said in ranges.against_before(review, Notation())


def test_one_bad_day_may_be_chance():
    review = review_of(trace([100] * 288 * 9 + [200] * 288), days(5, 10))
    assert ranges.against_before(review, Notation()).endswith("22 Mar 2024. That may be chance.")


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


def test_answers_for_other_periods_parts_and_targets_are_kept_apart():
    review = review_of(trace([60] * 72 + [150] * 216 + [200] * 144))
    shares = [
        some.shares.whole(Band.IN_RANGE)
        for some in (review, review.over(days(0, 1)), type(review)(review.person, days(0, 1), DAYTIME))
    ]
    assert shares == [50, 75, 100]
    assert review_of(review.record, target=TARGETS["pregnancy"], cache=review.cache).shares.whole(Band.IN_RANGE) == 0


@pytest.mark.parametrize(("minute", "shown"), [(0, "12:00 AM"), (750, "12:30 PM"), (1385, "11:05 PM")])
def test_the_twelve_hour_clock(minute, shown):
    assert Notation(twelve_hour=True).clock(minute) == shown


def test_a_short_period_follows_the_twelve_hour_clock():
    assert Notation(twelve_hour=True).period(Period(at(60), at(840))) == "Mon 18 Mar 1:00 AM – Mon 18 Mar 2:00 PM"
