from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review import metrics as text
from glucoscope.presentation.messages.review import ranges
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.review.unavailable import SENTENCES
from glucoscope.review.glucose.metrics import METRICS, Listing
from glucoscope.review.reasons import Reason
from tests.making import trace
from tests.review.making import NAN, days, review_of


def test_wear_just_under_the_standard_is_never_shown_as_meeting_it():
    review = review_of(trace(([100] * 201 + [NAN] * 87) * 14))
    assert text.headlines(review, ["wear"], Unit.MGDL)[0].value == "69"
    assert text.shortfall(review) == "Only 69% of the time has readings. A reliable picture needs 70%."


def test_every_reason_has_a_sentence():
    assert set(SENTENCES) == set(Reason)


def test_a_change_is_from_the_period_before():
    two_days = trace([198] * 288 + [144] * 288)
    review = review_of(two_days, days(1, 2))
    (mean,) = text.headlines(review, ["mean"], Unit.MMOL)
    assert (mean.value, mean.change) == ("8.0", "−3.0")
    assert ranges.against_before(review, Notation()).startswith("Up from 0% in Mon, 18 Mar 2024. Too few days")
    assert review_of(two_days).before is None


def test_every_metric_that_has_a_tile_is_worded():
    for listing in set(Listing) - {Listing.SUMMARY}:
        assert set(text.keys_in(listing)) == {key for key, metric in METRICS.items() if listing in metric.listed_in}
    assert text.main_keys(review_of(trace([100]))) == ["mean", "gmi", "cv", "gri", "in_70_140", "wear"]
