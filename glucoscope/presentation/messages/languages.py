"""Which languages there are, and answering in one of them."""

import gettext
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files

from glucoscope.core.language.locales import DEFAULT_LOCALE, locale_name, parsed
from glucoscope.presentation.messages.translation import catalogue

ENGLISH = "en"

_CATALOGUES = files("glucoscope.presentation") / "locale"
_ENDING = ".po"
_MOST_TAGS = 10


@cache
def languages() -> tuple[str, ...]:
    """A catalogue in the folder is all that a language needs."""
    names = sorted(file.name for file in _CATALOGUES.iterdir())
    return ENGLISH, *(name.removesuffix(_ENDING) for name in names if name.endswith(_ENDING))


def own_name(language: str) -> str:
    return parsed(language).get_language_name().capitalize()  # type: ignore[union-attr]


def language_of(locale: str) -> str:
    return locale.partition("_")[0]


def best_locale(tags: Iterable[str], chosen: str = "") -> str:
    """From a browser's tags, such as "de-CH", best first. A chosen language keeps the region that they give it."""
    wanted = [chosen] if chosen in languages() else languages()
    for tag in list(tags)[:_MOST_TAGS]:
        language, _hyphen, region = tag.partition("-")
        if language.lower() in wanted:
            return _locale_of(language.lower(), region.upper())
    return _locale_of(wanted[0], "")


@contextmanager
def in_locale(name: str) -> Iterator[None]:
    """Sentences, numbers and dates are made for that locale, such as "de" or "fr_CA", in this thread alone."""
    locale_token = locale_name.set(name)
    catalogue_token = catalogue.set(_catalogue_of(language_of(name)))
    try:
        yield
    finally:
        catalogue.reset(catalogue_token)
        locale_name.reset(locale_token)


def _locale_of(language: str, region: str) -> str:
    from babel import UnknownLocaleError

    with suppress(UnknownLocaleError, ValueError):
        if region.isalnum() and parsed(f"{language}_{region}").territory == region:
            return f"{language}_{region}"
    return DEFAULT_LOCALE if language == ENGLISH else language


@cache
def _catalogue_of(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so that a corrected catalogue needs no build."""
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (_CATALOGUES / f"{language}{_ENDING}").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
