"""Marking messages for gettext. A message is a whole sentence or label, and its values have names.

A number among the values gets the reader's separators, after Python's format: `{count:,}`, `{dose:.1f}`.
"""

import gettext
from contextvars import ContextVar

from glucoscope.core.language.message import Message, fill

_UNTRANSLATED = gettext.NullTranslations()

# Of whoever is being answered, since one server has readers of several languages.
catalogue: ContextVar[gettext.NullTranslations] = ContextVar("catalogue", default=_UNTRANSLATED)


def _(message: str, /, **values: object) -> str:
    if isinstance(message, Message):
        return _of_message(message)
    template = catalogue.get().gettext(message) if message else ""
    return fill(template, values, _) if values else template


def ngettext(singular: str, plural: str, number: int, /, **values: object) -> str:
    """`{n}` in either form is the number."""
    return fill(catalogue.get().ngettext(singular, plural, int(number)), values | {"n": number}, _)


def translated(text: str) -> str:
    """For what may be a Message or the user's own words, which `_` would look up in the catalogue."""
    return _of_message(text) if isinstance(text, Message) else text


def N_(message: str) -> str:
    """Marks a constant, which `_` translates where it is shown."""
    return message


def _of_message(message: Message) -> str:
    if message.plural:
        return ngettext(message.template, message.plural, message.values["n"], **message.values)
    return fill(catalogue.get().gettext(message.template), message.values, _)
