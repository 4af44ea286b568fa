"""Each request is answered in its browser's language, or in the one chosen there, and in its unit of carbs."""

from urllib.parse import parse_qs, urlencode, urlsplit

import flask

from dashboard.server.access import LONGEST_COOKIE_S
from dashboard.server.request_scope import enter_for_request
from glucoscope.presentation.messages.amounts import CarbUnit, in_carb_unit
from glucoscope.presentation.messages.languages import best_locale, in_locale, languages

PARAMETER = "language"
CARBS_PARAMETER = "carbs-in"

_COOKIES = {PARAMETER: "glucoscope-language", CARBS_PARAMETER: "glucoscope-carbs"}


def install(server: flask.Flask) -> None:
    """Before every guard, so that a refusal is translated too."""
    server.before_request(_enter_locale)
    server.before_request(_remember_choice)


def _enter_locale() -> None:
    request = flask.request
    locale = best_locale(request.accept_languages.values(), request.cookies.get(_COOKIES[PARAMETER], ""))
    carbs = request.cookies.get(_COOKIES[CARBS_PARAMETER], "")
    enter_for_request(in_locale(locale))
    enter_for_request(in_carb_unit(CarbUnit(carbs) if carbs in list(CarbUnit) else CarbUnit.GRAMS))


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
        response.set_cookie(_COOKIES[name], value, max_age=LONGEST_COOKIE_S, httponly=True, samesite="Lax")
    return response
