"""A language with no Latin letters, so that any word which is left in them was never marked for translation."""

import gettext
import re
import string
from collections.abc import Mapping
from contextlib import contextmanager

from dash.development.base_component import Component

from glucoscope.core.language.locales import locale_name
from glucoscope.presentation.messages.translation import catalogue

# The same in every language: units, formats, symbols of statistics, and names of products.
UNIVERSAL = {"mg", "dL", "mmol", "mol", "CSV", "PDF", "FHIR", "Glucoscope", "Nightscout"}

_GREEK = str.maketrans(string.ascii_letters, 2 * "αβγδεζηθικλμνξοπρστυφχψωςά")
_PLACEHOLDER = re.compile(r"(\{[^}]*\})")
_NOT_WORDS = re.compile(r"%\{[^}]*\}|</?\w+[^>]*>|&#?\w+;")  # Plotly's placeholders, tags and entities
# Of components, of options and columns, and of Plotly's traces and layout.
_TEXT_KEYS = {
    *("children", "label", "title", "placeholder", "description", "alt", "aria-label", "thumbLabel"),
    *("nothingFoundMessage", "closeButtonLabel", "head", "body", "group", "headerName", "headerTooltip"),
    *("name", "text", "ticktext", "hovertext", "hovertemplate", "texttemplate", "ticksuffix", "suffix"),
}
_NO_TEXT_KEYS = {"id", "style", "config", "template", "meta", "go", "inputProps", "dateParser", "rowData"}


class _Pseudo(gettext.NullTranslations):
    def gettext(self, message):
        parts = _PLACEHOLDER.split(message)
        return "".join(part if _PLACEHOLDER.fullmatch(part) else part.translate(_GREEK) for part in parts)

    def ngettext(self, singular, plural, number):
        return self.gettext(singular if number == 1 else plural)


@contextmanager
def in_pseudo_language():
    """With Greek dates and lists."""
    locale_token = locale_name.set("el")
    catalogue_token = catalogue.set(_Pseudo())
    try:
        yield
    finally:
        catalogue.reset(catalogue_token)
        locale_name.reset(locale_token)


def texts_in(node, is_text=True):
    """Whatever a reader can see or hear of some components, with their plots and grids."""
    if isinstance(node, Component):
        props = node.to_plotly_json()["props"]
        if type(node).__name__ == "Store":
            return
        for column in props.get("columnDefs", []):
            formatter = column.get("valueFormatter", {}).get("function", "")
            field = formatter.removeprefix("params.data.") if formatter.startswith("params.data.") else column["field"]
            yield from texts_in([row.get(field) for row in props["rowData"]])
        yield from texts_in(props)
    elif isinstance(node, Mapping):
        for key, value in node.items():
            if key not in _NO_TEXT_KEYS:
                yield from texts_in(value, key in _TEXT_KEYS)
    elif isinstance(node, list | tuple):
        for item in node:
            yield from texts_in(item, is_text)
    elif isinstance(node, str) and is_text:
        yield node


def unmarked(*nodes, own_words=()):
    """The texts with a Latin word or unit in them. `own_words` are the user's, such as names."""
    found = set()
    for text in texts_in(nodes):
        rest = _NOT_WORDS.sub(" ", text)
        for words in sorted(own_words, key=len, reverse=True):
            rest = rest.replace(words, " ")
        if set(re.findall(r"[A-Za-z]{2,}|(?<=\d )[A-Za-z]\b", rest)) - UNIVERSAL:
            found.add(text)
    return found
