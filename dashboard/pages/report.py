"""Report: what to print, save or paste for a visit."""

import dash
import dash_mantine_components as dmc
from dash import html

from dashboard.components.cards import Panel, block, card
from dashboard.components.controls import Choices
from dashboard.components.downloads import File, download, download_button
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.page import Page
from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes, details, field_row, small_print, stack
from dashboard.pages.meals.chosen import meal_hours
from dashboard.pages.shared import other_dates, other_dates_fields
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.presentation.reports.options import ReportOptions, ReportPart
from glucoscope.presentation.reports.visit import report_document, report_text

_PART_NAMES = {
    ReportPart.MEALS: N_("Meals"),
    ReportPart.INSULIN: N_("Insulin"),
    ReportPart.DAYS: N_("Daily pages"),
    ReportPart.LOWS: N_("Lows"),
    ReportPart.SETTINGS: N_("Pump settings"),
    ReportPart.COMPARISON: N_("Before and after"),
}
_ABOUT_INSULIN = (ReportPart.INSULIN, ReportPart.SETTINGS)


def _offered_parts(view: View) -> dict[str, str]:
    has_insulin = view.review.insulin.is_recorded
    return {part: _(name) for part, name in _PART_NAMES.items() if has_insulin or part not in _ABOUT_INSULIN}


PARTS = Choices("with", N_("Further pages"), _offered_parts)

_FRAME = "report-frame"
_LONGEST_NAME = 80
_LONGEST_QUESTIONS = 2000


def _stored_words(view: View) -> dict[str, str]:
    """They are kept with the person and not in the URL, which gets logged."""
    settings = view.workspace.library.settings(view.person.id)
    return {"name": settings.get("report:name", ""), "questions": settings.get("report:questions", "")}


def _options(view: View) -> ReportOptions:
    stored = _stored_words(view)
    return ReportOptions(
        parts=tuple(ReportPart(part) for part in view[PARTS]),
        name=stored["name"],
        questions=tuple(line.strip() for line in stored["questions"].splitlines() if line.strip()),
        compared_with=other_dates(view),
        meal_hours=meal_hours(view),
    )


@action(who="members")
def save_words(view: View, fields: Fields) -> Done:
    with view.workspace.library.changing() as change:
        fields.require_unchanged(**_stored_words(view))
        change.set(view.person.id, "report:name", fields.text("name")[:_LONGEST_NAME])
        change.set(view.person.id, "report:questions", fields.text("questions")[:_LONGEST_QUESTIONS])
    return Done(say=_("The report is updated."))


def _words_form(view: View) -> Node:
    stored = _stored_words(view)
    form = Form(save_words, person=view.person.id)
    name = dmc.TextInput(
        label=_("Name on the report"),
        placeholder=view.person.name,
        inputProps={"maxLength": _LONGEST_NAME},
        **form.field("name", stored["name"]),
    )
    questions = dmc.Textarea(
        label=_("My questions, one a line"),
        className="grows",
        autosize=True,
        minRows=2,
        inputProps={"maxLength": _LONGEST_QUESTIONS},
        **form.field("questions", stored["questions"]),
    )
    return details(_("Name and questions"), form(field_row(name, questions, form.button(_("Put on the report")))))


@card("printing", N_("Visit report"), settings=_words_form)
def printing(view: View) -> Panel:
    options = _options(view)
    note = report_text(view.review, view.look, options)
    buttons = [
        dmc.CopyButton(
            _("Copy as text"), value=note, copiedChildren=_("Copied"), variant="default", size="xs", fz=13, fw=500
        ),
        download_button("report", _("Save as a file"), "button"),
        html.Button(_("Print"), type="button", className="button primary", **attributes(data_print=_FRAME)),
    ]
    body = [PARTS.widget(view)]
    if ReportPart.COMPARISON in options.parts:
        body += [
            other_dates_fields(view),
            small_print(_("With no dates, it is compared with the period before.")),
        ]
    return Panel(
        _("One page to take along, and more if you like"),
        _("It covers the period chosen above, and fits A4 and Letter. To get a PDF, choose Print."),
        body=stack(body),
        controls=buttons,
    )


@block("sheets")
def sheets(view: View) -> Node:
    try:
        options = _options(view)
        document = report_document(view.review, view.look, options)
    except GlucoscopeError:
        return None  # the card above gives the reason
    frame = html.Iframe(id=_FRAME, srcDoc=document, title=_("Visit report"), sandbox="allow-same-origin allow-modals")
    has_more = options.parts or options.questions
    cut_short = _("This is only the first page. For all of them, use the Print button above the report.")
    # A frame that is given a new document would add a step to the history.
    return [dash.remount(frame), html.P(cut_short, className="only-in-print") if has_more else None]


@download("report", who="members")
def saved_report(view: View) -> File:
    return File("html", report_document(view.review, view.look, _options(view)).encode())


PAGE = Page("/report", N_("Report"), [printing, sheets])
