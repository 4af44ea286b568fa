"""Plots, and where a click or a drag on one leads."""

from typing import Any

import dash
import pandas as pd
from dash import MATCH, Input, ctx, dcc, html, set_props

from dashboard.components.view import parse_time
from dashboard.components.widgets import Changes, attributes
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

_AROUND_A_POINT = pd.Timedelta(hours=6)
_ANY_GRAPH = {"graph": MATCH, "leads_to": MATCH, "scroll": MATCH}
_BARS = "bars:"


def plot(name: str, figure: Figure, label: str, height: int, zooms: bool = False, selects: str = "") -> html.Div:
    """A click leads where the figure's `layout.meta` says. With `zooms`, a drag along time sets the period.

    `selects` names a parameter that gets "LOW-HIGH" from the [low, high] customdata of clicked or brushed bars.
    """
    layout = {"height": height} | figure["layout"]
    meta = layout.get("meta") or {}
    leads_to = f"{_BARS}{selects}" if selects else meta.get("parameter") or ""
    graph = dcc.Graph(
        id={"graph": name, "leads_to": leads_to, "scroll": meta.get("scroll") or ""},
        figure={"data": figure["data"], "layout": layout},
        config=CONFIG,
        style={"height": layout["height"]},
    )
    return html.Div(graph, className="plot zooms" if zooms else "plot", role="group", **attributes(aria_label=label))


def register(app: dash.Dash) -> None:
    """Zooming is in assets/address.js, since it must not wait for the server."""

    @app.callback(Input(_ANY_GRAPH, "clickData"), Input(_ANY_GRAPH, "selectedData"), prevent_initial_call=True)
    def follow_points(_clicked: Any, _selected: Any) -> None:
        graph = ctx.triggered_id
        points = (ctx.triggered[0]["value"] or {}).get("points")
        if points and (changes := destination(graph["leads_to"], graph["scroll"], points)):
            set_props("go", {"data": changes})
            set_props(graph, {"clickData": None})  # or a second click on the same point would be no change


def destination(leads_to: str, scroll: str, points: list[dict[str, Any]]) -> Changes:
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
