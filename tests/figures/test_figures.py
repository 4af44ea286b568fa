import json

import numpy as np
import plotly.graph_objects as go
from hypothesis import given
from hypothesis import strategies as st

from glucoscope.figures.downsample import outline
from glucoscope.figures.lanes import lanes
from glucoscope.figures.theme import Look
from glucoscope.figures.trace import trace_figure
from glucoscope.model.period import Period
from tests.making import at, rows, simulated, trace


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


def test_the_trace_is_valid_plotly_small_and_in_local_time():
    year = simulated(365)
    drawn = trace_figure(year, year.span, Look(), lanes=lanes(year, year.span, Look()))
    assert go.Figure(drawn).data[0].x[0] == "2025-01-06T00:00:00"
    assert len(json.dumps(drawn)) < 200_000


def test_the_low_part_of_the_line_starts_and_ends_on_the_limit():
    dip = trace([80, 60, 100])
    path = trace_figure(dip, dip.span, Look())["layout"]["shapes"][1]["path"]
    assert path.replace("2024-03-18_", "") == "M00:02:30,70.0L00:05:00,60.0L00:06:15,70.0"


def test_doses_show_one_by_one_in_a_day_and_as_amounts_a_day_in_a_quarter():
    doses = trace([100], rows("bolus", [480, 490, 1200, 1440 * 6, 1440 * 7], [4, 1.5, 6, 8.5, 30]))
    assert lanes(doses, Period(at(0), at(1440)), Look()).traces[0]["text"] == ["5.5 U", "6 U"]
    assert lanes(doses, Period(at(0), at(1440 * 90)), Look()).traces[0]["text"] == ["10 U", "30 U"]


def test_a_note_stays_text_in_a_plot():
    noted = trace([100], rows("note", [0], [np.nan], note="<b>%{x}</b>"))
    assert lanes(noted, noted.span, Look()).traces[0]["text"] == ["&lt;b&gt;%&#123;x}&lt;/b&gt;"]
