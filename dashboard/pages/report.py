"""Report: what to print, save or paste for a visit."""

import htpy as h

from dashboard.kit import (
    Choices,
    Done,
    Fields,
    File,
    Page,
    Panel,
    View,
    action,
    block,
    card,
    download,
    download_button,
    form,
)
from dashboard.pages.shared import other_dates, other_dates_fields
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.reports.options import ReportOptions, ReportPart
from glucoscope.presentation.reports.visit import report_document, report_sheets, report_text

PARTS = Choices(
    "with",
    "Further pages",
    {
        ReportPart.INSULIN: "Insulin",
        ReportPart.DAYS: "Daily pages",
        ReportPart.LOWS: "Lows",
        ReportPart.SETTINGS: "Pump settings",
        ReportPart.COMPARISON: "Two periods",
    },
)

# These are stored with the person and not in the URL, which gets logged.
_NAME = "report:name"
_QUESTIONS = "report:questions"
_LONGEST_NAME = 80
_LONGEST_QUESTIONS = 2000


def _options(view: View) -> ReportOptions:
    stored = view.workspace.library.settings(view.person.id)
    return ReportOptions(
        parts=tuple(ReportPart(part) for part in view[PARTS]),
        name=stored.get(_NAME, ""),
        questions=tuple(line.strip() for line in stored.get(_QUESTIONS, "").splitlines() if line.strip()),
        compared_with=other_dates(view),
    )


@action
def keep_words(view: View, fields: Fields) -> Done:
    person_id = view.workspace.entry(fields["person"]).id
    with view.workspace.library.changing() as change:
        change.set(person_id, _NAME, fields.get("name", "").strip()[:_LONGEST_NAME])
        change.set(person_id, _QUESTIONS, fields.get("questions", "")[:_LONGEST_QUESTIONS])
    return Done(say="The report is updated.")


def _words_form(view: View, options: ReportOptions) -> h.Node:
    name = h.input(name="name", value=options.name, placeholder=view.person.name, maxlength=_LONGEST_NAME)
    questions = h.textarea(name="questions", rows=2, maxlength=_LONGEST_QUESTIONS)["\n".join(options.questions)]
    inputs = h.div(".fields")[
        h.label(".field")["Name on the report", name],
        h.label(".field.grows")["My questions, one a line", questions],
        h.button(".button")["Put on the report"],
    ]
    return h.details[h.summary["Name and questions"], h.div[form(keep_words, inputs, person=view.person.id)]]


@card("printing", "Visit report")
def printing(view: View) -> Panel:
    options = _options(view)
    buttons = [
        h.button(".button", type="button", data_copy=report_text(view.review, view.look, options))["Copy as text"],
        download_button("report", "Save as a file", "button"),
        h.button(".button.primary", type="button", data_print=True)["Print"],
    ]
    body: list[h.Node] = [PARTS.widget(view)]
    if ReportPart.COMPARISON in options.parts:
        body += [other_dates_fields(view), h.p(".note")["With no dates, it is compared with the period before."]]
    body.append(_words_form(view, options))
    return Panel(
        "One page to take along, and more if you like",
        "It covers the period chosen above, and fits A4 and Letter. To get a PDF, choose Print.",
        body=h.div(".stack")[body],
        controls=buttons,
    )


@block("sheets")
def sheets(view: View) -> h.Node:
    try:
        return report_sheets(view.review, view.look, _options(view))
    except GlucoscopeError:
        return None  # the card above gives the reason


@download("report")
def saved_report(view: View) -> File:
    return File("html", report_document(view.review, view.look, _options(view)).encode())


PAGE = Page("/report", "Report", [printing, sheets])
