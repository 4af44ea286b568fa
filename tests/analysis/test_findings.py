import numpy as np
import pytest

from glucoscope.analysis.findings import findings
from glucoscope.model.limits import STANDARD
from glucoscope.model.units import Unit
from tests.making import trace, wander


def found_in(days, last=None):
    whole = trace(np.ravel(days))
    period = whole.span.last_days(last or len(days))
    return {finding.rule: finding for finding in findings(whole, period, STANDARD, Unit.MGDL)}


def calm(days):
    return wander(days, 1, 125, 0.06).reshape(days, 288)


def test_patternless_data_stay_quiet():
    with_findings = [seed for seed in range(60) if found_in(wander(28, seed, spread=0.35).reshape(28, 288), 14)]
    assert len(with_findings) <= 5  # six rules, each allowed one false finding in a hundred


def test_recurring_lows_come_first_with_their_nights():
    days = calm(14)
    days[:9, 48:84], days[:, 240:276] = 60, 220
    first, *rest = found_in(days).values()
    assert first.title == "Lows keep coming between 04:00 and 07:00"
    assert first.evidence.startswith("On 9 of 14 nights. 64% of that time is low")
    assert [str(day) for day in first.days[[0, -1]]] == ["2024-03-18", "2024-03-26"]
    assert "Highs keep coming between 20:00 and 23:00" in [each.title for each in rest]
    assert len(rest) <= 3


def test_rebounds_after_lows():
    days = calm(14)
    for day, start in enumerate(range(10, 250, 30)):
        days[day, start : start + 6], days[day, start + 14 : start + 22] = 60, 230
    assert found_in(days)["rebounds"].evidence.startswith("8 of 8 lows")


def test_a_rise_at_dawn():
    days = calm(14) + np.interp(np.arange(288), [45, 70, 90, 200], [0, 35, 35, 0])
    assert "dawn" in found_in(days)


@pytest.mark.parametrize(("shift", "word"), [(30, "higher"), (-25, "lower")])
def test_weekends(shift, word):
    days = calm(28) + shift * (np.arange(28) % 7 >= 5)[:, None]
    assert found_in(days)["weekends"].title == f"Weekends run {word} than weekdays"


def test_a_better_fortnight_and_its_best_day():
    days = wander(28, 3, 150, 0.15).reshape(28, 288)
    days[:14] += 60
    days[14:, :3], days[20] = 190, 120
    found = found_in(days, 14)
    assert found["change"].title == "More time in range than in the period before"
    assert found["best-day"].title == "The best day was Sun 7 Apr"
