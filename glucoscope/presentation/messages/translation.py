"""Marking messages for gettext. A message is a whole sentence or label, and its values have names."""

import gettext
from contextvars import ContextVar

_UNTRANSLATED = gettext.NullTranslations()

# Of whoever is being answered, since one server has readers of several languages.
catalogue: ContextVar[gettext.NullTranslations] = ContextVar("catalogue", default=_UNTRANSLATED)


def _(message: str, /, **values: object) -> str:
    translated = catalogue.get().gettext(message) if message else ""
    return translated.format(**values) if values else translated


def ngettext(singular: str, plural: str, number: int, /, **values: object) -> str:
    """`{n}` in either form is the number."""
    return catalogue.get().ngettext(singular, plural, number).format(n=f"{number:,}", **values)


def N_(message: str) -> str:
    """Marks a constant, which `_` translates where it is shown."""
    return message
