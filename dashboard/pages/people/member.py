"""One person of the list, opened: their figures, their tags, notes and reviews, and the way to the next."""

import dash_mantine_components as dmc
from dash import html

from dashboard.components.authorship import byline
from dashboard.components.cards import Dialog, block
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.patient_details import add_files_button, archive, bring_back_button, details_form
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import (
    Node,
    attributes,
    flat,
    go_button,
    row,
    small_print,
    stack,
    step_buttons,
    zoom_to,
)
from dashboard.components.widgets import details as folded
from dashboard.pages.people import lines
from dashboard.pages.people.cohort import Everyone
from dashboard.pages.people.lines import MEMBER
from dashboard.pages.people.selection import shown_list, whole_list
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages import patient as patient_words
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.storage.annotations import Annotations, annotating, history_of, set_tags
from glucoscope.storage.case_notes import CaseNote, add_case_note, remove_case_note
from glucoscope.storage.clinic.reading import note_opened
from glucoscope.storage.review_marks import DataSeen, mark_reviewed, unmark_reviewed

_PAGES = {"/": N_("Overview"), "/report": N_("Report")}
_NOTES_UNFOLDED = 3


@block("member-details")
def details(view: View) -> Node:
    everybody = whole_list(view)
    if everybody is None:
        return html.P(_(words.WAITING))
    entry = view.workspace.entry(view[MEMBER])
    person_id = entry.id
    annotations = _annotations_of(view, person_id)
    if view.workspace.library.has_person(person_id):
        note_opened(person_id)  # their figures come from the list's cache, so nothing else says so
    (result,) = everybody.only({person_id}).results
    period = result.period
    preview = lines.preview_for(view, result)
    about = [str(period), _("Target: {target}", target=_(result.target.label))]
    about += [
        _("{attribute}: {value}", attribute=name, value=value)
        for name, value in annotations.attributes.items()
        if value
    ]
    links = [
        go_button(_(name), "button", path=path, to={PERSON: person_id, **zoom_to(period)})
        for path, name in _PAGES.items()
    ]
    if not entry.has_files:
        links = [add_files_button(person_id, "button")]
    ids = _ids_around(view, person_id)
    places = [{MEMBER.name: each} for each in ids]
    steps = step_buttons(MEMBER.name, places, ids.index(person_id), (_("Previous person"), _("Next person")))
    known = " · ".join(patient_words.details(result.patient))
    return stack(
        html.Div(
            flat(html.H2(translated(result.patient.name)), known and html.P(known), small_print(" · ".join(about)))
        ),
        lines.reason(result, preview),
        lines.in_range(result),
        html.Div([lines.typical_day(result, preview), _hours(view)]) if preview.typical_day else None,
        row(lines.figures(result), ends=True),
        _remarks_form(person_id, annotations, _data_now(view, person_id), is_last=person_id == ids[-1]),
        _history(view, person_id),
        folded(_("Edit details"), details_form(view, entry)),
        row(row(links, _archiving(view, person_id)), row(steps), ends=True),
    )


DIALOG = Dialog(MEMBER, N_("One person"), [details])


@action(who="members")
def save(view: View, fields: Fields) -> Done:
    person_id = view.workspace.entry(fields["person"]).id
    button = fields.get("button")
    ids = _ids_around(view, person_id)
    following = ids[ids.index(person_id) + 1 :]
    seen = _data_now(view, person_id)
    if "seen" in fields.shown:  # what came while the dialog stood open was not reviewed
        seen = seen.within(DataSeen(*fields.shown["seen"]))

    # Tags that were not edited here stay whatever another window has stored meanwhile.
    stored_tags = ", ".join(_annotations_of(view, person_id).tags)
    has_new_tags = fields.text("tags") not in (fields.shown.get("tags"), stored_tags)
    if has_new_tags:
        fields.require_unchanged(tags=stored_tags)

    with annotating(view.workspace, [person_id]) as change:
        if has_new_tags:
            set_tags(change, person_id, fields.text("tags").split(","))
        add_case_note(change, person_id, fields.text("note"))
        if button == "reviewed":
            mark_reviewed(change, person_id, seen)
        elif button == "not-reviewed":
            unmark_reviewed(change, person_id)

    if button == "reviewed":
        return Done(go={MEMBER.name: following[0]} if following else {MEMBER.name: None, "scroll": "triage"})
    return Done(say=_("Saved."))


@action(who="members")
def remove_note(view: View, fields: Fields) -> Done:
    with view.workspace.library.changing() as change:
        remove_case_note(change, view.workspace.entry(fields["person"]).id, fields["note"])
    return Done(say=_("The note is removed."))


def _archiving(view: View, person_id: str) -> Node:
    if person_id in Everyone.of(view).archived:
        return bring_back_button(person_id, "list")
    return action_button(archive, _("Move to the archive"), person=person_id, closes=MEMBER.name)


def _annotations_of(view: View, person_id: str) -> Annotations:
    everyone = Everyone.of(view)
    if person_id not in everyone.by_id:
        raise GlucoscopeError(_("This person is not among these people."))
    return everyone.annotations_of([person_id])[person_id]


def _data_now(view: View, person_id: str) -> DataSeen:
    everybody = whole_list(view)
    results = everybody.only({person_id}).results if everybody else []
    return DataSeen.now(view.workspace.library, person_id, results[0].last_data if results else None)


def _ids_around(view: View, person_id: str) -> list[str]:
    """The list as it is shown, with this person in their place even if they no longer pass its filter."""
    everybody = whole_list(view)
    shown = shown_list(view)
    if everybody is None or shown is None:
        return [person_id]
    ids = {person_id, *(result.id for result in shown.results)}
    return [result.id for result in everybody.only(ids).results]


def _hours(view: View) -> html.Div:
    notation = Notation(twelve_hour=bool(view.parameters.get("hour12")))
    hours = [html.Span(notation.hour(hour)) for hour in range(0, 25, 6)]
    return html.Div(hours, className="row ends note", **attributes(aria_hidden="true"))


def _remarks_form(person_id: str, annotations: Annotations, seen: DataSeen, is_last: bool) -> Node:
    form = Form(save, person=person_id)
    form.field("seen", seen)  # no input shows it, but the action gets it among what was shown
    buttons = [
        form.button(_("Save")),
        # Translators: buttons that mark this person as reviewed by a clinician. The second also opens the next person.
        form.button(_("Reviewed") if is_last else _("Reviewed, next"), "primary", name="reviewed"),
    ]
    if annotations.my_review:
        buttons.append(form.button(_("Undo my review"), "quiet", name="not-reviewed"))
    return form(
        dmc.TextInput(label=_("Tags, separated by commas"), **form.field("tags", ", ".join(annotations.tags))),
        dmc.Textarea(label=_("Add a note"), autosize=True, minRows=2, maxRows=8, **form.field("note")),
        row(buttons),
    )


def _history(view: View, person_id: str) -> Node:
    notes, reviews = history_of(view.workspace, Everyone.of(view).by_id[person_id])
    reviewed = [small_print(_("✓ Reviewed: {byline}", byline=byline(view, mark.authorship))) for mark in reviews]
    items = [_note_item(view, person_id, note) for note in notes]
    latest, earlier = items[:_NOTES_UNFOLDED], items[_NOTES_UNFOLDED:]
    return [
        html.Div(reviewed) if reviewed else None,
        html.Ul(latest, className="items case-notes") if latest else None,
        folded(_("Earlier notes"), html.Ul(earlier, className="items case-notes")) if earlier else None,
    ]


def _note_item(view: View, person_id: str, note: CaseNote) -> html.Li:
    confirm = action_button(remove_note, _("Remove for good"), "danger", person=person_id, note=note.id)
    removal = folded(_("Remove"), confirm) if note.is_removable else None
    footer = html.Div(flat(small_print(byline(view, note.authorship)), removal))
    # With a key, an opened question does not pass to the note that takes this one's place.
    return html.Li([html.P(note.text), footer], key=note.id)
