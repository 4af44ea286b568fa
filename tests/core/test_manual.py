"""The manual's numbers are the code's."""

import pytest

from glucoscope.core import limits, strays, streams
from glucoscope.core.merging import matching
from glucoscope.core.pump import day_totals, delivery, pump_log
from tests.servers import ROOT

PHRASES = {
    "merging": [
        f"gaps of over {limits.GAP_MIN} minutes",
        f"share {streams.CLASH_SHARED_HOURS} hours or more, differ by {streams.CLASH_DIFFERENCE:.0%} or more",
        f"r under {streams.CLASH_CORRELATION}",
        f"kind and amount, within {matching.SAME_ENTRY_MIN} minutes",
        f"within {matching.SAME_AUTOMATIC_DOSE_MIN} minutes, because",
        f"Up to {strays.SENSOR_MOST_ROWS} sensor readings, more than {strays.SENSOR_DAYS_APART} days",
        f"Up to {strays.ANY_MOST_ROWS} rows of any kind, more than {strays.ANY_DAYS_APART / 365:g} years",
        f"no more than {strays.MOST_SHARE:.0%}",
    ],
    "pumps": [
        f"comes within {pump_log.RESTATED_WITHIN_MIN / 60:g} hours",
        f"until {pump_log.PAST_THE_LOG_MIN / 60:g} hours after",
        f"for {pump_log.LONGEST_SILENCE_MIN / 1440:g} days at most",
        f"of it, at most {delivery.LOOP_SILENCE_MIN / 60:g} hours apart",
        f"spread over {delivery.MICRO_DOSE_MIN} minutes",
        f"pause of up to {delivery.LONGEST_ZERO_DELIVERY_MIN / 60:g} hours",
        f"more than {day_totals.AGREES_WITHIN_UNITS:g} U and {day_totals.AGREES_WITHIN_SHARE:.0%}",
        f"more than {strays.LONGEST_SPAN_YEARS} years",
        f"under {limits.COMPLETE_DAY_SHARE:.0%} of a day",
    ],
}


@pytest.mark.parametrize("page", PHRASES)
def test_the_manual_gives_the_rules_own_numbers(page):
    text = " ".join((ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8").split())
    assert [phrase for phrase in PHRASES[page] if phrase not in text] == []
