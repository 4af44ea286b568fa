from dataclasses import replace

import pytest

from glucoscope.backtest.night_scores import Contrast, Trait
from glucoscope.backtest.scoring.low_warnings import Warnings
from glucoscope.backtest.verdict import Lead, Verdict
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest import nights, pooled, ranking, trust
from tests.making import MONDAY

VERDICT = Verdict("arima", "ARIMA", 18, Lead(12.4, (-3, 20)), "ar2", "AR", Lead(2, (1, 3)), 60, 1200, 0, 6, MONDAY)


def test_the_verdict_tells_a_clear_lead_from_chance():
    title, text = ranking.verdict_finding(VERDICT, Unit.MMOL)
    assert title == "ARIMA is best 1 h ahead, with 12% less error than “stays the same”"
    assert text.startswith("Its typical error (RMSE) is 1.0 mmol/L. Its lead may be chance.")
    details = ranking.verdict_details(VERDICT)
    assert "its lead is −3% to 20%. It has 2.0% less error than the next best, AR. That is more than chance." in details
    behind = replace(VERDICT, over_last_value=Lead(-1, None), horizon_min=None)
    assert (
        ranking.verdict_finding(behind, Unit.MGDL).title
        == "No model is better than “stays the same” at the next reading"
    )


@pytest.mark.parametrize(
    ("lows", "warned", "lead_min", "title"),
    [
        (1, 0, None, "It warned of 0 of 1 low. False warnings a day: 1.5"),
        (3, 2, 20, "It warned of 2 of 3 lows, typically 20 min before. False warnings a day: 1.5"),
    ],
)
def test_warnings_count_the_lows(lows, warned, lead_min, title):
    assert trust.warnings_finding(Warnings(25, 30, 4, lows, warned, lead_min, 1.5), Unit.MGDL).title == title


def test_no_model_is_called_best_across_people_if_none_gains():
    best = {"ratio": 1.02, "people": 4, "low95": 0.9, "high95": 1.1}
    assert pooled.pooled_finding(best, "ARIMA", 30, 0).title.startswith(
        "No model is better than “stays the same” 30 min ahead"
    )


def test_a_trait_is_given_in_its_own_unit():
    assert nights.means(Contrast(Trait.INSULIN, 1.26, 0.5, True), Unit.MMOL) == ["1.3 U", "0.5 U"]
    assert nights.means(Contrast(Trait.CHANGE, -18, 9, True), Unit.MMOL) == ["−1.0 mmol/L", "+0.5 mmol/L"]
