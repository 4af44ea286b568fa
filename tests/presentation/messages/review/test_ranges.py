import pytest

from glucoscope.core.language.message import Message
from glucoscope.core.limits import TARGETS
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review import ranges
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.storage.settings import target_in
from tests.making import trace
from tests.review.making import NAN, days, review_of


def test_the_low_goal_includes_very_low_and_a_near_miss_shows_its_decimals():
    values = [50] * 9 + [60] * 35 + [100] * 696 + [200] * 220 + [300] * 40
    lines = ranges.band_lines(review_of(trace(values)), Unit.MMOL)[::-1]
    assert [line.met for line in lines] == [True, None, False, None, True]
    totals = ranges.totals(review_of(trace(values)), Unit.MMOL)
    assert [(total.goal, total.met) for total in totals] == [("under 4%", False), ("under 25%", False)]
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


@pytest.mark.parametrize(
    ("earlier", "said"),
    [
        ([100] * 288, "The same as in"),
        ([200] * 288, "That is unlikely to be chance."),
        ([100] * 100 + [NAN] * 188, "Only 34% of that time has readings"),
        ([100] * 60 + [NAN] * 228, "too little data"),
    ],
)
def test_the_period_before_says_how_far_it_can_be_trusted(earlier, said):
    review = review_of(trace(earlier * 5 + [100] * 288 * 5), days(5, 10))
    assert said in ranges.against_before(review, Notation())


def test_one_bad_day_may_be_chance():
    review = review_of(trace([100] * 288 * 9 + [200] * 288), days(5, 10))
    assert ranges.against_before(review, Notation()).endswith("22 Mar 2024. That may be chance.")


def test_every_targets_label_is_marked_for_translation():
    assert all(
        isinstance(target.label, Message) for target in (*TARGETS.values(), target_in({"target": "custom:80:160"}))
    )


def test_fewer_lows_are_told_though_time_in_range_is_the_same():
    review = review_of(trace(([60] * 12 + [100] * 276) * 14 + ([200] * 12 + [100] * 276) * 14), days(14, 28))
    said = ranges.against_before(review, Notation())
    assert said == "The same as in 18 Mar – 31 Mar 2024. Lows went from 7.0 to 0.0 a week."
