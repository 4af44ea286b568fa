"""The language, unit of carbs and paper that a report is asked for in."""

from collections.abc import Iterator
from contextlib import contextmanager

from glucoscope.api.keywords import member_of, one_of
from glucoscope.presentation.messages.amounts import CarbUnit, in_carb_unit
from glucoscope.presentation.messages.languages import best_locale, in_locale, languages
from glucoscope.presentation.reports.options import Paper, paper_of


@contextmanager
def for_reader(language: str, carbs_in: str = CarbUnit.GRAMS) -> Iterator[None]:
    """`language` may name a country, as "fr-CA" and "fr_CA" do. A refusal is put into words outside, in English."""
    tag = _as_tag(language)
    one_of({name: name for name in languages()}, tag.partition("-")[0], "language")
    with in_locale(best_locale([tag])), in_carb_unit(member_of(CarbUnit, carbs_in, "carbs_in")):
        yield


def paper_for(paper: str | None, language: str = "") -> Paper:
    """Unless it is given, that of the language's country, or else of this computer's locale."""
    if paper is not None:
        return member_of(Paper, paper, "paper")
    from babel import default_locale

    # Babel calls the C locale "en_US_POSIX", whose "US-POSIX" is rightly no country here.
    return paper_of(_country_of(language) or _country_of(default_locale("LC_PAPER") or ""))


def _as_tag(language: str) -> str:
    return str(language).replace("_", "-")


def _country_of(language: str) -> str:
    return _as_tag(language).partition("-")[2].upper()
