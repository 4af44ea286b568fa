"""Adding files: where they are dropped, the questions that they leave open, and what came of them."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, State, callback, dcc, html, no_update, set_props

from dashboard.pages.view import VIEW
from dashboard.pages.widgets import action_button, choices, go, go_button, notice
from dashboard.web.guards import message_for
from dashboard.web.site import current_site, current_workspace
from glucoscope.store.uploads import EVERY_FILE, LEAVE_OUT, Asking, Imported, settle
from glucoscope.store.workspace import LIBRARY, Entry, Workspace
from glucoscope.text.words import count

_MOST_RADIOS = 8


def cards() -> list[Any]:
    if current_site().hosted:
        where = (
            f"Files are sent to this server and kept for this browser alone, up to 200 MB. "
            "They are erased after 24 idle hours."
        )
    else:
        where = "Files are copied into your library on this computer, and go nowhere else."
    drop = [
        html.H2("Drop your device's export here"),
        html.P(f"As the vendor wrote it: CSV, Excel, JSON, XML or zip. {where}", className="note"),
        html.Button("Choose files", className="button primary", **{"data-pick": ""}),
    ]
    to = dmc.Autocomplete(
        id="add-to",
        label="Add them to",
        placeholder="A new person for each file",
        size="xs",
        w=260,
        value="",
        clearable=False,
    )
    hint = html.P(
        "Choose someone or type a new name first. Overlapping exports merge without doubling.", className="note"
    )
    parts = [
        html.Div(drop, className="drop"),
        html.Div([to, hint], className="fields"),
        html.Div(notice("Reading…"), id="reading", className="reading"),
        html.Div(id="outcome", className="stack", **{"aria-live": "polite"}),
        dcc.Store(id="given", data=[]),
        dcc.Store(id="answered"),
    ]
    return [html.Section(parts, id="adding", className="card")]


@callback(Output("add-to", "data"), VIEW)
def offer_people(_: object) -> list[str]:
    return [entry.name for entry in current_workspace().entries() if entry.origin == LIBRARY and not entry.is_study]


@callback(
    Output("outcome", "children"),
    Input("upload", "data"),
    Input("given", "data"),
    State("add-to", "value"),
    running=[(Output("reading", "className"), "reading now", "reading")],
)
def read_batch(upload: dict[str, Any] | None, given: list[dict[str, Any]], to: str | None) -> Any:
    if not upload:
        return no_update
    workspace, own = current_workspace(), [answer for answer in given if answer["batch"] == upload["batch"]]
    try:
        outcome = settle(workspace, upload["batch"], own, (to or "").strip())
    except Exception as error:
        outcome = Imported([], [("The files", message_for(error))])
    if isinstance(outcome, Asking):
        return _question(outcome, upload)
    set_props("upload", {"data": None})
    refused = [
        notice(f"{name}: not added.", why, tone="warning") for name, why in (*upload["refused"], *outcome.refused)
    ]
    return [*refused, *_added(workspace, outcome)]


def _question(asking: Asking, upload: dict[str, Any]) -> html.Div:
    question, options = asking.question, {choice.value: choice.meaning for choice in asking.question.choices}
    is_zone = question.topic == "timezone"
    if len(options) > _MOST_RADIOS:
        chosen = upload["zone"] if is_zone and upload["zone"] in options else None
        control = dmc.Select(
            id="answer", label=question.text, data=choices(options), value=chosen, searchable=True, maw=640
        )
    else:
        radios = dmc.Stack([dmc.Radio(meaning, value=value) for value, meaning in options.items()], gap="xs", mt="xs")
        control = dmc.RadioGroup(radios, id="answer", label=question.text)
    about = {"batch": upload["batch"], "file": asking.file, "topic": question.topic}
    for_all = dmc.Checkbox(id="answer-all", label="The same for the other files that ask this", checked=is_zone)
    buttons = [
        action_button("Go on", "answered", "button primary", **about),
        action_button("Leave this file out", "answered", value=LEAVE_OUT, **about),
    ]
    parts = [
        html.H3(f"One question about {asking.name}"),
        control,
        html.Div(for_all, hidden=not asking.files_left),
        html.Div(buttons, className="row"),
    ]
    return html.Div(parts, className="receipt")


@callback(
    Output("given", "data"),
    Input("answered", "data"),
    State("answer", "value", allow_optional=True),
    State("answer-all", "checked", allow_optional=True),
    State("given", "data"),
    prevent_initial_call=True,
)
def take_answer(about: dict[str, Any], value: str | None, for_all: bool, given: list[dict[str, Any]]) -> Any:
    if "value" in about:
        return [*given, about]
    if not value:
        set_props("answer", {"error": "Choose an answer first."})
        return no_update
    return [*given, about | {"value": value} | ({"file": EVERY_FILE} if for_all else {})]


def _added(workspace: Workspace, outcome: Imported) -> list[Any]:
    if not outcome.added:
        return []
    entries = {entry.id: entry for entry in workspace.entries()}
    people = [entries[each] for each in dict.fromkeys(added.file.person_id for added in outcome.added)]
    first = people[0]
    go(entry=first.id, **({} if first.is_study else {"person": first.id}))
    new = sum(each.outcome.name == "ADDED" for each in outcome.added)
    whose = first.name if len(people) == 1 else count(len(people), "person", "people")
    said = f"Added to {whose}." if new else f"Already in the library, under {whose}. Nothing changed."
    text = [html.Strong(said), " The receipts are below" + ", person by person" * (len(people) > 1) + "."]
    return [html.Div([html.P(text), open_button(first, "button primary")], className="notice row ends")]


def open_button(entry: Entry, className: str) -> html.Button:
    if entry.is_study:
        return go_button("See the study", className, path="/distraction", study=entry.id)
    return go_button("See the overview", className, path="/", person=entry.id)
