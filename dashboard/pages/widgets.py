"""Small pieces that pages share."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import dash_ag_grid
import dash_mantine_components as dmc
from dash import dcc, html, set_props

from glucoscope.store.workspace import Entry

S = TypeVar("S", bound=Any)

KEPT: dict[str, Any] = {"persistence": True, "persistence_type": "session"}  # it survives a reload of its tab
MOST_ROWS = 500  # in one grid; a download has them all


def page(title: str, *cards: Any, below: Sequence[Any] = ()) -> html.Div:
    """What is `below` waits in a store until the cards above are drawn: setting up its plots would hold them back."""
    parts = [html.H1(title, className="unseen"), html.Div(list(cards), className="cards")]
    if below:
        waiting = html.Div(className="card loading", id="waiting")
        parts += [dcc.Store(id="below-waiting", data=list(below)), html.Div(waiting, id="below", className="cards")]
    return html.Div(parts)


def go_button(text: Any, className: str = "link", **changes: Any) -> html.Button:
    """Changes URL parameters. `path` leads to another page, and `scroll` to a card."""
    return html.Button(text, className=className, **{"data-go": json.dumps(changes)})


def action_button(text: str, store: str, className: str = "button", label: str = "", **action: Any) -> html.Button:
    """Puts `action` in a store, which spares a list of buttons a callback for each."""
    return html.Button(
        text,
        className=className,
        **{"data-store": store, "data-action": json.dumps(action), "aria-label": label or text},
    )


def go(**changes: Any) -> None:
    """From a callback, what go_button does; and every view is drawn again, since something stored has changed."""
    set_props("go", {"data": {**changes, "revision": time.time()}})


def choices(options: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"value": value, "label": label} for value, label in options.items()]


def grouped_options(entries: list[Entry]) -> list[dict[str, Any]]:
    origins = dict.fromkeys(entry.origin for entry in entries)
    return [
        {"group": origin, "items": [{"value": e.id, "label": e.name} for e in entries if e.origin == origin]}
        for origin in origins
    ]


def segmented(
    name: str, label: str, options: Mapping[str, str], value: str | None = None, **more: Any
) -> dmc.SegmentedControl:
    return dmc.SegmentedControl(
        id=name,
        data=choices(options),
        value=next(iter(options)) if value is None else value,
        size="xs",
        **{"aria-label": label} | more,
    )


def select(
    name: str, label: str, options: Mapping[str, str] = {}, value: str | None = None, width: int = 190, **more: Any
) -> dmc.Select:
    settings = {"size": "xs", "allowDeselect": False, "w": width, "aria-label": label} | more
    return dmc.Select(id=name, data=choices(options), value=value or next(iter(options), None), **settings)


def slider(
    name: str, label: str, low: float, high: float, step: float, value: float, marks: Sequence[float]
) -> html.Div:
    labels = [{"value": mark, "label": f"{mark:g}"} for mark in marks]
    return field(
        label,
        dmc.Slider(
            id=name,
            min=low,
            max=high,
            step=step,
            value=value,
            marks=labels,
            thumbLabel=label,
            size="sm",
            miw=170,
            mb=16,
            **KEPT,
        ),
    )


def pager(name: str) -> dmc.Pagination:
    return dmc.Pagination(id=name, total=1, value=1, size="sm", withControls=False, hideWithOnePage=True)


def page_of(items: S, page: int | None, size: int) -> tuple[S, dict[str, int]]:
    """One page of the items, and the props for their pager."""
    pages = max(1, -(-len(items) // size))
    start = (min(page or 1, pages) - 1) * size
    return items[start : start + size], {"total": pages}


def date_range(name: str, label: str) -> dmc.DatePickerInput:
    settings = {"size": "xs", "valueFormat": "D MMM YYYY", "placeholder": "Choose dates", "aria-label": label}
    return dmc.DatePickerInput(id=name, type="range", allowSingleDateInRange=True, **settings)


def step_buttons(name: str, what: str) -> list[html.Button]:
    """They stay in place while step_targets changes where they lead, so the keyboard's focus stays on them."""
    texts = {"previous": "‹ Previous", "next": "Next ›"}
    return [
        html.Button(text, id=f"{name}-{way}", className="button", **{"aria-label": f"{way.capitalize()} {what}"})
        for way, text in texts.items()
    ]


def step_targets(name: str, before: dict[str, str] | None, after: dict[str, str] | None) -> dict[str, dict[str, Any]]:
    ways = {"previous": before, "next": after}
    return {f"{name}-{way}": {"data-go": json.dumps(to), "disabled": not to} for way, to in ways.items()}


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]], label: str, text_columns: int = 1) -> html.Div:
    """The first columns are text, and the rest are numbers."""

    def cells(tag: Any, values: Sequence[Any]) -> html.Tr:
        return html.Tr(
            [tag(value, className="text" if index < text_columns else None) for index, value in enumerate(values)]
        )

    body = html.Table([html.Thead(cells(html.Th, header)), html.Tbody([cells(html.Td, row) for row in rows])])
    return html.Div(body, className="scrolls", tabIndex=0, role="region", **{"aria-label": label})


def grid(name: str, columns: Sequence[dict[str, Any]], height: int = 330) -> dash_ag_grid.AgGrid:
    """Sortable and filterable. Rows have an `id`, and a click or the space bar selects one."""
    selection = {"mode": "singleRow", "checkboxes": False, "enableClickSelection": True}
    return dash_ag_grid.AgGrid(
        id=name,
        columnDefs=list(columns),
        rowData=[],
        getRowId="params.data.id",
        defaultColDef={
            "filter": True,
            "flex": 1,
            "minWidth": 112,
            "resizable": False,
            "suppressMovable": True,
            "cellDataType": False,
        },
        dashGridOptions={
            "rowSelection": selection,
            "rowHeight": 34,
            "headerHeight": 38,
            "animateRows": False,
            # Tab leaves the grid, and the arrow keys move inside it.
            **{name: {"function": "false"} for name in ("tabToNextCell", "tabToNextHeader")},
            "suppressContentVisibilityAuto": True,  # or a grid below the screen would print blank
        },
        style={"height": height},
    )


def column(field: str, title: str, shown: str = "", number: bool = False, **more: Any) -> dict[str, Any]:
    """`shown` names another field to display, while this one still decides the order."""
    formatter = {"valueFormatter": {"function": f"params.data.{shown}"}} if shown else {}
    return (
        {"field": field, "headerName": title}
        | formatter
        | ({"filter": "agNumberColumnFilter"} if number else {})
        | more
    )


def tile(label: str, value: str, unit: str = "", *notes: str) -> html.Div:
    figure = html.P([value, html.Small(f" {unit}")] if unit else value, className="value")
    return html.Div(
        [html.P(label, className="label"), figure, *(html.P(note, className="note") for note in notes if note)],
        className="tile",
    )


def field(label: str, control: Any) -> html.Div:
    """The control names itself to a screen reader."""
    return html.Div([html.Span(label, **{"aria-hidden": "true"}), control], className="field")


def dialog(name: str, *parts: Any, **more: Any) -> dmc.Modal:
    content = html.Div(list(parts), className="stack")
    return dmc.Modal(content, id=name, opened=False, closeButtonProps={"aria-label": "Close"}, xOffset=8, **more)


def notice(title: str, *text: Any, tone: str = "") -> html.Div:
    return html.Div([html.Strong(f"{title} "), *text], className=f"notice {tone}", role="status")
