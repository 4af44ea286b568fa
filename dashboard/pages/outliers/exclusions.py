"""Excluding readings, what that changes, and undoing it."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, Output, State, callback, dcc, html, set_props

from dashboard.analysis.metrics import Metrics
from dashboard.domain.errors import GlucoscopeError, TooLittleDataError
from dashboard.domain.record import Record
from dashboard.domain.words import count
from dashboard.outliers.exclusions import Proposal, of_flags, of_period
from dashboard.pages.downloads import Table, download, download_button, view_settings
from dashboard.pages.outliers.flags import flags_of
from dashboard.pages.panels import Panel, card, panel
from dashboard.pages.view import VIEW_STATE, View
from dashboard.pages.widgets import action_button, dialog, go, notice, table
from dashboard.store.library import LONGEST_NOTE


def parts() -> list[Any]:
    asking = dialog(
        "exclude-dialog",
        html.Div(id="exclude-text", className="stack"),
        dmc.TextInput(
            id="exclude-note", label="Note (optional)", placeholder="Why", inputProps={"maxLength": LONGEST_NOTE}
        ),
        html.Div(html.Button(id="exclude-confirm", className="button primary"), className="row"),
    )
    stores = html.Div([dcc.Store(id="exclude"), dcc.Store(id="undo")])
    return [card("exclusions", "Exclusions", actions=[download_button("exclusions")]), asking, stores]


def _figures(view: View, record: Record) -> list[str]:
    try:
        metrics = Metrics.of(record, view.period)
    except TooLittleDataError:
        return ["–"] * 4
    shares, mean = metrics.shares(view.target), f"{view.unit.convert(metrics.mean):.{view.unit.decimals + 1}f}"
    return [mean, f"{shares[2]:.1f}%", f"{shares[:2].sum():.2f}%", "–" if metrics.cv is None else f"{metrics.cv:.1f}%"]


@panel("exclusions", graph=False)
def compare(view: View) -> Panel:
    person = view.person
    rows = [("All readings", *_figures(view, person.original))]
    body = []
    if person.exclusions:
        rows.append(("Without the excluded", *_figures(view, person.record)))
        made = [
            (each.label, each.note or "–", action_button("Undo", "undo", label=f"Undo {each.label}", id=each.id))
            for each in person.exclusions
        ]
        body.append(table(("Excluded", "Note", "Undo"), made, "Exclusions", 2))
    body.insert(
        0,
        table(("This period", f"Mean, {view.unit}", "In range", "Low", "CV"), rows, "With and without the exclusions"),
    )
    if not view.preset:
        body.append(html.Div(action_button(f"Exclude the stretch shown: {view.period}", "exclude", "button wraps")))
    title = person.disclosure(view.period).removesuffix(".") or "Nothing is excluded"
    text = (
        "Exclusions apply on every page and in the commands. "
        "Choose a flag to exclude it or its kind, or zoom to a stretch to exclude that."
    )
    return Panel(title, text, body=html.Div(body, className="stack"))


def _proposal(view: View, asked: dict[str, Any]) -> Proposal:
    if "reason" in asked:
        return of_flags(view.person.original, flags_of(view), asked["reason"], asked.get("row"))
    return of_period(view.period)


@callback(
    Output("exclude-dialog", "opened"),
    Output("exclude-dialog", "title"),
    Output("exclude-text", "children"),
    Output("exclude-confirm", "children"),
    Output("exclude-note", "value"),
    Input("exclude", "data"),
    VIEW_STATE,
    prevent_initial_call=True,
)
def ask(asked: dict[str, Any], parameters: dict[str, Any]) -> tuple[bool, str, list[Any], str, str]:
    view = View(parameters)
    proposal = _proposal(view, asked)
    readings, lows = proposal.readings(view.record, view.target)
    if readings == len(view.record.glucose):
        raise GlucoscopeError("That would leave no readings at all.")
    what = count(proposal.entries, "entry", "entries") if proposal.entries else count(readings, "reading")
    text = [html.P(f"{proposal.label}. The files stay as they are, and you can undo this.")]
    if lows:
        warning = "If they were real, every page and the report will show less time low than there was."
        text.append(notice(f"This takes out {count(lows, 'low reading')}.", warning, tone="warning"))
    return True, f"Exclude {what}?", text, "Exclude, lows included" if lows else "Exclude", ""


@callback(
    Input("exclude-confirm", "n_clicks"),
    State("exclude", "data"),
    State("exclude-note", "value"),
    VIEW_STATE,
    prevent_initial_call=True,
)
def exclude(_: int, asked: dict[str, Any], note: str, parameters: dict[str, Any]) -> None:
    view = View(parameters)
    proposal = _proposal(view, asked)
    with view.workspace.library.changing() as change:
        change.exclude(view.person.entry.id, proposal.label, note or "", proposal.stretches)
    set_props("exclude-dialog", {"opened": False})
    go()


@callback(Input("undo", "data"), VIEW_STATE, prevent_initial_call=True)
def undo(asked: dict[str, str], parameters: dict[str, Any]) -> None:
    view = View(parameters)
    with view.workspace.library.changing() as change:
        change.undo_exclusion(view.person.entry.id, asked["id"])
    go()


@download("exclusions")
def exclusion_table(view: View) -> Table:
    rows = [
        (each.label, each.note, part.kind or "glucose", part.start, part.end)
        for each in view.person.exclusions
        for part in each.stretches
    ]
    return pd.DataFrame(rows, columns=["exclusion", "note", "kind", "start", "before"]), view_settings(view)
