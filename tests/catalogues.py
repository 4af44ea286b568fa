"""The messages in the source, and the catalogues that translate them. `make messages` runs this file."""

import sys
from contextlib import redirect_stderr
from datetime import datetime
from functools import cache
from io import StringIO

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from tests.servers import ROOT

FOLDER = ROOT / "glucoscope/presentation/locale"

_EXTRACTORS = [("**.py", "python"), ("**/templates/*.*", "jinja2")]
_KEYWORDS = {"_": (1,), "gettext": (1,), "N_": (1,), "Message": (1,), "ngettext": (1, 2), "counted": (1, 2)}
_HEADER = "# Glucoscope's messages. docs/languages.md says how to correct them."
_LINE_LENGTH = 120


@cache
def template():
    catalog = Catalog(project="Glucoscope")
    for package in ("dashboard", "glucoscope"):
        with redirect_stderr(StringIO()):  # Babel warns of every f-string among a message's values
            found = list(
                extract_from_dir(ROOT / package, _EXTRACTORS, keywords=_KEYWORDS, comment_tags=["Translators:"])
            )
        for path, line, message, comments, _context in found:
            if message:
                catalog.add(message, locations=[(f"{package}/{path}", line)], auto_comments=comments)
    return catalog


def read(language):
    with (FOLDER / f"{language}.po").open("rb") as file:
        return read_po(file)


def write(language, catalog):
    for message in catalog:
        message.flags.discard("python-format")  # Babel takes "5% of" for a placeholder
    with (FOLDER / f"{language}.po").open("wb") as file:
        write_po(file, catalog, _LINE_LENGTH, ignore_obsolete=True, include_lineno=False, sort_by_file=True)


def _new(language):
    unknown = dict.fromkeys(("version", "msgid_bugs_address", "last_translator", "language_team"), "none")
    return Catalog(
        language, header_comment=_HEADER, project="Glucoscope", revision_date=datetime.now(), fuzzy=False, **unknown
    )


def update(language):
    catalog = read(language) if (FOLDER / f"{language}.po").exists() else _new(language)
    catalog.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    write(language, catalog)


if __name__ == "__main__":
    for language in sys.argv[1:] or [path.stem for path in FOLDER.glob("*.po")]:
        update(language)
