"""Keeping an open page true: when a site has news, another window stores something, or the server goes away."""

import time
from contextlib import suppress
from typing import Any

import dash
from dash import ClientsideFunction, Input, Output, State, dcc, html, set_props

from dashboard.components import inbox_count
from dashboard.components.forms import notify
from dashboard.components.widgets import Node, notice
from dashboard.server import refreshing
from dashboard.server.permissions import is_clinic, open_to
from dashboard.server.site import current_workspace
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.imports.holdups import holdups_of
from glucoscope.storage.workspace import Workspace

GONE = N_("Glucoscope is not answering. Start it again, and this page will carry on.")

_LOOK_EVERY_MS = 5000


def components() -> list[Node]:
    return [
        html.Div(notice("", _(GONE), warning=True), id="server-gone", hidden=True),
        dcc.Interval(id="look-timer", interval=_LOOK_EVERY_MS),
        dcc.Store(id="came-back"),
        dcc.Store(id="may-look"),
        dcc.Store(id="uploaded"),
        dcc.Store(id="problem"),
    ]


def revision_for(workspace: Workspace, person_id: str | None) -> str:
    """A page about one person shows no case notes or reviews, so a colleague's do not have it drawn again."""
    return workspace.library.records_revision if person_id else workspace.library.revision


def keep_up(workspace: Workspace, person_id: str | None) -> dict[str, str]:
    """Starts the person's refresh if it is due. What it gives changes whenever their pages should."""
    seen = {"library": revision_for(workspace, person_id)}
    if person_id and not workspace.is_hosted:
        with suppress(GlucoscopeError):  # the page itself says that the person is gone
            refreshing.start_if_due(workspace, workspace.entry(person_id).id)
            seen[person_id] = repr(holdups_of(workspace, person_id))
    return seen


def register(app: dash.Dash, hosted: bool) -> None:
    look_again = ClientsideFunction("page", "lookAgain")
    timer = Input("look-timer", "n_intervals")
    came_back = Input("came-back", "data")
    if hosted:  # a tab that is merely open must not keep a visitor's files from being erased
        app.clientside_callback(look_again, Output("look-timer", "id"), timer, prevent_initial_call=True)
    occasions = [came_back] if hosted else [came_back, timer]
    app.clientside_callback(look_again, Output("may-look", "data"), *occasions, prevent_initial_call=True)

    @app.callback(
        Input("may-look", "data"),
        State("shown-person", "data", allow_optional=True),
        State("last-seen", "data", allow_optional=True),
        prevent_initial_call=True,
    )
    @open_to("members")
    def keep_current(_time: float, person_id: str | None, before: dict[str, Any] | None) -> None:
        if before is None:  # no page has been laid out yet
            return
        seen = keep_up(current_workspace(), person_id)
        if is_clinic():
            seen["inbox"] = str(waiting := inbox_count.count())
            if seen != before:
                inbox_count.show(waiting)
        if any(before.get(name, value) != value for name, value in seen.items()):
            set_props("refresh", {"data": time.time()})
        if seen != before:
            set_props("last-seen", {"data": seen})

    @app.callback(Input("uploaded", "data"), State("url", "pathname"), prevent_initial_call=True)
    @open_to("members")
    def show_upload(outcome: dict[str, Any], path: str) -> None:
        """It has the URL's `changes` that show what came of the files, or else their `names` and why they failed."""
        if "names" in outcome:
            why = outcome["text"] or _(GONE)
            notify(_("Not added: {names}. {why}", names=", ".join(outcome["names"]), why=why), is_problem=True)
        elif path != "/data":
            notify(_("The Data page says what came of your files."))
        changes = outcome.get("changes", {}) if path == "/data" else {}
        set_props("go", {"data": {**changes, "refresh": outcome["at"]}})

    @app.callback(Input("problem", "data"), prevent_initial_call=True)
    @open_to("members")
    def show_problem(problem: dict[str, Any]) -> None:
        notify(problem.get("text") or _(GONE), is_problem=True)
