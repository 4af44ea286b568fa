"""The reader's dates and numbers as Plotly takes them."""

from typing import Any

from babel.dates import tokenize_pattern

from glucoscope.core.language.dates import DateStyle, date_pattern, half_of_day, month_name, weekday_name
from glucoscope.core.language.numbers import symbols

SUNDAY_FIRST = (6, 0, 1, 2, 3, 4, 5)
MONTHS = range(1, 13)

# CLDR's fields, and d3's for the same.
_D3_FIELDS = {"E": "%a", "d": "%-d", "M": "%b", "y": "%Y"}
_NAME = "reader"


def plot_date(style: DateStyle = DateStyle.DAY) -> str:
    """For a tick format or a hover template."""
    tokens = tokenize_pattern(date_pattern(style).pattern)
    return "".join(_D3_FIELDS[value[0]] if kind == "field" else str(value) for kind, value in tokens)


def locale_config() -> dict[str, Any]:
    """For a graph's `config`."""
    formats = {
        "shortDays": [weekday_name(weekday) for weekday in SUNDAY_FIRST],
        "shortMonths": [month_name(month) for month in MONTHS],
        "periods": [half_of_day(0), half_of_day(12)],
        "decimal": symbols().decimal,
        "thousands": symbols().group,
    }
    return {"locale": _NAME, "locales": {_NAME: {"format": formats}}}
