"""A file's receipt, and its left-out rows by line."""

from typing import Any

import pandas as pd
from dash import Input, Output, State, callback, dcc, html

from dashboard.pages.downloads import Table, download, download_button
from dashboard.pages.view import VIEW_STATE, View
from dashboard.pages.widgets import MOST_ROWS, action_button, column, dialog, grid, notice
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.receipt import receipt_of
from glucoscope.store.importing import findings_in
from glucoscope.text.words import count

_MOST_LINES = 3 * MOST_ROWS


def receipt(entry_id: str, place: int, contents: FileContents, subject: Subject, *beside: Any) -> html.Div:
    found = receipt_of(contents, subject)
    facts = html.Dl([html.Div([html.Dt(name), html.Dd(value)]) for name, value in found.facts.items()])
    parts = [html.Div([html.H3(found.file), html.Div(list(beside), className="row")], className="row ends"), facts]
    parts += [notice(f"{finding.title}.", finding.text, tone="warning") for finding in findings_in(subject)]
    if found.left_out:
        head = f"{count(sum(found.left_out.values()), 'row')} left out" + f", {found.faults:,} of them damaged" * bool(
            found.faults
        )
        reasons = [html.P(f"{rows:,} × {reason}") for reason, rows in list(found.left_out.items())[:40]]
        by_line = html.Div(action_button("See them by line", "lines-of", entry=entry_id, file=place))
        parts.append(html.Details([html.Summary(head), *reasons, by_line], open=bool(found.faults)))
    else:
        parts.append(html.P("No row was left out.", className="note"))
    return html.Div(parts, className="receipt")


def lines_dialog() -> list[Any]:
    columns = [
        column("line", "Line", number=True, flex=0, width=112),
        column("reason", "Why it was left out", minWidth=280),
        column("source", "In", minWidth=200),
    ]
    foot = html.Div([html.P(id="lines-note", className="note"), download_button("left-out-rows")], className="row ends")
    return [
        dialog("lines-dialog", grid("lines-grid", columns, 420), foot, size=900),
        html.Div(dcc.Store(id="lines-of")),
    ]


def _left_out(view: View, asked: dict[str, Any]) -> tuple[str, pd.DataFrame]:
    contents, _ = view.workspace.files(view.workspace.any_entry(asked["entry"]))[asked["file"]]
    return contents.name, contents.left_out.by_line()


@callback(
    Output("lines-dialog", "opened"),
    Output("lines-dialog", "title"),
    Output("lines-grid", "rowData"),
    Output("lines-note", "children"),
    Input("lines-of", "data"),
    VIEW_STATE,
    prevent_initial_call=True,
)
def show_lines(asked: dict[str, Any], parameters: dict[str, Any]) -> tuple[bool, str, list[dict[str, Any]], str]:
    name, lines = _left_out(View(parameters), asked)
    rows = [row | {"id": str(number)} for number, row in enumerate(lines.head(_MOST_LINES).to_dict("records"))]
    note = (
        "Damaged rows come first."
        + f" These are the first {len(rows):,} of {len(lines):,}; the CSV has them all." * (len(rows) < len(lines))
    )
    return True, f"Left out of {name}", rows, note


@download("left-out-rows", State("lines-of", "data"))
def every_line(view: View, asked: dict[str, Any]) -> Table:
    name, lines = _left_out(view, asked)
    return lines, {"file": name}
