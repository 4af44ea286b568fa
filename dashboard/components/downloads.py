"""Files made from a View. A table says which settings and which version made it."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import flask
import pandas as pd
from dash import html

from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes
from dashboard.server.permissions import Who, may, open_to, require
from glucoscope import __version__
from glucoscope.core.language.locales import DEFAULT_LOCALE
from glucoscope.presentation.messages.amounts import CarbUnit, in_carb_unit
from glucoscope.presentation.messages.languages import in_locale
from glucoscope.presentation.messages.quality.cautions import disclosure
from glucoscope.presentation.messages.translation import _
from glucoscope.readers.export import to_csv

routes = flask.Blueprint("downloads", __name__)


@dataclass(frozen=True)
class File:
    extension: str
    content: bytes

    def sent_as(self, name: str) -> flask.Response:
        file_name = f"glucoscope-{name}.{self.extension}"
        return flask.send_file(io.BytesIO(self.content), as_attachment=True, download_name=file_name)


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame
    settings: Mapping[str, object]

    def as_file(self) -> File:
        """The settings are columns, not comment lines, so that any program reads the file as it is."""
        with in_english():  # a period writes itself in the reader's language
            settings = "; ".join(f"{name}: {value}" for name, value in self.settings.items())
        stamped = self.rows.assign(settings=settings, glucoscope_version=__version__)
        return File("csv", to_csv(stamped).encode())


Download = Callable[[View], Table | File]

_DOWNLOADS: dict[str, Download] = {}
WHO_MAY_DOWNLOAD: dict[str, Who | None] = {}


def download(name: str, who: Who | None = None) -> Callable[[Download], Download]:
    """In a clinic, only `who` may have it and sees its button. Until it says who, nobody may."""

    def register(make: Download) -> Download:
        _DOWNLOADS[name] = make
        WHO_MAY_DOWNLOAD[name] = who
        return make

    return register


@contextmanager
def in_english() -> Iterator[None]:
    """For making a data file, which is the same for every reader. A refusal in it must be a Message."""
    with in_locale(DEFAULT_LOCALE), in_carb_unit(CarbUnit.GRAMS):
        yield


def download_button(name: str, text: str = "CSV", look: str = "quiet", label: str | None = None) -> Node:
    """`label` says what it downloads, where its text does not."""
    if not may(WHO_MAY_DOWNLOAD.get(name)):
        return None
    return html.Button(text, type="button", className=look, **attributes(aria_label=label, data_download=name))


def view_settings(view: View, **more: object) -> dict[str, object]:
    return {
        "person": view.person.name,
        "period": f"{view.period.start.isoformat()} to {view.period.end.isoformat()}",
        "glucose": "mg/dL",
        "exclusions": disclosure(view.person, view.period) or "none",
        **more,
    }


def cells_as_file(tables: list[list[list[str]]]) -> File:
    """Tables as they stand on a page, with an empty line between them."""
    lines = [line for cells in tables for line in [[], *cells]][1:]
    return File("csv", to_csv(pd.DataFrame(lines, dtype=str), header=False).encode(errors="replace"))


@routes.get("/download/<name>")
@open_to("members")
def send(name: str) -> flask.Response:
    if name not in _DOWNLOADS:
        flask.abort(404, _("There is no such download."))
    require(WHO_MAY_DOWNLOAD[name])
    made = _DOWNLOADS[name](View.of_request(flask.request.query_string.decode()))
    return (made.as_file() if isinstance(made, Table) else made).sent_as(name)
