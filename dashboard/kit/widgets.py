"""Small pieces that cards share."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import htpy as h
from markupsafe import Markup
from plotly.io.json import to_json_plotly

from glucoscope.figures.theme import Figure
from glucoscope.model.period import Period

# New values for URL parameters, where None removes one. `path` leads to another page, and `scroll` to a card.
Changes = Mapping[str, Any]


def go_button(
    text: h.Node,
    look: str = "link",
    label: str | None = None,
    *,
    disabled: bool = False,
    to: Changes | None = None,
    **changes: Any,
) -> h.Element:
    """Changes the URL: by keywords or, for names that are not Python's, by `to`."""
    destination = json.dumps({**(to or {}), **changes}, default=str)
    return h.button(type="button", class_=look, aria_label=label, disabled=disabled, data_go=destination)[text]


def zoom_to(period: Period) -> Changes:
    return {"from": period.start.isoformat(), "to": period.end.isoformat()}


def step_buttons(what: str, before: Changes | None, after: Changes | None) -> list[h.Element]:
    return [
        go_button("‹ Previous", "button", f"Previous {what}", disabled=not before, to=before),
        go_button("Next ›", "button", f"Next {what}", disabled=not after, to=after),
    ]


def plot(figure: Figure, label: str, height: int, zooms: bool = False, selects: str | None = None) -> h.Element:
    """A click leads where the figure's `layout.meta` says. With `zooms`, a drag along time sets the period.

    `selects` names a parameter that gets "LOW-HIGH" from the [low, high] customdata of clicked or brushed bars.
    """
    layout = {"height": height} | figure["layout"]
    return h.div(
        ".plot",
        role="group",
        aria_label=label,
        style=f"min-height: {layout['height']}px",
        data_figure=to_json_plotly({"data": figure["data"], "layout": layout}),
        data_zooms=zooms,
        data_selects=selects,
    )


def table(header: Sequence[h.Node], rows: Iterable[Sequence[h.Node]], label: str, text_columns: int = 1) -> h.Element:
    """The first columns are text, and the rest are numbers."""

    def row_of(cell: h.Element, values: Sequence[h.Node]) -> h.Element:
        text_cells = [cell(".text")[value] for value in values[:text_columns]]
        number_cells = [cell[value] for value in values[text_columns:]]
        return h.tr[text_cells, number_cells]

    head = h.thead[row_of(h.th, header)]
    body = h.tbody[[row_of(h.td, row) for row in rows]]
    return h.div(".scrolls", tabindex=0, role="region", aria_label=label)[h.table[head, body]]


def tile(label: str, value: str, unit: str = "", *notes: str) -> h.Element:
    return h.div(".tile")[
        h.p(".label")[label],
        h.p(".value")[value, unit and h.small[f" {unit}"]],
        [h.p(".note")[note] for note in notes if note],
    ]


def field(label: str, widget: h.Node) -> h.Node:
    """A visible label. The widget names itself to a screen reader."""
    if widget is None:
        return None
    return h.div(".field")[h.span(aria_hidden="true")[label], widget]


def notice(title: str, *text: h.Node, tone: str = "") -> h.Element:
    return h.div(class_=["notice", tone], role="status")[title and h.strong[f"{title} "], text]


def words_of(node: h.Node) -> str:
    """What a reader sees, without the markup."""
    spaced = re.sub("><", "> <", str(h.fragment[node]))
    return Markup(spaced).striptags()
