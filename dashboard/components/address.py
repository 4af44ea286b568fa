"""The callbacks by which widgets, links and plots change the URL. Most run in the browser: see assets/address.js."""

from collections import defaultdict
from collections.abc import Sequence

import dash
from dash import ALL, MATCH, ClientsideFunction, Input, Output, State, dcc, set_props

from dashboard.components.controls import CONTROLS
from dashboard.components.page import Page
from dashboard.components.view import parse_time
from dashboard.components.widgets import Node, zoom_to
from dashboard.server.permissions import open_to
from glucoscope.core.period import DAY, Period


def components(pages: Sequence[Page]) -> list[Node]:
    """Setting the data of "go" to some Changes, from any callback, makes them."""
    cleared_by: dict[str, list[str]] = defaultdict(list)
    for control in CONTROLS:
        cleared_by[control.name] += control.cleared_by
    rules = {
        "clearedBy": cleared_by,
        "dialogs": [dialog.control.name for page in pages for dialog in page.dialogs],
        "noSteps": [control.name for control in CONTROLS if not control.is_history_step],
    }
    return [
        dcc.Location(id="url", refresh=False),  # changes the query, and leaves the page's layout as it is
        dcc.Location(id="navigate", refresh="callback-nav"),  # has Dash's router make a new layout
        dcc.Store(id="address-rules", data=rules),
        dcc.Store(id="go"),
    ]


def register(app: dash.Dash) -> None:
    def follow(function: str, *dependencies: Input | State) -> None:
        app.clientside_callback(ClientsideFunction("address", function), *dependencies, prevent_initial_call=True)

    graph = {"graph": MATCH, "leads_to": MATCH, "scroll": MATCH}
    app.clientside_callback(ClientsideFunction("address", "learnRules"), Input("address-rules", "data"))
    follow("go", Input("go", "data"))
    follow("followControl", Input({"control": MATCH}, "value"))
    follow("followControl", Input({"switch": MATCH}, "checked"))
    follow("followPicker", Input("person-picker", "value"))
    follow("followZoom", Input(graph, "relayoutData"))
    follow("followRow", Input({"grid": MATCH}, "cellClicked"))
    follow("followClosing", Input({"dialog": MATCH}, "opened"))
    app.callback(Input("first-date", "value"), Input("last-date", "value"), prevent_initial_call=True)(_follow_dates)
    links = {"menu": ALL}
    app.clientside_callback(
        ClientsideFunction("address", "menuLinks"), Output(links, "href"), Input("url", "search"), State(links, "id")
    )


@open_to("members")
def _follow_dates(first: str | None, last: str | None) -> None:
    days = [day for day in (parse_time(first or ""), parse_time(last or "")) if day is not None]
    if len(days) == 2:
        set_props("go", {"data": {**zoom_to(Period(min(days), max(days) + DAY)), "unzoomed": None}})
