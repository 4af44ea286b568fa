import math

import pytest

from glucoscope.presentation.messages.backtest.across import trained_on_line
from glucoscope.presentation.messages.backtest.pooled import difference_finding, trained_on_note


@pytest.mark.parametrize(("known", "words"), [(True, "may do better"), (False, "was not trained"), (None, "unknown")])
def test_the_verdict_says_what_is_known_of_the_defaults_training(known, words):
    assert words in trained_on_line(known)


def test_none_is_said_only_where_it_is_known_of_everyone():
    assert "none" in trained_on_note(0, 0, False)
    assert trained_on_note(0, 3, False).startswith("For 3 of these people it is unknown")
    assert "2 of these people, so it may do better" in trained_on_note(2, 0, False)
    assert "only a tuned score" in trained_on_note(2, 0, True)


@pytest.mark.parametrize(
    ("low95", "difference", "high95", "title"),
    [
        (-0.3, -0.2, -0.1, "“A” has less error than “B”"),
        (0.1, 0.2, 0.3, "“B” has less error than “A”"),
        (-0.3, -0.2, 0.0, "No clear difference"),
        (math.nan, -0.2, math.nan, "No clear difference"),
    ],
)
def test_a_winner_is_named_only_if_the_interval_leaves_out_zero(low95, difference, high95, title):
    paired = {"low95": low95, "difference": difference, "high95": high95, "people": 4, "better": 3}
    finding = difference_finding(paired, "A", "B")
    assert finding.title.startswith(title)
    assert "nan" not in " ".join(finding)
