"""Files in and out. They go past Dash, whose callbacks would carry them whole and in base64."""

import io
from urllib.parse import unquote

import flask

from dashboard.server.permissions import open_to
from dashboard.server.site import current_workspace
from glucoscope.presentation.messages.translation import _
from glucoscope.readers import limits
from glucoscope.readers.export import to_csv, to_workbook
from glucoscope.storage.exporting import export_table
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import Batch, Batches
from glucoscope.storage.workspace import Workspace

routes = flask.Blueprint("files", __name__)


@routes.get("/health")
@open_to("strangers")
def health() -> flask.Response:
    return flask.Response("ok", mimetype="text/plain")


@routes.post("/upload/<batch_id>/start")
@open_to("members")
def start_upload(batch_id: str) -> flask.Response:
    """The names come first, so that a file that never arrives is still accounted for."""
    try:
        announced = flask.request.get_json()
        files = [(str(name), int(size)) for name, size in announced["files"]]
        to = str(announced["to"])
    except (KeyError, TypeError, ValueError):
        flask.abort(400, _("This is not a list of files."))
    return flask.jsonify(Batches(current_workspace()).announce(batch_id, files, to))


@routes.post("/upload/<batch_id>")
@open_to("members")
def upload(batch_id: str) -> flask.Response:
    """One file as the body. Its name is a header, because names of files hold names of people and URLs get logged."""
    request = flask.request
    request.max_content_length = limits.FILE_BYTES
    name = unquote(request.headers.get("X-File-Name", "file"))
    Batches(current_workspace()).receive(batch_id, name, request.stream, request.content_length)
    return flask.Response(status=204)


@routes.post("/upload/<batch_id>/finish")
@open_to("members")
def finish_upload(batch_id: str) -> flask.Response:
    workspace = current_workspace()
    return flask.jsonify(address_after(workspace, uploads.go_on(workspace, batch_id)))


@routes.get("/export/<person_id>.<any(csv, xlsx):kind>")
@open_to("members")
def export(person_id: str, kind: str) -> flask.Response:
    workspace = current_workspace()
    person = workspace.person(workspace.entry(person_id))
    table = export_table(workspace, person)
    content = to_workbook(table) if kind == "xlsx" else to_csv(table).encode()
    file_name = f"{safe_file_name(person.original.name)}.{kind}"
    return flask.send_file(io.BytesIO(content), as_attachment=True, download_name=file_name)


def address_after(workspace: Workspace, batch: Batch) -> dict[str, str | None]:
    """The URL's changes that show what came of the files, whoever got them, and their latest days."""
    outcome: dict[str, str | None] = {"scroll": f"batch-{batch.id}"}
    if not batch.arrivals:
        return outcome
    entry = workspace.any_entry(batch.arrivals[0].person_id)
    if entry.is_study:
        return outcome | {"entry": entry.id}
    return outcome | {"entry": entry.id, "person": entry.id, "from": None, "to": None, "unzoomed": None}


def safe_file_name(name: str) -> str:
    return "".join(character if character.isalnum() or character in " -()" else "_" for character in name)
