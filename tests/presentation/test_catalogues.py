"""Every catalogue translates today's messages, all of them, with the same placeholders."""

from string import Formatter

import pytest
from babel.messages.catalog import Catalog

from glucoscope.presentation.messages.languages import best_locale, in_locale, languages
from glucoscope.presentation.messages.translation import _, ngettext
from tests import catalogues


def placeholders(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name is not None}


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def faults_of(catalog, template):
    wanted = {message.id for message in template if message.id}
    found = {message.id: message for message in catalog if message.id}
    yield from (("missing", name) for name in wanted - found.keys())
    yield from (("stale", name) for name in found.keys() - wanted)
    for name, message in found.items():
        english = [placeholders(form) for form in forms(name)]
        if message.fuzzy or not all(forms(message.string)):
            yield "untranslated", name
            continue
        first, *others = map(placeholders, forms(message.string))
        # A singular may spell out its number, or give it where the English does not: French counts 0 as singular.
        if first not in english or any(other != english[-1] for other in others):
            yield "placeholders", name


@pytest.mark.parametrize("language", languages()[1:])
def test_a_catalogue_is_whole_and_current(language):
    assert list(faults_of(catalogues.read(language), catalogues.template())) == [], "Run `make messages`."


def test_each_kind_of_fault_is_found():
    template, catalog = Catalog(), Catalog("de")
    for name in ("New", "Empty", "Guessed", "{a} of {b}", "{x:.1f} h", ("{n} day", "{n} days"), "Good {a}"):
        template.add(name)
    catalog.add("Old", "Alt")
    catalog.add("Empty", "")
    catalog.add("Guessed", "Geraten", flags=["fuzzy"])
    catalog.add("{a} of {b}", "{a} von {a}")
    catalog.add("{x:.1f} h", "{x} Std.")
    catalog.add(("{n} day", "{n} days"), ("{n} Tag", "Tage"))
    catalog.add("Good {a}", "{a} gut")
    assert {name: fault for fault, name in faults_of(catalog, template)} == {
        "New": "missing",
        "Old": "stale",
        "Empty": "untranslated",
        "Guessed": "untranslated",
        "{a} of {b}": "placeholders",
        "{x:.1f} h": "placeholders",
        ("{n} day", "{n} days"): "placeholders",
    }


@pytest.mark.parametrize(
    ("tags", "chosen", "locale"),
    [
        (["de-CH", "en"], "", "de_CH"),
        (["nl-NL", "fr-be", "en-US"], "", "fr_BE"),
        (["es-419"], "", "es_419"),
        (["nl", "*"], "", "en_GB"),
        (["de-XX"], "", "de"),
        (["de-../x"], "", "de"),
        (["de-DE", "en-US"], "en", "en_US"),
        (["en-US"], "fr", "fr"),
        (["es-MX"], "tlh", "es_MX"),
        ([], "", "en_GB"),
    ],
)
def test_the_locale_comes_from_the_browser_and_the_choice(tags, chosen, locale):
    assert best_locale(tags, chosen) == locale


@pytest.mark.parametrize(
    ("locale", "said"),
    [
        ("de_AT", ("Sprache", "0 Tage", "1 Tag")),
        ("es", ("Idioma", "0 días", "1 día")),
        ("fr", ("Langue", "0 jour", "1 jour")),
    ],
)
def test_each_language_has_its_own_plurals(locale, said):
    with in_locale(locale):
        shown = _("Language"), *(ngettext("{n} day", "{n} days", count) for count in (0, 1))
    assert tuple(text.replace("\N{NO-BREAK SPACE}", " ") for text in shown) == said
    assert _("Language") == "Language"
