"""In a clinic: who is signed in, and emptying the page once they no longer are."""

import hashlib
import json
from typing import Any

import dash
from dash import ALL, Input, State, ctx, dcc, html, set_props

from dashboard.components.widgets import Node
from dashboard.server import signing_in
from dashboard.server.permissions import open_to
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.clinic.acting import current_actor

_ANY_FORM = {"action": ALL, "form": ALL}


def signed_in() -> Node:
    actor = current_actor()
    if actor is None:
        return None
    parts = [
        dcc.Link(actor.name, href="/account", className="link"),
        html.Button(_("Sign out"), type="submit", className="button"),
        dcc.Store(id="page-of", data=actor.name),
        dcc.Store(id="typed-digest"),
    ]
    return html.Form(parts, action=signing_in.SIGN_OUT, method="post", className="signed-in")


def register(app: dash.Dash) -> None:
    @app.callback(
        Input("look-timer", "n_intervals"),
        Input("came-back", "data"),
        Input("go", "data"),
        State("url", "pathname"),
        State("url", "search"),
        State("page-of", "data"),
        State("typed-digest", "data"),
        State(_ANY_FORM | {"store": ALL}, "data"),
        State(_ANY_FORM | {"field": ALL}, "value"),
        prevent_initial_call=True,
    )
    @open_to("strangers")
    def check_session(
        _ticks: int, _time: float, _go: Any, path: str, search: str, name: str, digest_before: str | None, *_forms: Any
    ) -> None:
        """Typing sends nothing by itself, so this is also where it counts as activity."""
        session = signing_in.current_session()
        if session is None or session.account.name != name:
            # Not a redirect, which would cancel any link that is being followed just then.
            set_props("shell", {"children": _signed_out(f"{path}{search}"), "className": ""})
            return
        digest = _digest_of_typing(*ctx.states_list[-2:])
        if digest and digest != digest_before:
            signing_in.current_sessions().note_activity(session)
            set_props("typed-digest", {"data": digest})


def _signed_out(left_address: str) -> html.Main:
    brand = html.H1([html.Img(src="/assets/logo.svg", alt=""), "Glucoscope"], className="brand")
    news = html.P(_("You are signed out. Sign in again."), role="alert")
    sign_in = html.A(_("Sign in"), id="sign-in", href=signing_in.address_for(left_address), className="button primary")
    return html.Main([brand, news, sign_in], className="sign-in stack")


def _digest_of_typing(stores: list[dict[str, Any]], inputs: list[dict[str, Any]]) -> str:
    """Of what the forms hold and were not drawn with. Empty if there is nothing."""
    shown = {(store["id"]["action"], store["id"]["form"]): store["value"] for store in stores}
    typed = [
        given["value"]
        for given in inputs
        if given.get("value")
        and given["value"] != shown.get((given["id"]["action"], given["id"]["form"]), {}).get(given["id"]["field"])
    ]
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest() if typed else ""
