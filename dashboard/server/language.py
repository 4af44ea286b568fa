"""Each request is answered in its browser's language, or in the one chosen there, and in its unit of carbs."""

from contextlib import ExitStack
from urllib.parse import parse_qs, urlencode, urlsplit

import flask

from glucoscope.folders import DAY_S
from glucoscope.presentation.messages.amounts import CarbUnit, in_carb_unit
from glucoscope.presentation.messages.languages import best_locale, in_locale, languages

PARAMETER = "language"
CARBS_PARAMETER = "carbs-in"

_COOKIES = {PARAMETER: "glucoscope-language", CARBS_PARAMETER: "glucoscope-carbs"}
_COOKIE_LASTS_S = 400 * DAY_S  # the most that browsers allow


def install(server: flask.Flask) -> None:
    """Before every guard, so that a refusal is translated too."""
    server.before_request(_enter_locale)
    server.before_request(_remember_choice)
    server.teardown_request(_leave_locale)


def _enter_locale() -> None:
    request = flask.request
    locale = best_locale(request.accept_languages.values(), request.cookies.get(_COOKIES[PARAMETER], ""))
    carbs = request.cookies.get(_COOKIES[CARBS_PARAMETER], "")
    flask.g.locale = ExitStack()
    flask.g.locale.enter_context(in_locale(locale))
    flask.g.locale.enter_context(in_carb_unit(CarbUnit(carbs) if carbs in list(CarbUnit) else CarbUnit.GRAMS))


def _leave_locale(_error: BaseException | None) -> None:
    flask.g.pop("locale", ExitStack()).close()


def _remember_choice() -> flask.typing.ResponseReturnValue | None:
    """The switch is a link to "?language=de" or "?carbs-in=KE", which comes back to the same view."""
    request = flask.request
    offered = {PARAMETER: languages(), CARBS_PARAMETER: tuple(CarbUnit)}
    chosen = {name: request.args[name] for name in offered if request.args.get(name) in offered[name]}
    if not chosen:
        return None
    # A page that sends no Referer repeats its query in the link.
    query = urlencode([(name, value) for name, value in request.args.items(multi=True) if name not in offered])
    came_from = urlsplit(request.referrer or "")
    if not query and came_from.path == request.path and not offered.keys() & parse_qs(came_from.query):
        query = came_from.query
    response = flask.redirect(f"/{request.path.lstrip('/')}{'?' if query else ''}{query}")
    for name, value in chosen.items():
        response.set_cookie(_COOKIES[name], value, max_age=_COOKIE_LASTS_S, httponly=True, samesite="Lax")
    return response
