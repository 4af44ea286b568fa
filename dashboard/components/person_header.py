"""What stands above every page about one person: who they are, the period and unit, and what to know of their data."""

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from dashboard.components.cards import block
from dashboard.components.controls import Options, option_data, select
from dashboard.components.dates import date_input
from dashboard.components.patient_details import (
    DIALOG,
    EDITED,
    add_files_button,
    bring_back_button,
    is_archived,
    opened_patient,
)
from dashboard.components.view import PERIOD, PERSON, PRESETS, UNITS, View
from dashboard.components.widgets import Node, attributes, flat, go_button, notice, small_print, step_buttons, zoom_to
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.dates import format_date
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.messages import holdups as holdup_words
from glucoscope.presentation.messages.origins import ORIGIN_LABELS
from glucoscope.presentation.messages.patient import details
from glucoscope.presentation.messages.quality.cautions import PLEASE_CHECK, disclosure, doubt, fault_cautions
from glucoscope.presentation.messages.receipts import formats_text
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.translation import _, translated
from glucoscope.readers.stream_question import stream_question
from glucoscope.storage.imports.holdups import holdups_of

_MOST_SHIFTS = 8


def person_options(view: View, is_study: bool = False) -> Options:
    """For any picker, grouped by where they come from. Simulated people leave it once there are real ones."""
    groups: dict[str, dict[str, str]] = {}
    for entry in view.workspace.offered(is_study):
        groups.setdefault(_(ORIGIN_LABELS[entry.origin]), {})[entry.id] = translated(entry.label)
    return groups


@block("who", same_in_any_period=True)
def who(view: View) -> Node:
    picker = select(
        person_options(view),
        id="person-picker",
        value=None,
        searchable=True,
        placeholder=_("Change person"),
        nothingFoundMessage=_("Nobody by that name"),
        **attributes(aria_label=_("Change person")),
    )
    try:
        entry = view.workspace.entry(view.parameters.get(PERSON))
    except GlucoscopeError:  # the notices give the reason
        return [html.H1(_("Choose a person")), picker]
    patient = opened_patient(view, entry)
    known = " · ".join(details(patient))
    edit = go_button(_("Edit details") if known else _("Add details"), "link", to={EDITED.name: entry.id})
    lines = [html.P(known) if known else None, small_print(_device_and_last_data(view), " ", edit)]
    return [html.Div(flat(html.H1(translated(patient.name)), lines)), picker]


@block("toolbar")
def toolbar(view: View) -> Node:
    try:
        period = view.period
    except GlucoscopeError:
        return None
    earlier, later = step_buttons(
        PERIOD, *_shifted(period, view.person.original.span), (_("Previous period"), _("Next period")), with_words=False
    )
    first = date_input(period.start, id="first-date", **attributes(aria_label=_("First date")))
    last = date_input(period.end - pd.Timedelta(seconds=1), id="last-date", **attributes(aria_label=_("Last date")))
    unit = next(key for key, unit in UNITS.items() if unit is view.unit)
    return [
        _segmented(PERIOD, _("Period"), {key: _(label) for key, label in PRESETS.items()}, view.preset),
        html.Div([earlier, first, last, later], className="dates"),
        _segmented("unit", _("Unit"), {key: unit.value for key, unit in UNITS.items()}, unit),
    ]


@block("notices")
def notices(view: View) -> Node:
    shown = []
    try:
        entry = view.workspace.entry(view.parameters.get(PERSON))
        if is_archived(view, entry):
            shown.append(notice(_("This person is in the archive."), bring_back_button(entry.id, "header")))
        shown += _holdups(view)
        if not entry.has_files:
            return [shown, notice(_("No files yet."), add_files_button(entry.id, "link"))]
        person = view.person
    except GlucoscopeError as error:
        return [shown, notice(explain(error), warning=True)]
    return [shown, _cautions(person, view.period)]


PERSON_HEADER = (who, toolbar, notices, DIALOG)


def _device_and_last_data(view: View) -> str:
    try:
        record = view.person.original
    except GlucoscopeError:  # the notices give the reason
        return ""
    last = record.last_time
    if last is None:
        return ""
    when = f"{format_date(last)}, {view.look.notation.time(last)}"
    if not record.formats:
        return _("Last data: {when}", when=when)
    return _("{device} · Last data: {when}", device=formats_text(record.formats), when=when)


def _shifted(period: Period, span: Period) -> tuple[list[Node], int]:
    """The periods of the same length around this one that touch the record, and its own place among them."""
    length = period.end - period.start
    steps = range(-_MOST_SHIFTS, _MOST_SHIFTS + 1)
    periods = [Period(period.start + step * length, period.end + step * length) for step in steps]
    earlier = [other for other in periods[:_MOST_SHIFTS] if other.end > span.start]
    later = [other for other in periods[_MOST_SHIFTS + 1 :] if other.start < span.end]
    return [zoom_to(other) for other in (*earlier, period, *later)], len(earlier)


def _segmented(name: str, label: str, options: Options, value: str) -> dmc.SegmentedControl:
    return dmc.SegmentedControl(
        id={"control": name},
        data=option_data(options),
        value=value,
        size="xs",
        transitionDuration=0,
        className=name,
        **attributes(aria_label=label),
    )


def _cautions(person: Person, period: Period) -> list[Node]:
    shown = [notice(f"{caution.title}.", caution.text, warning=True) for caution in fault_cautions(person)]
    if question := stream_question(person.original):
        choose = go_button(_("Choose one"), path="/data", scroll="streams", entry=person.id)
        shown.append(notice(_("Two sensors disagree."), _(question.text), " ", choose, warning=True))
    if excluded := disclosure(person, period):
        shown.append(notice(excluded, go_button(_("See what is excluded"), path="/outliers", scroll="exclusions")))
    if doubted := doubt(person, period):
        review = go_button(_("See the entries"), path="/outliers")
        shown.append(notice(f"{_(PLEASE_CHECK)}.", f"{doubted} ", review, warning=True))
    if not len(person.original.glucose):
        advice = _(
            "These files have only doses, meals or notes. Add the sensor's or meter's export to the same person."
        )
        shown.append(notice(_("No glucose readings."), advice, warning=True))
    return shown


def _holdups(view: View) -> list[Node]:
    person_id = view.workspace.entry(view.parameters.get(PERSON)).id
    holdups = holdups_of(view.workspace, person_id)

    def linked(message: tuple[str, str], label: str, card: str) -> Node:
        title, text = message
        return notice(title, f"{text} ", go_button(label, path="/data", scroll=card, entry=person_id), warning=True)

    shown = []
    if holdups.site:
        shown.append(
            linked(holdup_words.site(holdups.site, holdups.refreshed_at), _("See the connection"), "nightscout")
        )
    if holdups.waiting_files:
        shown.append(linked(holdup_words.waiting(holdups.waiting_files), _("Answer now"), "adding"))
    if holdups.refused_files:
        shown.append(linked(holdup_words.refused(holdups.refused_files), _("See why"), "adding"))
    if holdups.is_folder_missing:
        title, text = holdup_words.FOLDER_MISSING
        shown.append(linked((_(title), _(text)), _("See the folder"), "watched-folder"))
    return shown
