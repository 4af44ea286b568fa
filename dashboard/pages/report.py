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
from dashboard.pages.paper import PAPER
from dashboard.pages.shared import other_dates, other_dates_fields
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.presentation.reports.fhir import as_json, fhir_bundle, patient_reference
from glucoscope.presentation.reports.options import Paper, ReportOptions, ReportPart
from glucoscope.presentation.reports.pdf import as_pdf, can_make_pdf
from glucoscope.presentation.reports.visit import report_document, report_text
from glucoscope.storage.opened import foreign_decisions
from glucoscope.storage.workspace import OPENED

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


PARTS = Choices("with", N_("More pages"), _offered_parts)

_FRAME = "report-frame"
_SETTINGS = {"name": "report:name", "questions": "report:questions", "fhir_id": "report:fhir-id"}
_LONGEST_NAME = 80
_LONGEST_QUESTIONS = 2000


def _foreign_settings(view: View) -> set[str]:
    """Those of an opened file that were made when its path held someone else's readings."""
    person = view.person
    if view.workspace.entry(person.id).origin != OPENED:
        return set()
    return foreign_decisions(view.workspace.library, person.id, person.original, person.cache)


def _stored_words(view: View, foreign: set[str] | None = None) -> dict[str, str]:
    """They are kept with the person and not in the URL, which gets logged."""
    foreign = _foreign_settings(view) if foreign is None else foreign
    settings = view.workspace.library.settings(view.person.id)
    return {field: "" if name in foreign else settings.get(name, "") for field, name in _SETTINGS.items()}


def _store(view: View, fields: Fields, **words: str) -> None:
    foreign = _foreign_settings(view)  # which may write, and so cannot be asked inside a change
    with view.workspace.library.changing() as change:
        stored = _stored_words(view, foreign)
        fields.require_unchanged(**{field: stored[field] for field in words})
        for field, text in words.items():
            change.set(view.person.id, _SETTINGS[field], text)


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
    _store(
        view, fields, name=fields.text("name")[:_LONGEST_NAME], questions=fields.text("questions")[:_LONGEST_QUESTIONS]
    )
    return Done(say=_("The report is updated."))


def _words_form(view: View) -> Node:
    stored = _stored_words(view)
    form = Form(save_words, person=view.person.id)
    name = dmc.TextInput(
        label=_("Name on the report"),
        placeholder=translated(view.person.patient.name),
        inputProps={"maxLength": _LONGEST_NAME},
        **form.field("name", stored["name"]),
    )
    questions = dmc.Textarea(
        label=_("My questions, one on each line"),
        className="grows",
        autosize=True,
        minRows=2,
        inputProps={"maxLength": _LONGEST_QUESTIONS},
        **form.field("questions", stored["questions"]),
    )
    return details(_("Name and questions"), form(field_row(name, questions, form.button(_("Put on the report")))))


@action(who="members")
def save_fhir_id(view: View, fields: Fields) -> Done:
    typed = fields.text("fhir_id")
    _store(view, fields, fhir_id=patient_reference(typed) if typed else "")
    return Done(say=_("Saved."))


def _fhir_form(view: View) -> Node:
    title = _("For a health record system (FHIR)")
    stored = _stored_words(view)["fhir_id"]
    form = Form(save_fhir_id, person=view.person.id)
    fhir_id = dmc.TextInput(
        label=_("The patient's FHIR id"), placeholder="Patient/123", **form.field("fhir_id", stored)
    )
    if not view.review.has_sensor:
        return details(title, small_print(_("A FHIR file needs a sensor's readings, and this period has none.")))
    saving = download_button("fhir", _("Save the file for {patient}", patient=stored), "button") if stored else None
    if can_make_pdf():
        about = _("The file holds the sensor's figures and the PDF. Glucoscope sends it nowhere.")
    else:
        about = _("The file holds the sensor's figures. Glucoscope sends it nowhere.")
    first = "" if stored else _("First save the id that the health record system gives this patient.")
    return details(
        title,
        stack(small_print(paragraph(about, first)), form(field_row(fhir_id, form.button(_("Save the id")), saving))),
    )


def _forms(view: View) -> Node:
    return html.Div([_words_form(view), _fhir_form(view)])


@card("printing", N_("Visit report"), settings=_forms)
def printing(view: View) -> Panel:
    options = _options(view)
    note = report_text(view.review, view.look, options)
    buttons = [
        dmc.CopyButton(
            _("Copy as text"), value=note, copiedChildren=_("Copied"), variant="default", size="xs", fz=13, fw=500
        ),
        download_button("report", _("Save as HTML"), "button"),
        html.Button(_("Print"), type="button", className="button", **attributes(data_print=_FRAME)),
        download_button("visit-report", _("Save as PDF"), "button primary"),
    ]
    body = [field_row(PARTS.labelled(view), PAPER.labelled(view))]
    if ReportPart.COMPARISON in options.parts:
        body += [
            other_dates_fields(view),
            small_print(_("If you give no dates, the report compares with the period before.")),
        ]
    return Panel(
        _("One page to take to your visit, and more if you like"),
        _("It covers the period chosen above."),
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


@download("visit-report", who="members")
def saved_pdf(view: View) -> File:
    return File("pdf", as_pdf([report_document(view.review, view.look, _options(view))], Paper(view[PAPER])))


@download("fhir", who="members")
def saved_bundle(view: View) -> File:
    paper = Paper(view[PAPER]) if can_make_pdf() else None
    bundle = fhir_bundle(view.review, view.look, _stored_words(view)["fhir_id"], paper, _options(view))
    return File("json", as_json(bundle).encode())


PAGE = Page("/report", N_("Report"), [printing, sheets])
