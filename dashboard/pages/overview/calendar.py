"""The period, day by day."""

import htpy as h
import pandas as pd

from dashboard.kit import PERIOD, PERSON, Pager, Panel, Parameter, View, card, go_button
from glucoscope.core.period import DAY, Period
from glucoscope.presentation.figures import sketches
from glucoscope.presentation.messages.review import days as text
from glucoscope.presentation.messages.review import findings as findings_text

MARKED = Parameter("days", cleared_by=(PERSON, PERIOD))
PAGES = Pager("calendar-page", "Calendar pages")

_DAYS_A_PAGE = 14 * 7


@card("calendar", "Day by day")
def calendar(view: View) -> Panel:
    review = view.review
    answer = text.calendar(review)
    dates = pd.date_range(view.period.start.floor("D"), view.period.end.ceil("D"), unit="s")[:-1]
    latest_first, pager = PAGES.turn(view, dates[::-1], _DAYS_A_PAGE)
    shown = review.over(Period(latest_first[-1], latest_first[0] + DAY))
    showing = f" {text.showing(shown.period)}" if pager else ""

    finding = review.findings.by_rule(view[MARKED]) if view[MARKED] else None
    if finding is None:
        drawn = sketches.calendar(shown.days, review.target)
        return Panel(answer.title, answer.text + showing, body=h.div[drawn], controls=pager)

    drawn = sketches.calendar(shown.days, review.target, list(pd.DatetimeIndex(finding.days)))
    title = findings_text.describe(finding, review, view.look.notation).title
    words = [f"{findings_text.outlined(finding)}{showing} ", go_button("Clear", days=None)]
    return Panel(title, words, body=h.div[drawn], controls=pager)
