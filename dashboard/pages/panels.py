"""A card whose title is the answer and whose plot is the evidence, and the callback that fills one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from dash import (
    ClientsideFunction,
    Input,
    Output,
    State,
    callback,
    clientside_callback,
    dcc,
    html,
    no_update,
    set_props,
)

from dashboard.pages.view import LATER_VIEW, View
from dashboard.pages.widgets import go_button
from dashboard.web.guards import message_for
from glucoscope.figures.theme import Figure
from glucoscope.model.errors import GlucoscopeError, TooLittleDataError, Unavailable

Props = dict[str, dict[str, Any]]  # by component id

_GRAPH_CONFIG = {
    "displayModeBar": False,
    "showSendToCloud": False,
    "displaylogo": False,
    "doubleClick": "autosize",
    "showTips": False,
    "showAxisRangeEntryBoxes": False,
}


@dataclass(frozen=True)
class Panel:
    title: str
    text: Any = ""
    figure: Figure | None = None
    body: Any = None
    hidden: bool = False
    empty: bool = False
    others: Props = field(default_factory=dict)  # for the card's own controls


HIDDEN = Panel("", hidden=True)


def card(
    name: str,
    topic: str,
    span: int = 12,
    *,
    height: int = 0,
    controls: Any = None,
    below: Any = None,
    method: str = "",
    actions: Sequence[Any] = (),
    hidden: bool = False,
) -> html.Section:
    """`height` keeps room for a plot while it loads; a card with none has no plot."""
    heading = html.Div(
        [
            html.P(topic, className="topic"),
            html.H2("Loading…", id=f"{name}-title"),
            html.P(id=f"{name}-text", className="lead"),
        ]
    )
    parts = [html.Header([heading] if controls is None else [heading, html.Div(controls, className="controls")])]
    if height:
        label = {"aria-labelledby": f"{name}-title"}
        parts.append(html.Div(graph(f"{name}-graph", height), className="plot", role="group", **label))
        actions = [*actions, *(_save_button(topic, kind) for kind in ("png", "svg"))]
    parts.append(html.Div(id=f"{name}-body", className="body"))
    if below is not None:
        parts.append(html.Div(below, className="below"))
    if method or actions:
        how = html.Details([html.Summary("How this is worked out"), html.P(method)]) if method else html.Span()
        parts.append(html.Footer([how, html.Div(list(actions), className="saving")]))
    return html.Section(parts, id=name, className="card hidden" if hidden else "card loading", style={"--span": span})


def graph(name: str, height: int) -> dcc.Graph:
    return dcc.Graph(id=name, config=_GRAPH_CONFIG, figure={"layout": {"height": height}})


def _save_button(topic: str, kind: str) -> html.Button:
    marks = {"data-save": kind, "aria-label": f"Download “{topic}” as {kind.upper()}"}
    return html.Button(kind.upper(), className="quiet", **marks)


def panel(
    name: str,
    *dependencies: Any,
    graph: bool = True,
    clicks: bool = False,
    zooms: bool = False,
    by_period: bool = True,
    view: Input | State = LATER_VIEW,
    blank: Props | None = None,
) -> Callable[[Callable[..., Panel]], None]:
    """Fill a card from a function of the View and the dependencies. A refusal becomes the card's text.

    Cards at the top of a page pass `view=VIEW`, and the others follow once those are drawn.
    `blank` gives the props that empty whatever else the card would have filled.
    """

    def register(make: Callable[..., Panel]) -> None:
        outputs = [
            Output(name, "className"),
            *(Output(f"{name}-{part}", "children") for part in ("title", "text", "body")),
        ]

        # Without an input of its own, Dash would not fill a new page's card unless the view had changed too.
        @callback(
            output=[*outputs, *[Output(f"{name}-graph", "figure")] * graph],
            inputs={"_name": Input(name, "id"), "parameters": view, "values": list(dependencies)},
        )
        def fill(_name: str, parameters: dict[str, Any] | None, values: list[Any]) -> list[Any]:
            shown = _attempt(make, View(parameters or {}), values, by_period)
            for component, props in (blank or {} if shown.empty else shown.others).items():
                set_props(component, props)
            state = "hidden" if shown.hidden else "empty" if shown.empty else "no-plot" if shown.figure is None else ""
            return [f"card {state}", shown.title, shown.text, shown.body, *[shown.figure or no_update] * graph]

        if clicks:
            follow_clicks(f"{name}-graph")
        if zooms:
            in_browser("followZoom", Input(f"{name}-graph", "relayoutData"))

    return register


def hold_back(store: str, until: Sequence[str]) -> None:
    """Copy a store to `{store}-later` once these cards are drawn, so that nothing further down delays them."""
    later = f"{store}-later"
    in_browser(
        "holdBack", Output(later, "data"), Input(store, "data"), *once_drawn(until), State(later, "data"), at_start=True
    )


def once_drawn(cards: Sequence[str]) -> list[Input]:
    """As inputs, these make Dash wait for whichever of the cards are on the page."""
    return [Input(name, "className", allow_optional=True) for name in cards]


def follow_clicks(graph: str) -> None:
    """A click leads where the figure's layout.meta says."""
    in_browser("followPoint", Input(graph, "clickData"), State(graph, "figure"))


def markup(name: str) -> html.Div:
    """Room for HTML from our own templates, which a Panel fills with `others={name: {"data": ...}}`."""
    return html.Div([dcc.Store(id=name), html.Div(id=f"{name}-place")])


def in_browser(function: str, *dependencies: Any, at_start: bool = False) -> None:
    """Run a function from assets/, with no trip to the server."""
    clientside_callback(ClientsideFunction("glucoscope", function), *dependencies, prevent_initial_call=not at_start)


def _attempt(make: Callable[..., Panel], view: View, values: list[Any], by_period: bool) -> Panel:
    try:
        return make(view, *values)
    except (TooLittleDataError, Unavailable) as error:
        widen = by_period and view.period != view.person.original.span
        return Panel(
            "Nothing to show yet",
            message_for(error),
            body=go_button("Use the whole record", period="all") if widen else None,
            empty=True,
        )
    except Exception as error:
        return Panel(
            "Not available" if isinstance(error, GlucoscopeError) else "This view failed",
            message_for(error),
            empty=True,
        )
