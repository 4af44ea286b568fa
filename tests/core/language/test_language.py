"""Numbers, dates and waiting sentences follow whoever reads them."""

import gettext
import math
import pickle
from contextlib import contextmanager

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.dates import DateStyle, first_weekday, format_date
from glucoscope.core.language.locales import locale_name
from glucoscope.core.language.message import Message, counted
from glucoscope.core.language.numbers import format_number, format_percent, typed_number
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.plot_locale import locale_config, plot_date
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.translation import _, catalogue

DAY = pd.Timestamp("2024-03-04 18:05")
NO_BREAK = "\N{NO-BREAK SPACE}"
NARROW = "\N{NARROW NO-BREAK SPACE}"


class German(gettext.NullTranslations):
    def gettext(self, message):
        known = {"Since {day:date}: {why}": "Seit {day:date}: {why}", "{names:and} differ": "{names:and} weichen ab"}
        return known.get(message, message)

    def ngettext(self, singular, plural, number):
        return "{n} Zeile" if number == 1 else "{n} Zeilen"


@contextmanager
def reading(name, translations=None):
    tokens = locale_name.set(name), catalogue.set(translations or gettext.NullTranslations())
    yield
    locale_name.reset(tokens[0])
    catalogue.reset(tokens[1])


@pytest.mark.parametrize(
    ("name", "number", "percent", "date", "weekday"),
    [
        ("en_GB", "12,345.6", "7.5%", "4 Mar 2024", 0),
        ("en_US", "12,345.6", "7.5%", "Mar 4, 2024", 6),
        ("de", "12.345,6", f"7,5{NO_BREAK}%", "4. März 2024", 0),
        ("es_MX", "12,345.6", "7.5%", "4 mar 2024", 6),
        ("fr", f"12{NARROW}345,6", f"7,5{NO_BREAK}%", "4 mars 2024", 0),
    ],
)
def test_each_locale_has_its_own_conventions(name, number, percent, date, weekday):
    with reading(name):
        shown = format_number(12345.6, ",.1f"), format_percent(7.5, ".1f"), format_date(DAY), first_weekday()
    assert shown == (number, percent, date, weekday)


def test_glucose_and_the_numbers_of_a_message_get_a_decimal_comma_but_text_is_left():
    with reading("de"):
        assert Unit.MMOL.format(100) == "5,6 mmol/L"
        assert _("{a:.2f} {b:,} {c} {d}", a=0.5, b=1200, c=2.5, d="v1.5") == "0,50 1.200 2,5 v1.5"


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [("de", "3,5", 3.5), ("de", " 3.5", 3.5), ("en_GB", "3,5", 3.5), ("de", "1,250", 1.25), ("de", "0.125", 0.125)],
)
def test_either_decimal_sign_can_be_typed(name, text, value):
    with reading(name):
        assert typed_number(text) == value


@pytest.mark.parametrize(
    ("name", "text"), [("de", "1.250"), ("en_GB", "1,250"), ("de", "1.2,5"), ("de", ""), ("de", "inf")]
)
def test_what_could_be_thousands_or_is_no_number_is_not_read(name, text):
    with reading(name):
        assert math.isnan(typed_number(text))


@given(st.integers(-99_999, 99_999), st.sampled_from(["en_GB", "de", "de_CH", "es", "fr"]))
def test_a_number_that_is_shown_can_be_typed_back(hundredths, name):
    with reading(name):
        assert typed_number(format_number(hundredths / 100, ".2f")) == hundredths / 100


def test_a_message_reads_as_english_until_it_is_shown():
    with reading("de", German()):
        made = Message("Since {day:date}: {why}", day=DAY, why=counted("{n} row", "{n} rows", 1200))
    assert made == "Since 4 Mar 2024: 1,200 rows"
    error = pickle.loads(pickle.dumps(GlucoscopeError(made)))
    with reading("de", German()):
        assert explain(error) == "Seit 4. März 2024: 1.200 Zeilen"
        assert _(Message("{names:and} differ", names=["{a}", "b", "c"])) == "{a}, b und c weichen ab"


def test_plots_get_the_readers_dates():
    with reading("de"):
        formats = locale_config()["locales"]["reader"]["format"]
        assert plot_date(DateStyle.DAY) == "%a, %-d. %b"
    assert (formats["shortDays"][0], formats["shortMonths"][11], formats["decimal"]) == ("So.", "Dez.", ",")
