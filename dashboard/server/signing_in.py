"""A clinic's sign-in page, and signing out. The cookie holds only the token of a session that the server keeps."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

import flask
import flask_login

from dashboard.server.permissions import open_to
from dashboard.server.plain_pages import plain_page
from glucoscope.presentation.messages.accounts import refusal
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.clinic.account_errors import AccountError, Problem
from glucoscope.storage.clinic.sessions import Session, Sessions

SIGN_IN = "/login"
SIGN_OUT = "/logout"

_FIRST_PAGE = "/people"
_OWN_ADDRESS = re.compile(r"/[a-z-]*(\?[!-~]*)?")

routes = flask.Blueprint("signing_in", __name__, template_folder="templates")


@dataclass
class _SignedIn(flask_login.UserMixin):
    session: Session

    def get_id(self) -> str:
        return self.session.token


def install(server: flask.Flask, sessions: Sessions) -> None:
    server.extensions["sessions"] = sessions
    manager = flask_login.LoginManager(server)
    manager.session_protection = None  # it only marks a session as stale, which nothing here asks about

    @manager.user_loader
    def find(token: str) -> _SignedIn | None:
        session = sessions.find(token)
        return _SignedIn(session) if session else None

    server.register_blueprint(routes)


def current_sessions() -> Sessions:
    return flask.current_app.extensions["sessions"]


def current_session() -> Session | None:
    return flask_login.current_user.session if flask_login.current_user.is_authenticated else None


def client_address() -> str:
    return flask.request.remote_addr or ""


def address_for(wanted: str) -> str:
    """Of the sign-in page, which then leads on to `wanted`. An owner's token in an old bookmark is left behind."""
    path, _mark, search = wanted.partition("?")
    query = urlencode([(name, value) for name, value in parse_qsl(search) if name != "token"])
    wanted = f"{path}?{query}" if query else path
    return SIGN_IN if wanted == "/" else f"{SIGN_IN}?{urlencode({'next': wanted})}"


@routes.get(SIGN_IN)
@open_to("strangers")
def show_form() -> flask.typing.ResponseReturnValue:
    return _lead_on() if current_session() else _form()


@routes.post(SIGN_IN)
@open_to("strangers")
def sign_in() -> flask.typing.ResponseReturnValue:
    name, password, code = (flask.request.form.get(field, "") for field in ("username", "password", "code"))
    try:
        session = current_sessions().sign_in(name, password, code, client_address())
    except AccountError as error:
        return _form(name, refusal(error)), 429 if error.problem is Problem.TOO_MANY_TRIES else 200
    _end_session()
    flask_login.login_user(_SignedIn(session))
    return _lead_on()


@routes.post(SIGN_OUT)
@open_to("strangers")  # the session may have ended a moment ago
def sign_out() -> flask.typing.ResponseReturnValue:
    _end_session()
    return flask.redirect(SIGN_IN, 303)


def _lead_on() -> flask.typing.ResponseReturnValue:
    wanted = flask.request.args.get("next", "")
    return flask.redirect(wanted if _OWN_ADDRESS.fullmatch(wanted) else _FIRST_PAGE, 303)


def _end_session() -> None:
    if session := current_session():
        current_sessions().sign_out(session)
    flask_login.logout_user()


def _form(name: str = "", problem: str = "") -> str:
    words = {
        "name": _("User name"),
        "password": _("Password"),
        "code": _("One-time code, if you have set one up"),
        "help": _("Forgot your password, or lost your phone? Ask an administrator."),
    }
    return plain_page("sign_in.html", _("Sign in"), flask.request.args, words=words, name=name, problem=problem)
