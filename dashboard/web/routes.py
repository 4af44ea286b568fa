"""Files in and out. They go past Dash, whose callbacks would carry them whole and in base64."""

import io
from urllib.parse import unquote

import flask

from dashboard.web.site import current_workspace
from glucoscope.readers import limits
from glucoscope.readers.export import plain_table, to_csv, to_workbook
from glucoscope.store import staging

routes = flask.Blueprint("files", __name__)


@routes.get("/health")
def health() -> flask.Response:
    return flask.Response("ok", mimetype="text/plain")


@routes.post("/upload/<batch>")
def upload(batch: str) -> flask.Response:
    """One file as the body. Its name is a header, because names of files hold names of people and URLs get logged."""
    flask.request.max_content_length = limits.FILE_BYTES
    name, size = unquote(flask.request.headers.get("X-File-Name", "file")), flask.request.content_length or 0
    staging.stage(current_workspace(), batch, name, flask.request.stream, size)
    return flask.Response(status=204)


@routes.get("/export/<person_id>.<any(csv, xlsx):kind>")
def export(person_id: str, kind: str) -> flask.Response:
    """Everything that the person's files gave, excluded readings too."""
    workspace = current_workspace()
    record = workspace.person(workspace.entry(person_id)).original
    data = to_workbook(plain_table(record)) if kind == "xlsx" else to_csv(plain_table(record)).encode()
    return flask.send_file(io.BytesIO(data), as_attachment=True, download_name=f"{safe_file_name(record.name)}.{kind}")


def safe_file_name(name: str) -> str:
    return "".join(character if character.isalnum() or character in " -()" else "_" for character in name)
