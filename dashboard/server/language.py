"""Each request is answered in its browser's language, or in the one that was chosen there."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import flask

from glucoscope.folders import DAY_S
from glucoscope.presentation.messages.languages import best_locale, in_locale, languages

PARAMETER = "language"

_COOKIE = "glucoscope-language"
_COOKIE_LASTS_S = 400 * DAY_S  # the most that browsers allow


def install(server: flask.Flask) -> None:
    """Before every guard, so that a refusal is translated too."""
    server.before_request(_enter_locale)
    server.before_request(_remember_choice)
    server.teardown_request(_leave_locale)


def _enter_locale() -> None:
    request = flask.request
    locale = best_locale(request.accept_languages.values(), request.cookies.get(_COOKIE, ""))
    flask.g.locale = ExitStack()
    flask.g.locale.enter_context(in_locale(locale))


def _leave_locale(_error: BaseException | None) -> None:
    flask.g.pop("locale", ExitStack()).close()


def _remember_choice() -> flask.typing.ResponseReturnValue | None:
    """The switch is a link to "?language=de", which comes back to the same view."""
    request = flask.request
    chosen = request.args.get(PARAMETER)
    if chosen not in languages():
        return None
    came_from = urlsplit(request.referrer or "")
    is_same_page = came_from.path == request.path and f"{PARAMETER}=" not in came_from.query
    query = f"?{came_from.query}" if is_same_page and came_from.query else ""
    response = flask.redirect(f"/{request.path.lstrip('/')}{query}")
    response.set_cookie(_COOKIE, chosen, max_age=_COOKIE_LASTS_S, httponly=True, samesite="Lax")
    return response
