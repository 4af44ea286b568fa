"""The form for a patient's details, and the way into and out of the archive."""

from datetime import date

import dash_mantine_components as dmc

from dashboard.components.cards import Dialog, block
from dashboard.components.controls import Parameter, select
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Node, go_button, row
from glucoscope.cohort.patient_columns import birth_dates_in, diabetes_type_in
from glucoscope.cohort.reasons import BadDetails
from glucoscope.core.errors import Unavailable
from glucoscope.core.patient import Patient
from glucoscope.presentation.messages.patient import DIABETES_TYPES, LABELS
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.clinic.reading import note_opened
from glucoscope.storage.patients.editing import archived_among, save_patient, set_archived
from glucoscope.storage.patients.rows import clinicians
from glucoscope.storage.workspace import LIBRARY, Entry

EDITED = Parameter("patient", cleared_by=[PERSON])  # their id


@block("patient-details")
def editor(view: View) -> Node:
    return details_form(view, view.workspace.entry(view[EDITED]))


DIALOG = Dialog(EDITED, N_("Patient details"), [editor])


def opened_patient(view: View, entry: Entry) -> Patient:
    """To see someone's details is to open their record, which a clinic logs."""
    if entry.origin == LIBRARY:
        note_opened(entry.id)
    return view.workspace.patient(entry)


def details_form(view: View, entry: Entry) -> Node:
    stored = opened_patient(view, entry).as_text()
    form = Form(save_details, person=entry.id)

    def field(detail: str) -> dict[str, Node]:
        return {"label": _(LABELS[detail]), **form.field(detail, stored[detail])}

    types = {"": _("Not given")} | {code.value: _(label) for code, label in DIABETES_TYPES.items()}
    return form(
        dmc.TextInput(**field("name")),
        # Text, since a date picker silently drops what it cannot read.
        dmc.TextInput(placeholder=_("YYYY-MM-DD"), **field("birth_date")),
        dmc.TextInput(**field("record_number")),
        select(types, **field("diabetes_type")),
        dmc.Autocomplete(data=clinicians(view.workspace.library), **field("clinician")),
        row(form.button(_("Save the details"), "primary")),
    )


@action(who="members")
def save_details(view: View, fields: Fields) -> Done:
    """A field that was not edited here keeps whatever another window has stored meanwhile."""
    entry = view.workspace.entry(fields["person"])

    def edit(patient: Patient) -> Patient:
        stored = patient.as_text()
        edited = {name: fields.text(name) for name in stored if fields.text(name) != fields.shown.get(name)}
        fields.require_unchanged(**{name: stored[name] for name in edited if edited[name] != stored[name]})
        typed = stored | edited
        return Patient(
            name=typed["name"],
            birth_date=_birth_date(typed["birth_date"]),
            record_number=typed["record_number"],
            diabetes_type=diabetes_type_in(typed["diabetes_type"]),
            clinician=typed["clinician"],
        )

    save_patient(view.workspace, entry, edit)
    return Done(go={EDITED.name: None}, say=_("Saved."))


def add_files_button(person_id: str, look: str) -> Node:
    return go_button(_("Add their files"), look, path="/data", entry=person_id)


def is_archived(view: View, entry: Entry) -> bool:
    return bool(archived_among(view.workspace, [entry]))


def bring_back_button(person_id: str, place: str) -> Node:
    """`place` keeps the ids of two such buttons apart."""
    return action_button(bring_back, _("Bring back"), person=person_id, place=place)


@action(who="members")
def archive(view: View, fields: Fields) -> Done:
    entry = view.workspace.entry(fields["person"])
    set_archived(view.workspace, entry, True)
    said = _("{name} is in the archive. Nothing was deleted.", name=entry.label)
    return Done(go={fields["closes"]: None}, say=said, undo=bring_back_button(entry.id, "undo"))


@action(who="members")
def bring_back(view: View, fields: Fields) -> Done:
    entry = view.workspace.entry(fields["person"])
    set_archived(view.workspace, entry, False)
    return Done(say=_("{name} is back in the list.", name=entry.label))


def _birth_date(text: str) -> date | None:
    day = birth_dates_in(text).under(None)
    if text and day is None:
        raise Unavailable(BadDetails.NOT_A_BIRTH_DATE)
    return day
