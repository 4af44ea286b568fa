"""A clinic's server answers only those who are signed in, and only with what their role may use."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import flask
from werkzeug.middleware.proxy_fix import ProxyFix

from dashboard.server import signing_in
from dashboard.server.access import stored_secret
from dashboard.server.permissions import Who, require, who_may_call
from dashboard.server.request_scope import enter_for_request
from glucoscope.folders import DAY_S
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.clinic.acting import acting_as
from glucoscope.storage.clinic.sessions import Sessions

CALLBACKS = "/_dash-update-component"

_PAGES = ("/", "/<path:path>")
_DASH_ENDPOINTS: dict[str, Who] = {
    **dict.fromkeys(_PAGES, "members"),
    "/_dash-layout": "members",
    "/_dash-dependencies": "members",
    "/_dash-component-suites/<string:package_name>/<path:fingerprinted_path>": "members",
    "_dash_assets.static": "strangers",  # styles and scripts, which the sign-in page needs too
}
_ROUTER = ".._pages_content.children..._pages_store.data.."  # Dash's own callback
# Timers and stores set off callbacks with nobody at the keyboard, as when a colleague saves something.
_NOT_BY_HAND = (".n_intervals", ".data")
_HTTPS_ONLY_FOR_S = 365 * DAY_S


@dataclass(frozen=True)
class ClinicGuard:
    home: Path
    sessions: Sessions
    behind_https: bool

    def install(self, server: flask.Flask) -> None:
        server.secret_key = key = stored_secret(self.home, "session-key")
        # Browsers do not keep cookies apart by port, so each clinic's has a name of its own.
        name = f"glucoscope-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
        server.config.update(
            SESSION_COOKIE_NAME=f"__Host-{name}" if self.behind_https else name,
            SESSION_COOKIE_SECURE=self.behind_https,
            SESSION_COOKIE_SAMESITE="Lax",
        )
        if self.behind_https:
            server.wsgi_app = ProxyFix(server.wsgi_app, x_for=1, x_proto=1)  # type: ignore[method-assign]
            server.before_request(_require_https)
            server.after_request(_ask_for_https_only)
        signing_in.install(server, self.sessions)
        server.before_request(self._check)

    def _check(self) -> flask.typing.ResponseReturnValue | None:
        flask.g.in_clinic = True
        who = who_may_ask()
        if who == "strangers":
            return None
        session = signing_in.current_session()
        if session is None:
            return _ask_to_sign_in()
        enter_for_request(acting_as(session.account.actor))
        if flask.request.routing_exception:  # Flask says that there is no such address
            return None
        require(who)
        if _is_by_hand():
            self.sessions.note_activity(session)
        return None


def who_may_ask() -> Who | None:
    app, endpoint = flask.current_app, flask.request.endpoint or ""
    if endpoint != CALLBACKS:
        return _DASH_ENDPOINTS.get(endpoint) or who_may_call(app.view_functions.get(endpoint))
    output = str(_callback_request().get("output"))
    if output == _ROUTER:
        return "members"
    return who_may_call(app.extensions["callbacks"].get(output, {}).get("callback"))


def _callback_request() -> dict[str, Any]:
    body = flask.request.get_json(silent=True)
    return body if isinstance(body, dict) else {}


def _is_by_hand() -> bool:
    if flask.request.endpoint != CALLBACKS:
        return True
    return any(not str(cause).endswith(_NOT_BY_HAND) for cause in _callback_request().get("changedPropIds", ()))


def _ask_to_sign_in() -> flask.typing.ResponseReturnValue:
    if flask.request.endpoint in _PAGES:
        return flask.redirect(signing_in.address_for(flask.request.full_path))
    return flask.Response(_("You are signed out. Sign in again."), 401, mimetype="text/plain")


def _require_https() -> None:
    if not flask.request.is_secure and flask.request.path != "/health":
        flask.abort(403, _("This Glucoscope answers only at an address that begins with https://."))


def _ask_for_https_only(response: flask.Response) -> flask.Response:
    response.headers["Strict-Transport-Security"] = f"max-age={_HTTPS_ONLY_FOR_S}"
    return response
