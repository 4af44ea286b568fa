"""Logging whom each request has read, before its answer leaves. It knows no page, and so misses none."""

import mimetypes

import flask

from dashboard.server.guards import message_for
from dashboard.server.request_scope import enter_for_request
from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.clinic.access_log import AccessLog, Action, Event
from glucoscope.storage.clinic.reading import PeopleRead, collecting_reads


def install(server: flask.Flask, log: AccessLog) -> None:
    @server.before_request
    def start_collecting() -> None:
        flask.g.people_read = enter_for_request(collecting_reads())

    @server.after_request
    def write_log(response: flask.Response) -> flask.Response:
        try:
            log.add_all(_events(flask.g.pop("people_read", PeopleRead()), response))
        except GlucoscopeError as error:  # what cannot be logged is not shown
            return flask.Response(message_for(error), 503, mimetype="text/plain")
        return response


def _events(read: PeopleRead, response: flask.Response) -> list[Event]:
    if not response.headers.get("Content-Disposition", "").startswith("attachment"):
        return read.as_views()
    kind = (mimetypes.guess_extension(response.mimetype or "") or "").removeprefix(".")
    return read.as_exports(kind) or [Event(Action.EXPORT, detail=kind)]
