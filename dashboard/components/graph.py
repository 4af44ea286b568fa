"""Plots, and where a click or a drag on one leads."""

from time import sleep
from typing import Any, ClassVar

import dash
import pandas as pd
from dash import ALL, MATCH, Input, Output, State, ctx, dcc, html, set_props

from dashboard.components.controls import Moment
from dashboard.components.redrawing import quick_to_redraw
from dashboard.components.view import View, parse_time
from dashboard.components.widgets import Changes, Node, attributes
from dashboard.server.permissions import open_to
from glucoscope.presentation.figures.plot_locale import locale_config
from glucoscope.presentation.figures.theme import Figure

CONFIG = {
    "displayModeBar": False,
    "showSendToCloud": False,
    "displaylogo": False,
    "doubleClick": False,  # it returns to the period before the zoom, which only the URL knows
    "showTips": False,
    "showAxisRangeEntryBoxes": False,
    "responsive": True,
}

# Left to itself, `dcc.Graph` asks for these only once it is shown, and for Plotly at an address that is never cached.
_SCRIPTS = (
    {"namespace": "plotly", "relative_package_path": "package_data/plotly.min.js"},
    {"namespace": "dash", "relative_package_path": "dcc/async-graph.js"},
    {"namespace": "dash", "relative_package_path": "dcc/async-datepicker.js"},  # it holds code that the graph shares
)
_WARM_UP = "graph-warm-up"

_AROUND_A_POINT = pd.Timedelta(hours=6)
_ANY_GRAPH = {"graph": MATCH, "leads_to": MATCH, "scroll": MATCH}
_BARS = "bars:"
_MOMENT = "moment:"
_CLICKED_IN = "~"
_DOUBLE_CLICK_S = 0.4
_REACH_PX = 40  # of a finger


class ClickedMoment(Moment):
    """The time of a clicked point. A click also says where the period began, and is void in any other.

    So the first half of a double-click, which leaves the period, opens nothing.
    """

    is_history_step: ClassVar[bool] = False

    def parse(self, text: str, view: View) -> pd.Timestamp | None:
        time, was_clicked, start = text.partition(_CLICKED_IN)
        return None if was_clicked and start != view.parameters.get("from", "") else parse_time(time)

    def set_by(self, figure: Figure, view: View, scroll: str = "") -> Figure:
        meta = {"parameter": f"{_MOMENT}{self.name}", "scroll": scroll, "from": view.parameters.get("from", "")}
        return figure | {"layout": figure["layout"] | {"meta": meta, "hoverdistance": _REACH_PX}}


def plot(name: str, figure: Figure, label: str, height: int, zooms: bool = False, selects: str = "") -> html.Div:
    """A click leads where the figure's `layout.meta` says. With `zooms`, a drag along time sets the period.

    `selects` names a parameter that gets "LOW-HIGH" from the [low, high] customdata of clicked or brushed bars.
    """
    layout = {"height": height} | figure["layout"]
    meta = layout.pop("meta", None) or {}
    leads_to = f"{_BARS}{selects}" if selects else meta.get("parameter") or ""
    graph_id = {"graph": name, "leads_to": leads_to, "scroll": meta.get("scroll") or ""}
    graph: Node = dcc.Graph(
        id=graph_id,
        figure=quick_to_redraw({"data": figure["data"], "layout": layout}),
        config=CONFIG | locale_config(),
        style={"height": layout["height"]},
    )
    if "from" in meta:  # the URL has moved on by the time that a double-click is heard of
        graph = [graph, dcc.Store(id=graph_id | {"store": "from"}, data=meta["from"])]
    return html.Div(graph, className="plot zooms" if zooms else "plot", role="group", **attributes(aria_label=label))


def warm_up() -> html.Div:
    """For the shell. React holds back the first `dcc.Graph` for 300 ms, so the first is one that is removed unseen."""
    return html.Div(dcc.Graph(), id=_WARM_UP, hidden=True)


def register(app: dash.Dash) -> None:
    """Zooming is in assets/address.js, since it must not wait for the server."""
    for script in _SCRIPTS:
        app.scripts.append_script(script)
    app.clientside_callback("() => null", Output(_WARM_UP, "children"), Input(_WARM_UP, "id"))

    @app.callback(
        Input(_ANY_GRAPH, "clickData"),
        Input(_ANY_GRAPH, "selectedData"),
        State(_ANY_GRAPH | {"store": ALL}, "data"),
        prevent_initial_call=True,
    )
    @open_to("members")
    def follow_points(_clicked: Any, _selected: Any, starts: list[str]) -> None:
        graph = ctx.triggered_id
        points = (ctx.triggered[0]["value"] or {}).get("points")
        start = starts[0] if starts else ""
        if points and (changes := destination(graph["leads_to"], graph["scroll"], points, start)):
            if start:
                sleep(_DOUBLE_CLICK_S)  # or a dialog would open under the second click
            set_props("go", {"data": changes})
            set_props(graph, {"clickData": None})  # or a second click on the same point would be no change


def destination(leads_to: str, scroll: str, points: list[dict[str, Any]], period_start: str = "") -> Changes:
    if leads_to.startswith(_MOMENT):
        time = parse_time(str(points[0].get("x")))
        clicked = time and f"{time.isoformat()}{_CLICKED_IN}{period_start}"
        return {leads_to.removeprefix(_MOMENT): clicked, "scroll": scroll} if clicked else {}
    if leads_to.startswith(_BARS):
        edges = [edge for point in points if isinstance(point.get("customdata"), list) for edge in point["customdata"]]
        return {leads_to.removeprefix(_BARS): f"{min(edges)}-{max(edges)}", "scroll": "trace"} if edges else {}
    value = points[0].get("customdata", points[0].get("x"))
    if leads_to == "between":
        return {"zoom": str(value).split("/")}
    if leads_to != "around":
        return {leads_to: value, "scroll": scroll} if leads_to else {}
    time = parse_time(str(value))
    if time is None:
        return {}
    return {"zoom": [(time - _AROUND_A_POINT).isoformat(), (time + _AROUND_A_POINT).isoformat()], "scroll": scroll}
