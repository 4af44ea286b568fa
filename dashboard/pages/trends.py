"""Trends: the weeks and months, the days laid over each other, and tagged days."""

import pandas as pd
from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Choice
from dashboard.components.downloads import Table, download, view_settings
from dashboard.components.page import Page
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    stack,
    table,
)
from dashboard.pages.changes.comparing import before_and_after
from dashboard.pages.changes.entering import EDIT_DIALOG
from dashboard.pages.changes.hba1c import hba1c
from dashboard.pages.day import DAY_DIALOG
from dashboard.pages.nights_after import mark_days, nights_after
from dashboard.pages.notes import note_form, period_notes
from glucoscope.core.errors import Unavailable
from glucoscope.core.language.dates import first_weekday
from glucoscope.presentation.figures import trends as figures
from glucoscope.presentation.messages.review import trends as text
from glucoscope.presentation.messages.review.notation import NOTHING, Notation, percent
from glucoscope.presentation.messages.review.tags import shown_tag
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import BELOW_RANGE, Band
from glucoscope.review.glucose.tags import DayGroup, TagComparison
from glucoscope.review.glucose.trends import PeriodSummary
from glucoscope.review.review import Review

_DAYS_UP_TO_DAYS = 35
_WEEKS_UP_TO_DAYS = 400
_OVERLAID_DAYS = 14
_MAPPED_DAYS = 366


def _usual_step(view: View) -> str:
    return Step.MONTH if view.person.original.span.days > _WEEKS_UP_TO_DAYS else next(iter(_steps(view)))


def _steps(view: View) -> dict[str, str]:
    if view.person.original.span.days <= _DAYS_UP_TO_DAYS:
        return {Step.DAY: _("Days"), Step.WEEK: _("Weeks")}
    return {Step.WEEK: _("Weeks"), Step.MONTH: _("Months")}


STEP = Choice("by", N_("Length of each bar"), _steps, default=_usual_step)


def _summaries(view: View) -> tuple[PeriodSummary, ...]:
    return Review(view.person).summaries(Step(view[STEP]), first_weekday())


@card(
    "long-view",
    N_("All your data over time"),
    height=480,
    controls=[STEP],
    method=text.long_view_method,
    downloads={"trends": N_("Table (CSV)")},
    by_period=False,
)
def long_view(view: View) -> Panel:
    step = Step(view[STEP])
    answer = text.long_view(_summaries(view), step)
    return Panel(answer.title, answer.text, figures.long_view(_summaries(view), step, view.period, view.look))


@download("trends", who="members")
def summary_table(view: View) -> Table:
    rows = [
        {
            "start": f"{summary.period.start:%Y-%m-%d}",
            "thin": summary.is_thin,
            "wear": summary.wear,
            "fingersticks": summary.fingersticks,
            **{band.name.lower(): summary.shares.exact(band) for band in Band},
            "mean": summary.mean_mgdl,
            "lows": summary.lows,
            "total_per_day": summary.dose,
        }
        for summary in _summaries(view)
    ]
    return Table(pd.DataFrame(rows).round(2), view_settings(view, period="the whole record", by=view[STEP]))


@card("overlay", N_("Days on top of each other"), 6, height=340)
def overlay(view: View) -> Panel:
    if not len(view.person.record.sensor):
        return HIDDEN
    recent = view.review.over(view.period.last_days(_OVERLAID_DAYS))
    recent.require_sensor()
    days = [day for day in recent.days[-_OVERLAID_DAYS:] if day.has_sensor]
    answer = text.overlay(len(days), recent.period, view.look.notation)
    return Panel(answer.title, answer.text, figures.overlaid_days(days, view.look))


@card("hours", N_("Hour by hour"), 6, height=340, method=text.hours_method)
def hours(view: View) -> Panel:
    if not len(view.person.record.sensor):
        return HIDDEN
    recent = view.review.over(view.period.last_days(_MAPPED_DAYS))
    answer = text.hour_map(recent.period, view.look.notation)
    return Panel(answer.title, answer.text, figures.hour_heat(recent.hour_map, view.look))


@card("tags", N_("Tagged days"), method=text.tags_method)
def tags(view: View) -> Panel:
    notes = [period_notes(view), note_form(view, view.period, with_times=True)]
    try:
        comparisons = view.review.tags
    except Unavailable:
        return Panel(_(text.NO_TAGGED_DAYS), text.how_to_tag(), body=stack(notes))
    answer = text.tags(comparisons)
    rows = [_tag_row(comparison, view.look.notation) for comparison in comparisons]
    header = (
        _("Tag"),
        _("Days"),
        _("In range"),
        _("Below range"),
        _("Average, {unit}", unit=view.unit),
        _("Does “in range” differ?"),
    )
    return Panel(answer.title, answer.text, body=stack(table(header, rows, _("Tagged days")), notes))


def _tag_row(comparison: TagComparison, notation: Notation) -> list[Node]:
    def figures_of(group: DayGroup | None) -> list[str]:
        if group is None:
            return [NOTHING] * 4
        shares = group.shares
        return [
            str(group.days),
            percent(shares, Band.IN_RANGE),
            percent(shares, *BELOW_RANGE),
            notation.number(group.mean_mgdl),
        ]

    both = zip(figures_of(comparison.tagged), figures_of(comparison.others), strict=True)
    cells = [
        [html.Strong(tagged), " ", html.Span(_("(others: {others})", others=others), className="note")]
        for tagged, others in both
    ]
    return [shown_tag(comparison.tag), *cells, text.chance(comparison)]


PAGE = Page(
    "/trends",
    N_("Trends"),
    [long_view, before_and_after, nights_after, mark_days, hba1c, overlay, hours, tags, DAY_DIALOG, EDIT_DIALOG],
)
