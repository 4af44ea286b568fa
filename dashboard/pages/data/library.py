"""People and their files: receipts, exports, renaming and deleting."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, State, callback, dcc, html, set_props

from dashboard.pages.data.adding import open_button
from dashboard.pages.data.receipts import lines_dialog, receipt
from dashboard.pages.panels import Panel, card, in_browser, panel
from dashboard.pages.view import VIEW, VIEW_STATE, View, parameter
from dashboard.pages.widgets import action_button, dialog, go, grouped_options, page_of, pager, select
from dashboard.web.site import current_workspace
from glucoscope.model.errors import GlucoscopeError
from glucoscope.store.erasing import delete_file, delete_person
from glucoscope.store.queries import StoredFile
from glucoscope.store.workspace import LIBRARY, OPENED, SIMULATED, Entry
from glucoscope.text.words import count

_FILES_A_PAGE = 10
_KEPT = {
    LIBRARY: "In your library.",
    OPENED: "Read in place, and not in your library.",
    SIMULATED: "Simulated data, to try Glucoscope with.",
}


def parts() -> list[Any]:
    who = select("entry", "Person or study", width=260, searchable=True, limit=300)
    changing = dialog(
        "change-dialog",
        html.P(id="change-text"),
        html.Div(dmc.TextInput(id="new-name", label="Name", **{"data-autofocus": True}), id="naming"),
        html.Div(html.Button(id="change-confirm"), className="row"),
    )
    shelf = card("library", "People and files", controls=who, below=pager("files-page"))
    return [shelf, changing, *lines_dialog(), html.Div(dcc.Store(id="change"))]


def _entry(view: View, entry_id: str | None) -> Entry:
    entries = {entry.id: entry for entry in view.workspace.entries()}
    return entries.get(entry_id or view.parameters.get("person", "")) or next(iter(entries.values()))


@callback(Output("entry", "data"), Output("entry", "value"), VIEW, parameter("entry"))
def offer_entries(parameters: dict[str, Any] | None, entry_id: str | None) -> tuple[list[dict[str, Any]], str]:
    view = View(parameters or {})
    return grouped_options(view.workspace.entries()), _entry(view, entry_id).id


@panel("library", parameter("entry"), Input("files-page", "value"), graph=False, by_period=False, view=VIEW)
def shelf(view: View, entry_id: str | None, page: int) -> Panel:
    workspace, entry = view.workspace, _entry(view, entry_id)
    buttons = [open_button(entry, "button")]
    if not entry.is_study:
        kinds = {"csv": "Export as CSV", "xlsx": "Export as a workbook"}
        buttons += [
            html.A(text, href=f"/export/{entry.id}.{kind}", download="", className="button")
            for kind, text in kinds.items()
        ]
    if entry.origin == LIBRARY:
        buttons += _change_buttons(entry, entry.name, "button")
        files = workspace.library.files(entry.id)
        shown, paging = page_of(list(enumerate(files)), page, _FILES_A_PAGE)
        total, receipts = len(files), [_stored_receipt(view, entry, place, file) for place, file in shown]
    else:
        read = workspace.files(entry)
        places, paging = page_of(range(len(read)), page, _FILES_A_PAGE)
        total, receipts = len(read), [receipt(entry.id, place, *read[place]) for place in places]
    body = html.Div([html.Div(buttons, className="row"), *receipts], className="stack")
    return Panel(entry.name, f"{count(total, 'file')}. {_KEPT[entry.origin]}", body=body, others={"files-page": paging})


def _stored_receipt(view: View, entry: Entry, place: int, file: StoredFile) -> html.Div:
    buttons = _change_buttons(entry, file.name, "quiet", file=file.id)
    try:
        return receipt(entry.id, place, *view.workspace.parsed.read(file), *buttons)
    except GlucoscopeError as error:  # it must still be possible to delete it
        return html.Div(
            [html.H3(file.name), html.P(str(error)), html.Div(buttons, className="row")], className="receipt"
        )


def _change_buttons(entry: Entry, name: str, className: str, **which: str) -> list[html.Button]:
    return [
        action_button(verb, "change", className, f"{verb} {name}", verb=verb, entry=entry.id, name=name, **which)
        for verb in ("Rename", "Delete")
    ]


@callback(Input("change", "data"), prevent_initial_call=True)
def ask(asked: dict[str, str]) -> None:
    deleting = asked["verb"] == "Delete"
    goes = (
        "The stored copy of this file"
        if "file" in asked
        else "Their stored files, settings, exclusions and cached results"
    )
    set_props("change-dialog", {"opened": True, "title": f"{asked['verb']} {asked['name']}{'?' * deleting}"})
    set_props("change-text", {"children": f"{goes} will be erased. This cannot be undone.", "hidden": not deleting})
    set_props("naming", {"hidden": deleting})
    set_props("new-name", {"value": asked["name"], "error": None})
    set_props(
        "change-confirm", {"children": asked["verb"], "className": "button danger" if deleting else "button primary"}
    )


@callback(
    Input("change-confirm", "n_clicks"),
    Input("new-name", "n_submit"),
    State("change", "data"),
    State("new-name", "value"),
    VIEW_STATE,
    prevent_initial_call=True,
)
def change(_clicks: int, _submits: int, asked: dict[str, str], name: str, parameters: dict[str, Any]) -> None:
    workspace = current_workspace()
    entry = workspace.any_entry(asked["entry"])
    if asked["verb"] == "Delete":
        delete_file(workspace, asked["file"]) if "file" in asked else delete_person(workspace, entry.id)
        set_props("outcome", {"children": None})
    else:
        with workspace.library.changing() as library:
            if "file" in asked:
                library.rename_file(asked["file"], name)
            else:
                library.rename_person(entry.id, name)
    set_props("change-dialog", {"opened": False})
    gone = entry.id not in {each.id for each in workspace.entries()}
    go(**dict.fromkeys(["entry", *["person"] * (parameters.get("person") == entry.id)] * gone))


in_browser("followChoice", Input("entry", "value"))
