"""Files that wait: for an answer, for a word on whose they are, or for the rest of their upload."""

from typing import Any

import htpy as h

from dashboard.kit import Done, Fields, View, action, action_button, form, notice
from dashboard.pages.data.question import answer_from, question_form_fields
from dashboard.pages.data.whose import owner_fields, owners_from
from dashboard.server.guards import message_for
from dashboard.server.routes import address_after
from glucoscope.core.errors import GlucoscopeError, Question
from glucoscope.presentation.messages import ownership as words
from glucoscope.storage import uploads
from glucoscope.storage.batches import Batch, Batches, State
from glucoscope.storage.corrections import TIMEZONE
from glucoscope.storage.ownership import OwnerQuestion
from glucoscope.storage.queries import earlier_zone
from glucoscope.storage.uploads import BatchStatus

_OFFERED = "offered"


def waiting(view: View, batch: Batch) -> h.Element:
    if not batch.is_complete:
        return h.div(".receipt.waiting.interrupted")[_unfinished(batch, "This upload was interrupted, or is not done")]
    try:
        standing = uploads.standing_of(view.workspace, batch)
    except Exception as error:  # it must still be possible to discard them
        return h.div(".receipt.waiting")[notice("", message_for(error), tone="warning"), _unfinished(batch)]
    if standing.asking:
        return h.div(".receipt.waiting")[_question(view, batch, standing)]
    if standing.whose:
        return h.div(".receipt.waiting")[_whose(batch, standing.whose)]
    return h.div(".receipt.waiting")[_unfinished(batch)]


def _unfinished(batch: Batch, title: str = "These files have yet to be added") -> h.Node:
    arrived = [upload.name for upload in batch.in_state(State.WAITING)]
    missing = [upload.name for upload in batch.in_state(State.EXPECTED)]
    return [
        h.h3[title],
        bool(arrived) and h.p(".note")[f"Waiting: {', '.join(arrived)}"],
        bool(missing) and h.p(".note")[f"Not here yet: {', '.join(missing)}"],
        h.div(".row")[
            bool(arrived) and action_button(go_on, "Add those that are here", "button primary", batch=batch.id),
            action_button(discard, "Discard", batch=batch.id),
        ],
    ]


def _question(view: View, batch: Batch, standing: BatchStatus) -> h.Node:
    upload, question = standing.asking[0]
    asked_alike = [other for _, other in standing.asking[1:] if uploads.asked(other) == uploads.asked(question)]
    for_all = h.label(".tick")[
        h.input(type="checkbox", name="for_all", checked=question.topic == TIMEZONE or bool(question.layout)),
        "The same for the other files that ask this",
    ]
    buttons = h.div(".row")[
        h.button(".button.primary")["Go on"],
        _offered_zones(view, batch, question),
        action_button(leave_out, "Leave this file out", batch=batch.id, upload=upload.number),
    ]
    about: dict[str, Any] = {"batch": batch.id, "upload": upload.number, "asked": uploads.asked(question)}
    others = [other.name for other in batch.in_state(State.WAITING) if other is not upload]
    return [
        h.h3[f"One question about {upload.name}"],
        form(answer, question_form_fields(question), bool(asked_alike) and for_all, buttons, **about),
        bool(others) and h.p(".note")[f"Waiting with it: {', '.join(others)}"],
        _destination(view, batch),
    ]


def _offered_zones(view: View, batch: Batch, question: Question) -> h.Node:
    """As buttons, so that no zone is ever stored without being chosen."""
    if question.topic != TIMEZONE:
        return None
    library = view.workspace.library
    offers = {}
    if view.browser_zone in {choice.value for choice in question.choices}:
        offers[view.browser_zone] = f"Use this browser's zone, {view.browser_zone}"
    if zone := earlier_zone(library.files(batch.person_id) if batch.person_id else library.files_with_zone()):
        offers = {zone: f"Use {zone}, as before"} | {other: text for other, text in offers.items() if other != zone}
    return [
        h.button(".button.wraps", name=_OFFERED, value=zone, formnovalidate=True)[text] for zone, text in offers.items()
    ]


def _destination(view: View, batch: Batch) -> h.Node:
    name = uploads.target_name(view.workspace, batch)
    return bool(name) and h.p(".note")[f"To be added to {name}."]


def _whose(batch: Batch, questions: list[OwnerQuestion]) -> h.Node:
    asked = {name for question in questions for name in question.group.file_names}
    others = [upload.name for upload in batch.in_state(State.WAITING) if upload.name not in asked]
    can_leave_out = bool(others) or len(questions) > 1
    can_be_answered = can_leave_out or bool(questions[0].others)
    buttons = h.div(".row")[
        can_be_answered and h.button(".button.primary")["Go on"],
        action_button(discard, "Discard", batch=batch.id),
    ]
    fields = [owner_fields(question, can_leave_out) for question in questions]
    return [
        h.h3[words.title(questions)],
        form(choose_owners, fields, buttons, batch=batch.id),
        bool(others) and h.p(".note")[f"Waiting with it: {', '.join(others)}"],
    ]


@action
def answer(view: View, fields: Fields) -> Done:
    number = int(fields["upload"])
    question = _open_question(view, fields["batch"], number, fields["asked"])
    value = fields.get(_OFFERED) or answer_from(question, fields)
    return _done(view, uploads.answer(view.workspace, fields["batch"], number, question, value, "for_all" in fields))


@action
def leave_out(view: View, fields: Fields) -> Done:
    return _done(view, uploads.leave_out(view.workspace, fields["batch"], int(fields["upload"])))


@action
def choose_owners(view: View, fields: Fields) -> Done:
    return _done(view, uploads.choose_owners(view.workspace, fields["batch"], owners_from(fields)))


@action
def go_on(view: View, fields: Fields) -> Done:
    return _done(view, uploads.go_on(view.workspace, fields["batch"]))


@action
def discard(view: View, fields: Fields) -> None:
    Batches(view.workspace).discard(fields["batch"])


def _open_question(view: View, batch_id: str, number: int, asked: str) -> Question:
    batch = Batches(view.workspace).get(batch_id)
    for upload, question in uploads.standing_of(view.workspace, batch).asking:
        if (upload.number, uploads.asked(question)) == (number, asked):
            return question
    raise GlucoscopeError("This question has been answered already. Reload the page.")


def _done(view: View, batch: Batch) -> Done:
    return Done(go=address_after(view.workspace, batch))
