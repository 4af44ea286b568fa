"""Excluding readings, what that changes, and undoing it."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, Output, State, callback, dcc, html, set_props

from dashboard.pages.downloads import Table, download, download_button, view_settings
from dashboard.pages.outliers.flags import flags_of
from dashboard.pages.panels import Panel, card, panel
from dashboard.pages.view import VIEW_STATE, View
from dashboard.pages.widgets import action_button, dialog, go, notice, table
from glucoscope.model.errors import GlucoscopeError
from glucoscope.quality.old.exclusions import Proposal, of_flags, of_period, with_and_without
from glucoscope.store.library import LONGEST_NOTE
from glucoscope.text.quality.cautions import disclosure
from glucoscope.text.words import count


def parts() -> list[Any]:
    asking = dialog(
        "exclude-dialog",
        html.Div(id="exclude-text", className="stack"),
        dmc.TextInput(
            id="exclude-note", label="Note (optional)", placeholder="Why", inputProps={"maxLength": LONGEST_NOTE}
        ),
        html.Div(html.Button(id="exclude-confirm", className="button primary"), className="row"),
    )
    downloads = [download_button("with-and-without", "Figures CSV"), download_button("exclusions", "Exclusions CSV")]
    stores = html.Div([dcc.Store(id="exclude"), dcc.Store(id="undo")])
    return [card("exclusions", "Exclusions", actions=downloads), asking, stores]


def _with_and_without(view: View) -> pd.DataFrame:
    records = {"All readings": view.person.original} | (
        {"Without the excluded": view.record} if view.person.exclusions else {}
    )
    return with_and_without(records, view.period, view.target)


@panel("exclusions", graph=False)
def compare(view: View) -> Panel:
    person, unit = view.person, view.unit
    figures = [
        (
            each.readings,
            f"{unit.convert(each.mean):.{unit.decimals + 1}f}",
            f"{each.in_range:.1f}%",
            f"{each.low:.2f}%",
            f"{each.cv:.1f}%",
        )
        for each in _with_and_without(view).itertuples()
    ]
    rows = [tuple("–" if cell.startswith("nan") else cell for cell in row) for row in figures]
    body = [table(("This period", f"Mean, {unit}", "In range", "Low", "CV"), rows, "With and without the exclusions")]
    if person.exclusions:
        made = [
            (each.label, each.note or "–", action_button("Undo", "undo", label=f"Undo {each.label}", id=each.id))
            for each in person.exclusions
        ]
        body.append(table(("Excluded", "Note", "Undo"), made, "Exclusions", 2))
    if not view.preset:
        body.append(html.Div(action_button(f"Exclude the stretch shown: {view.period}", "exclude", "button wraps")))
    title = disclosure(person, view.period).removesuffix(".") or "Nothing is excluded"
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
        change.exclude(view.person.id, proposal.label, note or "", proposal.stretches)
    set_props("exclude-dialog", {"opened": False})
    go()


@callback(Input("undo", "data"), VIEW_STATE, prevent_initial_call=True)
def undo(asked: dict[str, str], parameters: dict[str, Any]) -> None:
    view = View(parameters)
    with view.workspace.library.changing() as change:
        change.undo_exclusion(view.person.id, asked["id"])
    go()


@download("exclusions")
def exclusion_table(view: View) -> Table:
    rows = [
        (each.label, each.note, part.kind or "glucose", part.start, part.end)
        for each in view.person.exclusions
        for part in each.stretches
    ]
    return pd.DataFrame(rows, columns=["exclusion", "note", "kind", "start", "before"]), view_settings(view)


@download("with-and-without")
def figure_table(view: View) -> Table:
    return _with_and_without(view).round(3), view_settings(view, target=view.target.label)
