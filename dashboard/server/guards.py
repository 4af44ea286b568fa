"""What the server refuses, the headers it always sends, and what it logs."""

import logging
import mimetypes
import re
from collections.abc import Callable, Sequence
from urllib.parse import urlsplit

import flask
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from dashboard.server.permissions import NotAllowedError
from glucoscope.core.errors import GlucoscopeError, describe_fault
from glucoscope.core.language.message import Message
from glucoscope.presentation.messages.refusals import explain, refusal_message
from glucoscope.presentation.messages.translation import _, translated

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_LARGEST_CALLBACK_BYTES = 2_000_000

# Mantine, AG Grid and Plotly all write inline styles.
_POLICY = (
    "default-src 'self'; script-src 'self' {}; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
# Some Windows registries call these text/plain, which a browser told not to sniff then refuses.
_ASSET_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

log = logging.getLogger("glucoscope")


def install(server: flask.Flask, loopback_only: bool, script_hashes: Callable[[], Sequence[str]]) -> None:
    """`script_hashes` is asked late, because Dash adds an inline script of its own at the first request."""
    server.config["MAX_CONTENT_LENGTH"] = _LARGEST_CALLBACK_BYTES
    for ending, media_type in _ASSET_TYPES.items():
        mimetypes.add_type(media_type, ending)

    @server.before_request
    def refuse_other_sites() -> None:
        request = flask.request
        # Another site can point its own name at 127.0.0.1, and would then be allowed to read the answers.
        if loopback_only and not _LOOPBACK.fullmatch(request.host):
            flask.abort(403, _("Glucoscope answers only at localhost."))
        if request.method not in ("GET", "HEAD") and _is_cross_site(request):
            flask.abort(403, _("Requests from other sites are refused."))

    @server.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = _POLICY.format(" ".join(script_hashes()))
        if not flask.request.path.startswith(("/_dash-component-suites/", "/assets/")):
            response.headers["Cache-Control"] = "no-store"
        return response

    @server.errorhandler(Exception)
    def answer_error(error: Exception) -> flask.Response:
        if isinstance(error, HTTPException):
            return flask.Response(_description(error), error.code, mimetype="text/plain")
        if isinstance(error, NotAllowedError):
            return flask.Response(message_for(error), 403, mimetype="text/plain")
        status = 400 if isinstance(error, GlucoscopeError) else 500
        return flask.Response(message_for(error), status, mimetype="text/plain")


def message_for(error: BaseException) -> str:
    """What to tell the user."""
    return explain(error) if isinstance(error, GlucoscopeError) else translated(untranslated_message(error))


def untranslated_message(error: BaseException) -> str:
    """An unexpected error is logged by kind and place alone, never with its message."""
    if isinstance(error, GlucoscopeError):
        return refusal_message(error)
    log.error("Unexpected %s", describe_fault(error))
    if isinstance(error, OSError) and error.strerror:
        return Message("The disk cannot be used: {cause}. Nothing stored was lost.", cause=error.strerror)
    return Message("Something went wrong here. Nothing stored was lost. Try reloading the page.")


def _description(error: HTTPException) -> str | None:
    """Werkzeug's own are English."""
    if error.description != type(error).description:
        return error.description
    if isinstance(error, NotFound):
        return _("There is nothing at this address.")
    if isinstance(error, RequestEntityTooLarge):
        return _("This is too large to send.")
    return _("Glucoscope cannot answer this request (HTTP {status}).", status=error.code)


def _is_cross_site(request: flask.Request) -> bool:
    origin = request.headers.get("Origin")
    if origin is not None and urlsplit(origin).netloc.lower() != request.host.lower():
        return True
    return request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
