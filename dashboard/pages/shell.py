"""What surrounds every page: the links, the person, the period and the unit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dash
import dash_mantine_components as dmc
import pandas as pd
from dash import Input, Output, State, callback, dcc, html, set_props

from dashboard.pages import data, distraction, explore, forecast, outliers, overview, report
from dashboard.pages.panels import hold_back, in_browser, once_drawn
from dashboard.pages.view import PRESETS, UNITS, VIEW, View
from dashboard.pages.widgets import date_range, go_button, grouped_options, notice, page, segmented, select
from dashboard.web.guards import message_for
from glucoscope.analysis.soundness import file_findings
from glucoscope.model.errors import GlucoscopeError
from glucoscope.text.quality.cautions import disclosure, doubt


@dataclass(frozen=True)
class Page:
    path: str
    name: str
    layout: Callable[..., html.Div]


PAGES = (
    Page("/", "Overview", overview.layout),
    Page("/explore", "Explore", explore.layout),
    Page("/forecast", "Forecast", forecast.layout),
    Page("/outliers", "Outliers", outliers.layout),
    Page("/distraction", "Distraction", distraction.layout),
    Page("/report", "Report", report.layout),
    Page("/data", "Data", data.layout),
)
# Each has a store that assets/address.js keeps in step with the URL.
_PARAMETERS = ("day", "days", "bars", "at", "point", "study", "participant", "entry")
_STORES = (
    "view",
    "view-later",
    "shown",
    "go",
    "upload",
    "job-request",
    "job-progress",
    "job-running",
    "job-outcome",
    "job-cancel",
    "job-news",
)
_TOP_CARDS = ("ranges", "findings", "lows", "trace", "flagged", "verdict", "replay", "rule")
_THEME = {
    "primaryColor": "blue",
    "primaryShade": 8,
    "defaultRadius": "md",
    "fontFamily": "Inter, system-ui, -apple-system, Segoe UI, sans-serif",
    "respectReducedMotion": True,
}


def layout(hosted: bool) -> dmc.MantineProvider:
    links = [html.A(each.name, href=each.path, **{"data-to": each.path}) for each in PAGES]
    toggle = dmc.ColorSchemeToggle(
        lightIcon=html.Span(className="icon sun"),
        darkIcon=html.Span(className="icon moon"),
        color="gray",
        **{"aria-label": "Switch between light and dark"},
    )
    brand = html.A(
        [html.Img(src="/assets/logo.svg", alt=""), "Glucoscope"], href="/", className="brand", **{"data-to": "/"}
    )
    where = (
        "Your files are private to this browser, and are erased after 24 idle hours."
        if hosted
        else "Your data stay on this computer."
    )
    parts = [
        html.A("Skip to the content", href="#content", className="skip"),
        html.Header(
            [
                brand,
                html.Nav(links, **{"aria-label": "Pages"}),
                html.Button("Add data", className="button primary", **{"data-pick": ""}),
                toggle,
            ],
            className="top",
        ),
        html.Main([_toolbar(), html.Div(id="notices"), html.Div(dash.page_container, id="content", tabIndex=-1)]),
        html.Footer(
            "Glucoscope reviews past data. "
            f"It is not a medical device, raises no alarms and never suggests a dose. {where}",
            className="bottom",
        ),
        dmc.NotificationContainer(id="toasts"),
        dcc.Location(id="url", refresh="callback-nav"),
        *(dcc.Store(id=name) for name in (*_STORES, *(f"url-{name}" for name in _PARAMETERS))),
    ]
    return dmc.MantineProvider(parts, theme=_THEME, defaultColorScheme="auto")


def not_found(**_: str) -> html.Div:
    return page("Not found", notice("There is no such page.", go_button("Go to the Overview", path="/")))


def show_error(error: Exception) -> None:
    toast = {"action": "show", "id": "error", "message": message_for(error), "color": "red", "autoClose": 8000}
    set_props("toasts", {"sendNotifications": [toast]})


def _toolbar() -> html.Div:
    arrows = [
        html.Button(text, className="button", **{"data-shift": step, "aria-label": f"{name} period"})
        for text, step, name in (("‹", -1, "Previous"), ("›", 1, "Next"))
    ]
    parts = [
        select("person", "Person", width=240, searchable=True, limit=300, nothingFoundMessage="Nobody by that name"),
        segmented("period", "Period", PRESETS, "14"),
        html.Div([arrows[0], date_range("dates", "Dates"), arrows[1]], className="dates"),
        segmented("unit", "Unit", {key: unit.value for key, unit in UNITS.items()}),
    ]
    return html.Div(parts, className="toolbar")


@callback(Output("shown", "data"), Output("notices", "children"), VIEW)
def show_view(parameters: dict[str, Any] | None) -> tuple[dict[str, Any], list[html.Div]]:
    """The browser sets the toolbar from `shown`, touching only the controls that differ."""
    view = View(parameters or {})
    shown = {"people": grouped_options([entry for entry in view.workspace.entries() if not entry.is_study])}
    try:
        period, span = view.period, view.person.original.span
    except GlucoscopeError as error:
        return shown, [notice(str(error), tone="warning")]
    return shown | {
        "person": view.person.id,
        "period": view.preset,
        "dates": [f"{period.start:%Y-%m-%d}", f"{period.end - pd.Timedelta(seconds=1):%Y-%m-%d}"],
        "unit": next(key for key, unit in UNITS.items() if unit is view.unit),
        "from": period.start.isoformat(),
        "to": period.end.isoformat(),
        "can_shift": {"-1": period.start > span.start, "1": period.end < span.end},
    }, _notices(view)


def _notices(view: View) -> list[html.Div]:
    person = view.person
    findings = person.cache.remember(f"findings:{view.record.digest}", lambda: file_findings(view.record.sensor))
    notices = [notice(f"{finding.title}.", finding.text, tone="warning") for finding in findings]
    if excluded := disclosure(person, view.period):
        notices.append(notice(excluded, go_button("Review", path="/outliers", scroll="exclusions")))
    if doubted := doubt(person, view.period):
        notices.append(notice("Worth checking.", f"{doubted} ", go_button("Review", path="/outliers"), tone="warning"))
    if not len(person.original.glucose):
        notices.append(
            notice(
                "No glucose readings.",
                "These files hold only doses, meals or notes. Add the sensor's or meter's export to the same person.",
                tone="warning",
            )
        )
    return notices


in_browser("start", Output("view", "data"), Input("url", "href"), at_start=True)
hold_back("view", until=_TOP_CARDS)
in_browser(
    "showBelow", Output("below", "children"), Input("below-waiting", "data"), *once_drawn(_TOP_CARDS), at_start=True
)
in_browser("go", Input("go", "data"))
_CONTROLS = ("person", "period", "dates", "unit")
in_browser(
    "showToolbar", Input("shown", "data"), State("person", "data"), *(State(name, "value") for name in _CONTROLS)
)
for _name in _CONTROLS:
    in_browser("followToolbar", Input(_name, "value"))
