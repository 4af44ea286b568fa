import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from glucoscope.backtest.features import BedtimeFeatures
from glucoscope.backtest.night_scores import Trait
from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.core.record import Record
from glucoscope.presentation.messages.backtest.nights import nights_finding
from glucoscope.presentation.messages.review.notation import Notation
from tests.backtest.given import backtest, fingersticks, pump_days
from tests.making import at, trace, wander


def slot(day, hour):
    return round(288 * day + 12 * hour)


def test_a_night_runs_from_after_23_to_6_and_no_low_is_said_only_where_it_could_be_seen():
    values = wander(8, 0, 130, 0.05)
    values[slot(1, 6)] = 69
    values[slot(2, 6) + 1] = 50
    values[slot(2, 23)] = 65
    values[slot(4, 1) : slot(4, 4)] = np.nan
    values[slot(5, 1) : slot(5, 4)] = np.nan
    values[slot(5, 5)] = 60
    values[slot(5, 22.5) : slot(5, 23.5)] = np.nan
    values[slot(7, 3)] = 70
    nights = backtest(trace(values)).nights()
    assert list(nights) == ["person", "night", "p_low", "went_low"]
    assert dict(zip(nights.night.str[-2:], nights.went_low.astype(str).fillna("unknown"), strict=True)) == {
        "18": "True",
        "19": "False",
        "21": "unknown",
        "22": "True",
        "24": "False",
        "25": "unknown",
    }
    assert backtest(trace(values), period=Period.day_of(at(1440))).nights().night.tolist() == ["2024-03-19"]


def test_the_chance_at_bedtime_knows_nothing_later():
    whole = pump_days(24)
    expected = backtest(whole).nights().set_index("night").p_low
    for night in expected.index[[0, 3, 15]]:
        cut = Record("Test", whole.rows[whole.rows.time <= pd.Timestamp(f"{night} 23:00")])
        assert backtest(cut).nights().p_low.iloc[-1] == pytest.approx(expected[night], abs=2e-4)


def test_nights_that_begin_lower_and_go_low_are_told_apart():
    values = wander(21, 0, 150, 0.04)
    goes_low = np.arange(20) % 4 < 2
    for day in np.flatnonzero(goes_low):
        values[slot(day, 20) : slot(day + 1, 7)] -= 55
        values[slot(day + 1, 3)] = 60
    scores = backtest(trace(values)).night_scores()
    nights = scores.nights
    assert (len(nights), scores.lows) == (20, 10)
    assert scores.auc == pytest.approx(roc_auc_score(nights.had_low, nights.p_low))
    assert scores.auc > 0.9 > scores.own_rate_auc
    assert nights.own_rate[:3] == pytest.approx([0.4 / 2, 1.4 / 3, 2.4 / 4])
    assert sum(group.count for group in scores.reliability) == 20
    assert (scores.contrasts[0].trait, scores.contrasts[0].is_clear) == (Trait.GLUCOSE, True)
    bedtimes = values[slot(0, 23) :: 288][:20]
    finding = nights_finding(scores, Notation())
    assert finding.title.startswith("10 of 20 nights had a low")
    assert f"began at {bedtimes[goes_low].mean():.0f} mg/dL on average" in finding.text
    assert f"and the others at {bedtimes[~goes_low].mean():.0f} mg/dL" in finding.text


@pytest.mark.parametrize(
    ("record", "reason"),
    [(trace([100] * 200), "NO_NIGHTS"), (trace([100] * 290), "NO_NIGHTS"), (fingersticks(30), "SENSORS_ONLY")],
)
def test_without_a_whole_night_there_are_no_night_scores(record, reason):
    with pytest.raises(Unavailable, match=reason):
        backtest(record).night_scores()


def at_bedtime(record, origin, *names):
    return BedtimeFeatures(record).at(np.array([origin]), names)[0]


def test_what_followed_a_level_counts_only_once_a_night_has_passed():
    # One low at noon, on a flat 100. By 19:00 only the readings before noon have had their seven hours.
    values = np.full(slot(1, 0), 100.0)
    values[slot(0, 12)] = 60
    likeness = np.exp(-((np.log(100 / np.array([80, 100, 125, 155, 195, 250])) / 0.15) ** 2) / 2)
    each = (likeness**2).sum() * 5 / 240
    chance = (0.6 + 7 * 12 * each) / (3 + (12 * 12 - 1) * each)
    (feature,) = at_bedtime(trace(values), slot(0, 19), "low_after_level")
    assert feature == pytest.approx(np.log(chance / (1 - chance)) + 1.4, abs=1e-4)


def test_a_sensor_is_taken_as_new_after_a_gap_of_90_minutes():
    values = np.full(slot(6, 0), 100.0)
    values[slot(2, 23) - 17 : slot(2, 23)] = np.nan
    values[slot(3, 12) - 16 : slot(3, 12)] = np.nan
    record = trace(values)
    # The record begins on a Monday, so these are Thursday and Friday at 23:00.
    thursday, friday = (slot(day, 23) - 33 for day in (3, 4))
    assert at_bedtime(record, thursday, "new_sensor", "weekend_ahead") == pytest.approx([np.exp(-1), 0])
    assert at_bedtime(record, friday, "new_sensor", "weekend_ahead") == pytest.approx([np.exp(-2), 1])


@pytest.mark.parametrize(("mgdl", "lbgi"), [(70, 7.755), (150, 0)])
def test_the_low_risk_is_the_lbgi(mgdl, lbgi):
    assert at_bedtime(trace([mgdl] * 100), 99, "low_risk_1d") == pytest.approx([np.log(lbgi + 0.1)], abs=1e-3)
