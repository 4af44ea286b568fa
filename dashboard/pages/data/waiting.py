"""Files that wait: for an answer, for a word on whose they are, or for the rest of their upload."""

import dash_mantine_components as dmc
from dash import html

from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import Node, flat, notice, row, small_print
from dashboard.pages.data.owners import owner_fields, owners_from
from dashboard.pages.data.question import answer_from, question_fields
from dashboard.server.guards import message_for
from dashboard.server.routes import address_after
from glucoscope.core.errors import GlucoscopeError, Question
from glucoscope.presentation.messages import ownership as words
from glucoscope.presentation.messages.translation import _, translated
from glucoscope.readers.zones import zone_named
from glucoscope.storage.editing.corrections import TIMEZONE
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import Batch, Batches, State, Upload
from glucoscope.storage.imports.ownership import OwnerQuestion
from glucoscope.storage.queries import earlier_zone


def waiting(view: View, batch: Batch) -> html.Div:
    if not batch.is_complete:
        title = _("This upload was interrupted, or is not done")
        return html.Div(flat(_unfinished(batch, title)), className="receipt waiting interrupted")
    return html.Div(flat(_next_step(view, batch)), className="receipt waiting")


def _next_step(view: View, batch: Batch) -> Node:
    unfinished = _unfinished(batch, _("These files are not added yet"))
    try:
        status = uploads.status_of(view.workspace, batch)
    except Exception as error:  # it must still be possible to discard them
        return [notice("", message_for(error), warning=True), unfinished]
    if status.asking:
        return _question(view, batch, status.asking)
    if status.whose:
        return _owner_questions(batch, status.whose)
    return unfinished


def _unfinished(batch: Batch, title: str) -> Node:
    arrived = _names(batch.in_state(State.WAITING))
    missing = _names(batch.in_state(State.EXPECTED))
    return [
        html.H3(title),
        arrived and small_print(_("Waiting: {files}", files=arrived)),
        missing and small_print(_("Not here yet: {files}", files=missing)),
        row(
            arrived and action_button(go_on, _("Add those that are here"), "primary", batch=batch.id),
            action_button(discard, _("Discard"), batch=batch.id),
        ),
    ]


def _question(view: View, batch: Batch, asking: list[tuple[Upload, Question]]) -> Node:
    upload, _asked = asking[0]
    leaving_out = action_button(leave_out, _("Leave this file out"), batch=batch.id, upload=upload.number)
    target = uploads.target_name(view.workspace, batch)
    return [
        file_question(view, batch, asking, leaving_out),
        _waiting_with_it([other for other in batch.in_state(State.WAITING) if other is not upload]),
        target and small_print(_("To be added to {name}.", name=target)),
    ]


def file_question(view: View, batch: Batch, asking: list[tuple[Upload, Question]], other_button: Node) -> Node:
    """The first of those that are open."""
    (upload, question), *later = asking
    form = Form(answer, batch=batch.id, upload=upload.number, asked=uploads.asked(question))
    fields = [question_fields(form, question)]
    if any(uploads.asked(other) == uploads.asked(question) for _upload, other in later):
        is_likely = question.topic == TIMEZONE or bool(question.layout)
        label = _("Use this answer for the other files with the same question")
        fields.append(dmc.Checkbox(label=label, **form.tick("for_all", is_likely)))
    zones = _offered_zones(view, batch) if question.topic == TIMEZONE else {}
    buttons = row(
        form.button(_("Go on"), "primary"),
        [form.button(text, name=zone) for zone, text in zones.items()],
        other_button,
    )
    return [html.H3(_("One question about {file}", file=upload.name)), form(fields, buttons)]


def _offered_zones(view: View, batch: Batch) -> dict[str, str]:
    """The texts of buttons, so that no zone is ever stored without being chosen."""
    library = view.workspace.library
    offers = {}
    if earlier := earlier_zone(library.files(batch.person_id) if batch.person_id else library.files_with_zone()):
        offers[earlier] = _("Use {zone}, as before", zone=earlier)
    if browsers := zone_named(view.browser_zone):
        offers.setdefault(browsers.key, _("Use this browser's zone, {zone}", zone=browsers.key))
    return offers


def _owner_questions(batch: Batch, questions: list[OwnerQuestion]) -> Node:
    asked = {name for question in questions for name in question.group.file_names}
    others = [upload for upload in batch.in_state(State.WAITING) if upload.name not in asked]
    can_leave_out = bool(others) or len(questions) > 1
    can_be_answered = can_leave_out or bool(questions[0].others)
    form = Form(choose_owners, batch=batch.id)
    fields = [owner_fields(form, question, can_leave_out) for question in questions]
    buttons = row(
        can_be_answered and form.button(_("Go on"), "primary"),
        action_button(discard, _("Discard"), batch=batch.id),
    )
    return [html.H3(words.title(questions)), form(fields, buttons), _waiting_with_it(others)]


def _waiting_with_it(others: list[Upload]) -> Node:
    return small_print(_("Also waiting: {files}", files=_names(others))) if others else None


def _names(files: list[Upload]) -> str:
    return ", ".join(translated(upload.name) for upload in files)


@action(who="members")
def answer(view: View, fields: Fields) -> Done:
    question = _open_question(view, fields)
    value = fields.text("button") or answer_from(question, fields)  # a button that offers a zone has its name
    for_all = bool(fields.get("for_all"))
    return _done(view, uploads.answer(view.workspace, fields["batch"], fields["upload"], question, value, for_all))


@action(who="members")
def leave_out(view: View, fields: Fields) -> Done:
    return _done(view, uploads.leave_out(view.workspace, fields["batch"], fields["upload"]))


@action(who="members")
def choose_owners(view: View, fields: Fields) -> Done:
    return _done(view, uploads.choose_owners(view.workspace, fields["batch"], owners_from(fields)))


@action(who="members")
def go_on(view: View, fields: Fields) -> Done:
    return _done(view, uploads.go_on(view.workspace, fields["batch"]))


@action(who="members")
def discard(view: View, fields: Fields) -> Done:
    Batches(view.workspace).discard(fields["batch"])
    return Done(go={"scroll": "adding"})


def _open_question(view: View, fields: Fields) -> Question:
    batch = Batches.holding(view.workspace, fields["batch"]).get(fields["batch"])
    for upload, question in uploads.status_of(view.workspace, batch).asking:
        if (upload.number, uploads.asked(question)) == (fields["upload"], fields["asked"]):
            return question
    raise GlucoscopeError(_("This question has been answered already. Reload the page."))


def _done(view: View, batch: Batch) -> Done:
    return Done(go=address_after(view.workspace, batch))
