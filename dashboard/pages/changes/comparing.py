"""Before and after a change, or any two periods."""

import pandas as pd
from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Choice
from dashboard.components.downloads import Table, download, view_settings
from dashboard.components.view import View
from dashboard.components.widgets import Node, small_print, stack
from dashboard.pages.changes.entering import CHANGED, changes_of, form_and_list
from dashboard.pages.shared import OTHER_DATES, other_dates, other_dates_fields
from glucoscope.core.errors import Unavailable
from glucoscope.presentation.figures.before_after import overlaid_typical_days
from glucoscope.presentation.figures.theme import Figure
from glucoscope.presentation.messages.review import changes as changes_text
from glucoscope.presentation.messages.review import comparison as text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.changes.before_after import CIRCUMSTANCES, OUTCOMES, BeforeAfter
from glucoscope.review.changes.changes import USUAL_DAYS, Change, hours_text

_DAYS_OFFERED = (7, USUAL_DAYS, 30, 90)


def _chosen(view: View) -> Change | None:
    return changes_of(view).get(view[CHANGED])


def _lengths(view: View) -> dict[str, str]:
    if _chosen(view) is None:
        return {}
    return {str(days): ngettext("{n} day", "{n} days", days) for days in _DAYS_OFFERED}


DAYS = Choice("change-days", N_("Days before and after"), _lengths, default=str(USUAL_DAYS))


def _compared(view: View) -> BeforeAfter:
    if change := _chosen(view):
        return change.compared(view.person, int(view[DAYS]))
    picked = other_dates(view) if view[CHANGED] == OTHER_DATES else None
    return BeforeAfter(view.review.over(picked or view.period.previous()), view.review)


def _below(view: View) -> Node:
    return stack(other_dates_fields(view) if view[CHANGED] == OTHER_DATES else None, form_and_list(view))


@card(
    "change",
    N_("Before and after"),
    height=300,
    controls=[CHANGED, DAYS],
    settings=_below,
    method=text.method,
    downloads={"change": N_("Table (CSV)")},
    by_period=False,
)
def before_and_after(view: View) -> Panel:
    notation = view.look.notation
    compared = _compared(view)
    answer = text.verdict(compared, notation)
    words = [answer.text, text.periods(compared, notation)]
    if change := _chosen(view):
        words.append(changes_text.about(view.person, change, compared.span, notation))
    body = stack(verdict_tiles(view, compared), small_print(_(text.BAD_WEEKS)))
    return Panel(answer.title, paragraph(*words), _typical_days(view, compared), body)


def verdict_tiles(view: View, compared: BeforeAfter) -> Node:
    """The figures that are judged, and those that could explain them."""
    groups = [text.effect_lines(compared, measures, view.look.notation) for measures in (OUTCOMES, CIRCUMSTANCES)]
    return html.Div([_tile(line) for lines in groups for line in lines], className="tiles verdicts")


def _tile(line: text.EffectLine) -> html.Div:
    parts = [
        html.P(line.label, className="label"),
        html.P(f"{line.before} → {line.after}", className="value"),
        html.P(line.verdict, className="verdict"),
        small_print(line.difference_with_unit),
        # Translators: the 95% interval of a difference, such as "−0.8 to +1.1".
        small_print(line.interval and _("Probably {interval}", interval=line.interval)),
    ]
    return html.Div(parts, className="tile clear" if line.is_clear else "tile")


def _typical_days(view: View, compared: BeforeAfter) -> Figure | None:
    try:
        return overlaid_typical_days(compared, view.look)
    except Unavailable:
        return None  # fingersticks, or hardly a day on one side; the figures still stand


@download("change", who="members")
def effect_table(view: View) -> Table:
    compared = _compared(view)
    target = view.person.target
    settings = view_settings(
        view,
        period=compared.after.period,
        before=compared.before.period,
        hours=hours_text(compared.after.part) or "all",
    )
    table = pd.DataFrame(compared.rows()).round(2)
    names = {"in_70_180": f"in_{target.low:.0f}_{target.high:.0f}", "below_70": f"below_{target.low:.0f}"}
    return Table(table.replace({"metric": names}), settings)
