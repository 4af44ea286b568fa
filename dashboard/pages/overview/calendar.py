"""The period, day by day."""

from collections.abc import Collection

import pandas as pd
from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Pager, Parameter
from dashboard.components.view import PERIOD, PERSON, View
from dashboard.components.widgets import (
    attributes,
    go_button,
)
from glucoscope.core.language.dates import DateStyle, first_weekday, format_date, weekday_name
from glucoscope.core.period import DAY, Period
from glucoscope.presentation.figures import sketches
from glucoscope.presentation.messages.review import days as text
from glucoscope.presentation.messages.review import findings as findings_text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.review import Review

MARKED = Parameter("days", cleared_by=(PERSON, PERIOD))
PAGES = Pager("calendar-page", N_("Calendar pages"))

_WEEK_DAYS = 7
_DAYS_A_PAGE = 14 * _WEEK_DAYS


@card("calendar", N_("Day by day"))
def calendar(view: View) -> Panel:
    review = view.review
    answer = text.calendar(review)
    dates = pd.date_range(view.period.start.floor("D"), view.period.end.ceil("D"), unit="s")[:-1]
    latest_first, pager = PAGES.turn(view, dates[::-1], _DAYS_A_PAGE)
    shown = review.over(Period(latest_first[-1], latest_first[0] + DAY))
    showing = text.showing(shown.period) if pager else ""

    finding = review.findings.by_rule(view[MARKED]) if view[MARKED] else None
    if finding is None:
        return Panel(answer.title, paragraph(answer.text, showing), body=_weeks(shown), controls=pager)

    title = findings_text.describe(finding, review, view.look.notation).title
    words = [paragraph(findings_text.outlined(finding), showing), " ", go_button(_("Clear the selection"), days=None)]
    return Panel(title, words, body=_weeks(shown, pd.DatetimeIndex(finding.days)), controls=pager)


def _weeks(review: Review, marked: Collection[pd.Timestamp] = ()) -> html.Div:
    """A day's sketch is its button's background, since each further component slows the browser."""
    buttons = []
    for day in review.days:
        date = format_date(day.date, DateStyle.DAY_MONTH)
        button = go_button([html.B(date), text.day_share(day)], "day", day=f"{day.date:%Y-%m-%d}")
        button.style = {"--sketch": f'url("{sketches.day_image(day, review.target)}")'}
        if day.date in marked:
            button.className += " marked"
        if day.is_partial:
            button.className += " partial"
        buttons.append(button)
    week = [(first_weekday() + day) % _WEEK_DAYS for day in range(_WEEK_DAYS)]
    buttons[0].style["gridColumn"] = week.index(review.days[0].date.weekday()) + 1
    weekdays = [html.B(weekday_name(day), **attributes(aria_hidden="true")) for day in week]
    return html.Div([*weekdays, *buttons], className="calendar")
