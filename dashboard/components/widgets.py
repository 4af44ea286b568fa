"""Small pieces that cards share. Each gives an ordinary Dash component, and text in them is always text."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from glucoscope.core.period import Period
from glucoscope.presentation.messages.translation import _

# A component, text, nothing, or any nesting of these in lists.
Node = Any
# New values for URL parameters, where None removes one. `path` leads to another page, and `scroll` to a card.
Changes = Mapping[str, Any]

_NEIGHBOURS_KNOWN = 8  # presses of Next that may come before the first is answered


def flat(*nodes: Node) -> list[Any]:
    """Dash takes one flat list of children. This leaves out None, False and empty text."""
    children = []
    for node in nodes:
        if isinstance(node, list | tuple):
            children += flat(*node)
        elif isinstance(node, Component) or (node not in (None, "") and node is not False):
            children.append(node)
    return children


def attributes(**values: Any) -> dict[str, Any]:
    """For `**`: aria_label becomes aria-label, which Python cannot spell as a keyword."""
    return {name.replace("_", "-"): value for name, value in values.items() if value is not None}


def stack(*nodes: Node) -> html.Div:
    return html.Div(flat(nodes), className="stack")


def row(*nodes: Node, ends: bool = False) -> html.Div:
    """With `ends`, they are spread from edge to edge."""
    return html.Div(flat(nodes), className="row ends" if ends else "row")


def field_row(*nodes: Node) -> html.Div:
    return html.Div(flat(nodes), className="fields")


def small_print(*nodes: Node) -> html.P:
    return html.P(flat(nodes), className="note")


def details(summary: str, *nodes: Node, is_open: bool = False) -> html.Details:
    """Opening it survives a redraw, since only the browser knows of it."""
    return html.Details([html.Summary(summary), html.Div(flat(nodes))], **({"open": True} if is_open else {}))


def menu(text: str, label: str, *items: Node) -> html.Details:
    """A few links or buttons that drop down. It takes far less time to draw than Mantine's."""
    summary = html.Summary(text, **attributes(aria_label=f"{text}: {label}"))
    return html.Details([summary, html.Div(flat(items))], className="menu")


def notice(title: str, *text: Node, warning: bool = False) -> dmc.Alert:
    words = flat(title and html.Strong(f"{title} "), text)
    return dmc.Alert(words, className="notice warning" if warning else "notice", p="xs")


def tile(label: str, value: str, unit: str = "", *notes: str) -> html.Div:
    shown = html.P(flat(value, unit and html.Small(f" {unit}")), className="value")
    lines = [html.P(label, className="label"), shown, *(small_print(note) for note in notes if note)]
    return html.Div(lines, className="tile")


def table(header: Sequence[Node], rows: Iterable[Sequence[Node]], label: str, text_columns: int = 1) -> html.Div:
    """The first columns are text, and the rest are numbers. Long tables that sort belong in a Grid."""
    body = [list(cells) for cells in rows]
    if all(isinstance(cell, str) for cells in (header, *body) for cell in cells):
        # As one component, it is drawn far sooner than one for each cell.
        drawn = dmc.Table(data={"head": list(header), "body": body})
    else:
        head = html.Thead(html.Tr([html.Th(flat(cell)) for cell in header]))
        drawn = html.Table([head, html.Tbody([html.Tr([html.Td(flat(cell)) for cell in cells]) for cells in body])])
    classes = f"scrolls text-{text_columns}"
    return html.Div(drawn, className=classes, tabIndex=0, role="region", **attributes(aria_label=label))


def go_button(
    text: Node, look: str = "link", label: str | None = None, *, to: Changes | None = None, **changes: Any
) -> html.Button:
    """Changes the URL: by keywords or, for names that are not Python's, by `to`."""
    destination = json.dumps({**(to or {}), **changes}, default=str)
    # A step with one place ahead. A callback would hear only the first of two buttons that lead the same way.
    marks = attributes(aria_label=label, data_places=f"[{destination}]")
    button_id = {"go": destination, "look": look}
    return html.Button(flat(text), id=button_id, type="button", className=look, disable_n_clicks=True, **marks)


def zoom_to(period: Period) -> Changes:
    return {"from": period.start.isoformat(), "to": period.end.isoformat()}


def step_buttons(
    name: str, places: Sequence[Changes], index: int, labels: tuple[str, str], with_words: bool = True
) -> list[html.Button]:
    """Previous and Next among `places`, of which the one at `index` is shown. `labels` name the two buttons.

    Each button knows the next few places, so that a second press is not lost while the first is being answered.
    """
    earlier = [places[place] for place in range(index - 1, max(-1, index - 1 - _NEIGHBOURS_KNOWN), -1)]
    later = [places[place] for place in range(index + 1, min(len(places), index + 1 + _NEIGHBOURS_KNOWN))]
    texts = (_("‹ Previous"), _("Next ›")) if with_words else ("‹", "›")
    return [
        html.Button(
            text,
            id={"step": name, "direction": direction},
            type="button",
            className="button",
            disable_n_clicks=True,
            **attributes(
                aria_label=label, aria_disabled=str(not ahead).lower(), data_places=json.dumps(ahead, default=str)
            ),
        )
        for text, label, direction, ahead in zip(texts, labels, ("previous", "next"), (earlier, later), strict=True)
    ]


def walk(*nodes: Node) -> Iterator[Any]:
    """Every component and text among the nodes and their children, in reading order."""
    for node in flat(nodes):
        yield node
        yield from walk(getattr(node, "children", None))


def tables_in(*nodes: Node) -> list[list[list[str]]]:
    """The cells of each table, as a reader sees them."""
    tables = []
    for node in walk(nodes):
        if isinstance(node, dmc.Table) and hasattr(node, "data"):
            tables.append([node.data["head"], *node.data["body"]])
        elif isinstance(node, html.Table):
            lines = [line for line in walk(node) if isinstance(line, html.Tr)]
            tables.append([[words_of(cell) for cell in flat(line.children)] for line in lines])
    return tables


def words_of(*nodes: Node) -> str:
    """What a reader sees, without the markup."""
    words: list[str] = []
    for node in walk(nodes):
        if isinstance(node, dmc.Table):
            words += [cell for cells in tables_in(node) for line in cells for cell in line]
        elif isinstance(node, Component):
            words += [label for label in [getattr(node, "label", None)] if isinstance(label, str)]
        else:
            words.append(str(node))
    return " ".join(" ".join(words).split())
