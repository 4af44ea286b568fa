import pandas as pd
import pytest

from dashboard.pages import explore, live
from glucoscope.backtest.live import Live
from tests.making import at, trace, wander
from tests.review.making import DAY, days, review_of, view_of

LAST_MIN = 4 * DAY - 5
RECORD = trace(wander(4, 1))


@pytest.mark.parametrize(
    ("age_min", "period", "is_current"),
    [(0, None, True), (14, None, True), (15, None, False), (-60, None, False), (0, days(0, 2), False)],
)
def test_only_a_fresh_reading_in_the_period_is_current(age_min, period, is_current):
    assert review_of(RECORD, period).is_current(at(LAST_MIN + age_min)) == is_current


def test_the_trace_of_a_connected_person_ends_in_the_forecast_until_their_readings_are_stale(monkeypatch):
    view = view_of(RECORD)

    def trace_at(now):
        monkeypatch.setattr(live, "local_now", lambda *_: now)
        figure = explore.trace.make(view).figure
        return figure["layout"]["xaxis"]["range"][1], [drawn for drawn in figure["data"] if drawn["name"] == "Forecast"]

    assert trace_at(at(LAST_MIN + 3))[1] == []
    for job in Live(view.person).jobs():
        job.run()
    axis_end, (forecast,) = trace_at(at(LAST_MIN + 3))
    assert pd.Timestamp(forecast["x"][0]) == at(LAST_MIN)
    assert pd.Timestamp(forecast["x"][-1]) == pd.Timestamp(axis_end) > at(4 * DAY)
    assert trace_at(at(LAST_MIN + 20))[1] == trace_at(None)[1] == []
    assert live.preparing.make(view) is None
