import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.kinds import AUTOMATIC, EXTENDED, Kind, Mark
from glucoscope.core.period import Period
from glucoscope.core.person import Note
from glucoscope.presentation.figures.downsample import outline
from glucoscope.presentation.figures.lanes import BASAL_AXIS, draw_lanes
from glucoscope.presentation.figures.theme import Colour, Look
from glucoscope.presentation.figures.trace import trace_plot
from tests.making import at, record, rows, trace, wander
from tests.review.making import DAY, NAN, days, pump_user, review_of


def named(figure, name):
    return next(trace for trace in figure["data"] if trace["name"].replace("<br>", " ") == name)


@settings(max_examples=10)
@given(st.integers(0, 99), st.lists(st.integers(1, 49_999), max_size=30, unique=True))
def test_an_outline_keeps_the_extremes_and_breaks_at_every_gap(seed, gaps):
    values = np.random.default_rng(seed).normal(size=50_000)
    segment = np.searchsorted(sorted(gaps), np.arange(50_000), "right")
    drawn = outline(values, segment)
    assert len(drawn) < 2_200
    assert {values.argmin(), values.argmax()} <= set(drawn)
    assert (drawn < 0).sum() == len(gaps)
    joined = (drawn[1:] >= 0) & (drawn[:-1] >= 0)
    assert (segment[drawn[1:]] == segment[drawn[:-1]])[joined].all()


def test_a_year_with_many_gaps_is_valid_plotly_small_and_in_local_time():
    glucose = wander(365, 1, spread=0.4)
    glucose[np.arange(len(glucose)) % 150 > 140] = NAN
    drawn = trace_plot(review_of(trace(glucose, rows(Kind.BOLUS, DAY * np.arange(365), [5] * 365))), Look())
    assert go.Figure(drawn).data[0].x[0] == "2024-03-18T00:00:00"
    assert len(json.dumps(drawn)) < 200_000


def test_the_low_and_high_parts_of_the_line_start_and_end_on_their_limits():
    _, low, high = trace_plot(review_of(trace([80, 60, 100, 200])), Look())["layout"]["shapes"]
    assert low["path"].replace("2024-03-18_", "") == "M00:02:30,70.0L00:05:00,60.0L00:06:15,70.0"
    assert high["path"].replace("2024-03-18_", "") == "M00:14:00,180.0L00:15:00,200.0"
    assert (low["line"]["color"], high["line"]["color"]) == (Colour.LOW, Colour.HIGH)


@settings(max_examples=10)
@given(st.dictionaries(st.integers(0, DAY - 1), st.integers(1, 150), min_size=1, max_size=25), st.booleans())
def test_no_dose_of_a_day_is_moved_or_added_to_another(tenths_by_minute, narrow):
    minutes = sorted(tenths_by_minute)
    doses = [tenths_by_minute[minute] / 10 for minute in minutes]
    review = review_of(trace([100], rows(Kind.BOLUS, minutes, doses)), Period(at(-360), at(DAY)))
    (marks,) = draw_lanes(review, Look(narrow=narrow)).traces
    assert [pd.Timestamp(time) for time in marks["x"]] == [at(minute) for minute in minutes]
    assert marks["hovertext"] == [f"Bolus: {dose:g} U" for dose in doses]
    assert all(label in ("", f"{dose:g} U") for label, dose in zip(marks["text"], doses, strict=True))
    assert marks["text"][np.argmax(doses)]
    assert np.argmax(marks["marker"]["size"]) in np.flatnonzero(np.array(doses) >= max(doses) - 0.3)


def test_over_many_days_doses_are_amounts_a_day_and_say_so():
    doses = trace([100], rows(Kind.BOLUS, [480, 490, 1200, DAY * 6, DAY * 7], [4, 1.5, 6, 8.5, 30]))
    lanes = draw_lanes(review_of(doses, days(0, 90)), Look())
    assert (lanes.names, lanes.traces[0]["text"]) == (["Bolus/day"], ["10 U", "30 U"])


def test_a_day_cut_by_the_periods_edge_still_shows_its_whole_amount():
    doses = trace([100], rows(Kind.BOLUS, [480, 1200], [4, 6]))
    assert draw_lanes(review_of(doses, Period(at(720), at(6 * DAY))), Look()).traces[0]["text"] == ["10 U"]


def test_each_kind_of_dose_has_its_lane_and_an_extended_bolus_its_length():
    entries = [
        rows(Kind.BOLUS, [60], [2], detail=AUTOMATIC),
        rows(Kind.BOLUS, [120], [4], detail=EXTENDED, duration_min=90),
        rows(Kind.LONG_ACTING, [0], [10], detail="NPH"),
    ]
    lanes = draw_lanes(review_of(trace([100], *entries)), Look())
    assert lanes.names == ["Bolus", "Auto", "NPH"]
    assert lanes.traces[0]["hovertext"] == ["Bolus: 4 U over 1 h 30 min"]
    assert lanes.traces[1]["x"][:2] == ["2024-03-18T02:00:00", "2024-03-18T03:30:00"]


@pytest.mark.parametrize("narrow", [False, True])
def test_the_basal_lane_shows_rates_automation_and_suspensions(narrow):
    drawn = trace_plot(review_of(pump_user(3), days(1, 2)), Look(narrow=narrow))
    go.Figure(drawn)
    suspended = named(drawn, "Insulin stopped")
    automated = named(drawn, "Automatic basal")
    assert automated["name"] == ("Automatic<br>basal" if narrow else "Automatic basal")
    assert (suspended["x"][:2], suspended["yaxis"]) == (["2024-03-19T03:00:00", "2024-03-19T04:00:00"], BASAL_AXIS)
    assert (automated["x"][0], automated["x"][-1], max(automated["y"])) == (
        "2024-03-19T10:00:00",
        "2024-03-19T16:00:00",
        1,
    )


def test_a_meters_lo_and_hi_are_drawn():
    log = record(rows(Kind.METER, [0, 60, 120], [100, NAN, NAN], mark=["", Mark.LOW, Mark.HIGH]))
    assert [trace.get("text") for trace in trace_plot(review_of(log), Look())["data"]][-2:] == ["Lo", "Hi"]


def test_months_of_fingersticks_show_beside_a_sensors_in_a_long_period():
    both = record(
        rows(Kind.METER, [0, 200 * DAY + 5], [150, 110]),
        rows(Kind.SENSOR, 200 * DAY + 5 * np.arange(9), [100] * 9),
    )
    assert named(trace_plot(review_of(both), Look()), "Fingerstick")["y"] == [150]


def test_notes_stay_text_in_a_plot():
    words = "<b>%{x}</b>"
    noted = trace([100], rows(Kind.NOTE, [0], [NAN], note=words))
    drawn = trace_plot(review_of(noted, notes=(Note("1", days(0, 1), "", words),)), Look())
    escaped = "&lt;b&gt;%&#123;x}&lt;/b&gt;"
    assert drawn["data"][-1]["text"] == [f"Note · {escaped}"]
    assert drawn["layout"]["annotations"][0]["text"] == escaped
