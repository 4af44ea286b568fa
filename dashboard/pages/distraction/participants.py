"""Participants: their tests as small panels, their response times, and their rates."""

from typing import Any

import pandas as pd
from dash import Input, Output, callback, html

from dashboard.pages.distraction.study import Study, study_download, study_of, study_panel
from dashboard.pages.downloads import download_button
from dashboard.pages.panels import Panel, card, in_browser
from dashboard.pages.view import VIEW, View, parameter
from dashboard.pages.widgets import MOST_ROWS, choices, column, grid, page_of, pager, select
from glucoscope.figures.distraction import response_histogram, test_panels
from glucoscope.model.errors import GlucoscopeError
from glucoscope.quality.old.distraction import TEST
from glucoscope.text.words import count

_EVERYONE, _FIRST = "all", "1"
_PARTICIPANT = parameter("participant")
_TESTS_A_PAGE = 9


def cards() -> list[html.Section]:
    columns = [
        column("participant", "Participant", minWidth=120),
        column("group", "Group", minWidth=95),
        column("tests", "Tests", number=True, minWidth=85),
        column("score", "Score", number=True, minWidth=90),
        column("slow", "Slow", number=True, minWidth=82),
        column("fast", "Fast", number=True, minWidth=82),
        column("rate", "Rate (95%)", "sure", number=True, minWidth=160),
    ]
    method = (
        "The rate is the share of a person's trials that are distraction points, with its 95% credible interval from "
        "a flat prior."
    )
    who = select("participant", "Participant", width=220, searchable=True, limit=300)
    return [
        card("tests", "Test by test", height=400, controls=who, below=pager("tests-page")),
        card("times", "Response times", 5, height=300),
        card(
            "rates",
            "Participants",
            7,
            below=grid("rates-grid", columns, 300),
            method=method,
            actions=[download_button("participants")],
        ),
    ]


def _own(study: Study, number: str | None) -> tuple[str, pd.DataFrame]:
    """The URL holds a participant's number in the study, since their id may be a name."""
    if number == _EVERYONE:
        return "Everyone", study.points
    points = study.points[study.points.number.astype(str) == (number or _FIRST)]
    if points.empty:
        raise GlucoscopeError("There is no such participant in this study.")
    return f"Participant {points.participant.iloc[0]} ({points.group.iloc[0]})", points


@callback(Output("participant", "data"), Output("participant", "value"), VIEW, parameter("study"), _PARTICIPANT)
def offer_participants(
    parameters: dict[str, Any] | None, study_id: str | None, number: str | None
) -> tuple[list[dict[str, str]], str]:
    people = study_of(View(parameters or {}), study_id, 2, "group", False).people
    names = {str(each.number): f"{each.participant} ({each.group})" for each in people.itertuples()}
    return choices({_EVERYONE: "Everyone"} | names), number or _FIRST


@study_panel("tests", _PARTICIPANT, Input("tests-page", "value"), clicks=True)
def panels(view: View, study: Study, number: str | None, page: int) -> Panel:
    name, points = _own(study, number)
    tests = list(points.groupby(TEST, sort=False).indices.values())
    shown, paging = page_of(tests, page, 4 if view.narrow else _TESTS_A_PAGE)
    title = f"{name}: {count(int(points.distraction.sum()), 'distraction point')} in {count(len(tests), 'test')}"
    text = (
        "Each panel is one test, trial by trial. "
        "The dotted line is its median, and the grey band is what counts as usual."
    )
    drawn = test_panels([points.iloc[rows] for rows in shown], number == _EVERYONE, view.narrow)
    return Panel(title, text, drawn, others={"tests-page": paging})


@study_panel("times", _PARTICIPANT)
def times(_: View, study: Study, number: str | None) -> Panel:
    name, points = _own(study, number)
    title = f"The median response takes {points.response_ms.median() / 1000:.2f} s"
    return Panel(title, f"{name}, over {count(len(points), 'trial')}.", response_histogram(points))


@study_panel("rates", graph=False)
def rates(_: View, study: Study) -> Panel:
    people = study.people
    rows = [
        {name: getattr(each, name) for name in ("participant", "group", "tests", "slow", "fast")}
        | {"id": str(each.number), "go": {"participant": each.number, "scroll": "tests"}, "score": round(each.score, 1)}
        | {"rate": round(each.rate, 2), "sure": f"{each.rate:.1f}% ({each.rate_low:.1f}–{each.rate_high:.1f})"}
        for each in people.head(2 * MOST_ROWS).itertuples()
    ]
    title = f"Rates run from {people.rate.min():.1f}% to {people.rate.max():.1f}% of trials"
    text = "Choose a row to see that participant's tests." + " The CSV has everyone." * (len(rows) < len(people))
    return Panel(title, text, others={"rates-grid": {"rowData": rows}})


study_download("participants", lambda study: study.people)
in_browser("followRow", Input("rates-grid", "selectedRows"))
in_browser("followChoice", Input("participant", "value"))
