"""The menu of languages. Its items are plain links, since the whole page is made anew."""

from dash import html

from dashboard.components.widgets import Node, attributes, menu, small_print
from dashboard.server.language import PARAMETER
from glucoscope.core.language.locales import locale_name
from glucoscope.presentation.messages.languages import language_of, languages, own_name
from glucoscope.presentation.messages.translation import _


def language_switch() -> Node:
    shown = language_of(locale_name.get())
    links = [
        html.A(
            own_name(language),
            href=f"?{PARAMETER}={language}",
            lang=language,
            **attributes(aria_current="true" if language == shown else None),
        )
        for language in languages()
    ]
    origin = _("The translations were made by a language model. The manual says how to correct one or add one.")
    return menu(shown.upper(), _("Language"), links, small_print(origin))
