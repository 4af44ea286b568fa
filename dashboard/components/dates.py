"""Date inputs, which show and read dates as the reader writes them."""

import re
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from babel.dates import tokenize_pattern

from dashboard.components.widgets import Node
from glucoscope.core.language.dates import DateStyle, date_pattern, first_weekday, month_name, weekday_name
from glucoscope.core.language.locales import current_locale
from glucoscope.presentation.figures.plot_locale import MONTHS, SUNDAY_FIRST
from glucoscope.presentation.messages.translation import _

# CLDR's fields, and those of Day.js, which Mantine uses.
_DAYJS_FIELDS = {"d": "D", "M": "MMM", "y": "YYYY"}
_LOCALE_NAME = "reader"
_SHORTEST_STEM = 3


def date_input(day: pd.Timestamp | None, **props: Any) -> dmc.DateInput:
    """What is typed counts on Enter or on leaving the field, and not while the year is half written."""
    value = None if day is None else f"{day:%Y-%m-%d}"
    paging = {"previousMonth": _("Previous month"), "nextMonth": _("Next month")}
    defaults = {
        "value": value,
        "valueFormat": _shown_format(),
        "dateParser": {
            "function": "typedDate",
            "options": {"months": _month_stems(), "isMonthFirst": _is_month_first()},
        },
        "ariaLabels": paging,
        "debounce": True,
        "size": "xs",
        "w": 112,
    }
    return dmc.DateInput(**defaults | props)


def with_readers_calendar(children: Node) -> dmc.DatesProvider:
    settings = {"locale": _LOCALE_NAME, "firstDayOfWeek": SUNDAY_FIRST.index(first_weekday()), "weekendDays": []}
    return dmc.DatesProvider(children, settings=settings)  # with no weekend, since red means low


def browser_globals() -> dict[str, Any]:
    """Mantine looks for a Day.js locale on `window`, where assets/page.js puts these."""
    names = {
        "name": _LOCALE_NAME,
        "months": [month_name(month, "wide") for month in MONTHS],
        "monthsShort": [month_name(month) for month in MONTHS],
        "weekdays": [weekday_name(weekday, "wide") for weekday in SUNDAY_FIRST],
        "weekdaysMin": [weekday_name(weekday, "short") for weekday in SUNDAY_FIRST],
    }
    return {f"dayjs_locale_{_LOCALE_NAME}": names}


def _shown_format() -> str:
    tokens = tokenize_pattern(date_pattern(DateStyle.DATE).pattern)
    return "".join(_DAYJS_FIELDS[value[0]] if kind == "field" else f"[{value}]" for kind, value in tokens)


def _month_stems() -> list[str]:
    """The first letters that tell each month from the others, such as "juin" and "juil"."""
    names = [month_name(month, "wide").lower() for month in MONTHS]
    stems = [name[:_SHORTEST_STEM] for name in names]
    return [
        stem if stems.count(stem) == 1 else name[: _SHORTEST_STEM + 1] for stem, name in zip(stems, names, strict=True)
    ]


def _is_month_first() -> bool:
    return bool(re.search("M.*d", current_locale().date_formats["short"].pattern))
