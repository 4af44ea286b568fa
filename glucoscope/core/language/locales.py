"""The locale of whoever is being answered, since one server has readers of several."""

from contextvars import ContextVar
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

DEFAULT_LOCALE = "en_GB"  # of the commands and of Python

locale_name: ContextVar[str] = ContextVar("locale_name", default=DEFAULT_LOCALE)


def current_locale() -> "Locale":
    return parsed(locale_name.get())


def language_tag() -> str:
    """For HTML's `lang`."""
    return locale_name.get().replace("_", "-")


@lru_cache
def parsed(name: str) -> "Locale":
    from babel import Locale

    return Locale.parse(name)
