from dataclasses import replace

import pytest

from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.live import Live, without_changing_days
from glucoscope.backtest.models import default
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Person
from glucoscope.presentation.figures.replay import live_traces
from glucoscope.presentation.figures.theme import Look
from tests.making import at, trace, wander

VALUES = wander(11, 0)


def refreshed(person, readings):
    """With more readings, and an edit in the last two days."""
    values = VALUES[:readings].copy()
    values[-500] += 30
    return replace(person, original=trace(values))


def test_a_refresh_predicts_from_the_new_reading_and_fits_nothing(monkeypatch):
    monkeypatch.setattr(default, "_TUNING_STEPS_A_DAY", 1)
    person = Person.of(trace(VALUES[:2700]))
    with pytest.raises(Unavailable, match="NONE_READY"):
        Live(person).forecast()
    Live(person).jobs()[0].run()

    later = refreshed(person, 3100)
    ahead = Live(later).forecast()
    assert (ahead.moment.time, ahead.until) == (at(5 * 3099), at(5 * 3099 + 120))
    from_monday = Backtest(later, ["default"], test_from=at(7 * 1440)).result("default")
    assert ahead.result.mgdl[-1] == pytest.approx(from_monday.mgdl[-1], abs=0.02)
    *bands, line = live_traces(ahead, Look())
    assert ([band["name"] for band in bands], line["y"][0]) == (["95% band", "80% band"], VALUES[3099])


def test_a_new_user_has_a_forecast_after_an_hour():
    with pytest.raises(Unavailable, match="TOO_FEW_FOR_NOW"):
        Live(Person.of(trace(VALUES[:12]))).jobs()
    live = Live(Person.of(trace([120] * 13)))
    live.jobs()[0].run()
    assert live.forecast().result.mgdl[-1, 0] == pytest.approx(120, abs=5)


def test_a_missing_model_file_is_named_as_the_cause(monkeypatch, tmp_path):
    monkeypatch.setenv("GLUCOSCOPE_MODEL", str(tmp_path / "gone.npz"))
    live = Live(Person.of(trace([120] * 13)))
    live.jobs()[0].run()
    with pytest.raises(Unavailable, match="MODEL_FILE_UNREADABLE"):
        live.forecast()


def test_the_backtest_of_a_growing_record_stands_still_through_a_days_refreshes():
    person = Person.of(trace(VALUES[:2900]))
    keys = [
        Backtest(without_changing_days(grown), ["ar2"]).jobs()[0].key for grown in (person, refreshed(person, 3100))
    ]
    assert keys[0] == keys[1]
    assert len(without_changing_days(person).record.sensor) == 8 * 288
    assert len(without_changing_days(Person.of(trace(VALUES[:700]))).record.sensor) == 700
