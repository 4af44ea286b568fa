"""Discarding what a patient sent. It is asked about, since the clinic has no other copy."""

from dashboard.components.cards import Dialog, Panel, card
from dashboard.components.controls import Parameter
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button, row
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.clinic.inbox import Inbox
from glucoscope.storage.imports.batches import Batch, State, Upload

DISCARD = Parameter("discard")  # a batch's id and, for one file of it, a colon and the file's number


def discard_button(batch: Batch, upload: Upload | None = None) -> Node:
    if upload is None or len(batch.in_state(State.WAITING)) == 1:
        return go_button(_("Discard"), "button", to={DISCARD.name: batch.id})
    return go_button(_("Discard this file"), "button", to={DISCARD.name: f"{batch.id}:{upload.number}"})


@card("discarding", N_("Discard"), by_period=False)
def discarding(view: View) -> Panel:
    batch_id, _colon, place = view[DISCARD].partition(":")
    batch = Inbox(view.workspace).batches.get(batch_id)
    number = int(place) if place.isdecimal() else None
    names = [upload.name for upload in batch.in_state(State.WAITING) if number in (None, upload.number)]
    form = Form(discard, batch=batch.id, patient=batch.person_id, upload=number)
    buttons = row(form.button(_("Discard"), "danger"), go_button(_("Cancel"), "button", to={DISCARD.name: None}))
    text = _("This cannot be undone, and the patient is not told.")
    return Panel(_("Discard {files}?", files=names), text, body=form(buttons))


@action(who="members")
def discard(view: View, fields: Fields) -> Done:
    Inbox(view.workspace).discard(fields["batch"], fields["patient"], fields["upload"])
    return Done(go={DISCARD.name: None, "scroll": "from-home"}, say=_("Discarded."))


DIALOG = Dialog(DISCARD, N_("Discard"), [discarding])
