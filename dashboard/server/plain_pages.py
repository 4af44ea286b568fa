"""Pages without Dash, which all extend templates/plain.html."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import flask

from dashboard.server.language import PARAMETER
from glucoscope.core.language.locales import language_tag, locale_name
from glucoscope.presentation.messages.languages import language_of, languages, own_name
from glucoscope.presentation.messages.translation import _


def plain_page(template: str, title: str, query: Mapping[str, str] | None, **values: Any) -> str:
    """The links to other languages keep `query`. With None there are no such links."""
    offered = () if query is None else languages()
    links = [(code, own_name(code), f"?{urlencode({**(query or {}), PARAMETER: code})}") for code in offered]
    switch = {
        "links": links,
        "shown": language_of(locale_name.get()),
        "label": _("Language"),
        "origin": _("The translations were made by a language model."),
    }
    return flask.render_template(template, lang=language_tag(), title=title, switch=switch, **values)
