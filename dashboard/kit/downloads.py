"""Files made from a View. A table says which settings and which version made it."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import flask
import htpy as h
import pandas as pd

from dashboard.kit.view import View
from dashboard.web.site import current_workspace
from glucoscope import __version__
from glucoscope.readers.export import to_csv
from glucoscope.text.quality.cautions import disclosure

routes = flask.Blueprint("downloads", __name__)


@dataclass(frozen=True)
class File:
    extension: str
    content: bytes


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame
    settings: Mapping[str, object]

    def as_file(self) -> File:
        """The settings are columns, not comment lines, so that any program reads the file as it is."""
        settings = "; ".join(f"{name}: {value}" for name, value in self.settings.items())
        stamped = self.rows.assign(settings=settings, glucoscope_version=__version__)
        return File("csv", to_csv(stamped).encode())


Download = Callable[[View], Table | File]

_DOWNLOADS: dict[str, Download] = {}


def download(name: str) -> Callable[[Download], Download]:
    def register(make: Download) -> Download:
        _DOWNLOADS[name] = make
        return make

    return register


def download_button(name: str, text: str = "CSV", look: str = "quiet") -> h.Element:
    label = f"{text}: download {name.replace('-', ' ')}"
    return h.button(type="button", class_=look, aria_label=label, data_download=name)[text]


def shown_table_button(topic: str) -> h.Element:
    """For a card with no download of its own: its tables as they stand on the page."""
    return h.button(".quiet", type="button", aria_label=f"Download “{topic}” as CSV", data_table=True)["CSV"]


def view_settings(view: View, **more: object) -> dict[str, object]:
    return {
        "person": view.person.name,
        "period": f"{view.period.start.isoformat()} to {view.period.end.isoformat()}",
        "glucose": "mg/dL",
        "exclusions": disclosure(view.person, view.period) or "none",
        **more,
    }


@routes.get("/download/<name>")
def send(name: str) -> flask.Response:
    if name not in _DOWNLOADS:
        flask.abort(404)
    made = _DOWNLOADS[name](View(current_workspace(), flask.request.args))
    return _sent(name, made.as_file() if isinstance(made, Table) else made)


@routes.post("/download/shown-table")
def send_shown_table() -> flask.Response:
    """The browser sends the cells, so that they are kept from becoming formulas in the one place that does that."""
    cells = pd.DataFrame(flask.request.get_json(), dtype=str)
    return _sent("table", File("csv", to_csv(cells, header=False).encode(errors="replace")))


def _sent(name: str, file: File) -> flask.Response:
    file_name = f"glucoscope-{name}.{file.extension}"
    return flask.send_file(io.BytesIO(file.content), as_attachment=True, download_name=file_name)
