"""What patients sent: how it compares with their record, and accepting it or giving it to another patient."""

from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Pager, select
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    attributes,
    details,
    field_row,
    flat,
    go_button,
    notice,
    row,
    small_print,
    stack,
)
from dashboard.pages.data.adding import batch_box
from dashboard.pages.data.owners import owner_fields, owners_from
from dashboard.pages.data.receipts import preview
from dashboard.pages.data.waiting import file_question
from dashboard.pages.inbox.discarding import discard_button
from dashboard.pages.inbox.patients import patient_names, when
from dashboard.server.guards import message_for
from glucoscope.presentation.messages import ownership as words
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated
from glucoscope.storage.clinic.inbox import Fit, Inbox
from glucoscope.storage.clinic.reading import note_listed
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import Batch, State
from glucoscope.storage.imports.ownership import OwnerQuestion

INBOX_PAGE = Pager("inbox-page", N_("Pages of the inbox"))

_SENDS_A_PAGE = 5
_MOST_FILES_DESCRIBED = 3


@card("from-home", N_("Files from home"), by_period=False)
def from_home(view: View) -> Panel:
    batches = Inbox(view.workspace).batches.all()
    receipts = [batch_box(view, batch) for batch in batches if batch.is_over and batch.is_own]
    waiting = [batch for batch in reversed(batches) if not batch.is_over]
    if not waiting:
        text = _("Files that patients send by their link will wait here.")
        return Panel(_("Nothing is waiting"), text, body=receipts)
    shown, pager = INBOX_PAGE.turn(view, waiting, _SENDS_A_PAGE)
    note_listed(batch.person_id for batch in shown)
    boxes = [batch_box(view, batch, _send(view, batch)) for batch in shown]
    title = ngettext("{n} upload is waiting", "{n} uploads are waiting", len(waiting))
    text = _("The oldest comes first. Nothing enters a record until you accept it.")
    inviting = go_button(_("Invite a patient"), "button", scroll="inviting")
    return Panel(title, text, body=stack(receipts, boxes, pager), controls=inviting)


def _send(view: View, batch: Batch) -> html.Div:
    names = patient_names(view)
    files = ", ".join(upload.name for upload in batch.in_state(State.WAITING))
    heading = [
        html.H3(names.get(batch.person_id, _("A patient who is no longer here"))),
        small_print(_("Sent {when}: {files}", when=when(view, batch.dropped_at), files=files)),
    ]
    try:
        next_step = _next_step(view, batch)
    except Exception as error:  # it must still be possible to give them to someone, or to discard them
        next_step = [notice("", message_for(error), warning=True), row(discard_button(batch)), _giving(view, batch)]
    return html.Div(flat(html.Div(heading), next_step), className="receipt sent")


def _next_step(view: View, batch: Batch) -> Node:
    status = uploads.status_of(view.workspace, batch)
    problems = [
        notice(_("{file} cannot be read.", file=upload.name), translated(why), warning=True)
        for upload, why in status.unreadable
    ]
    if not batch.is_complete:
        problems.append(notice("", _("This upload was interrupted, so a file may be missing."), warning=True))
    if status.asking:
        upload, _question = status.asking[0]
        return [
            problems,
            file_question(view, batch, status.asking, discard_button(batch, upload)),
            _giving(view, batch),
        ]
    parts = [(file.contents, subject) for file in status.read for subject in file.contents.subjects]
    described = [[len(parts) > 1 and html.H4(part[0].name), preview(part)] for part in parts[:_MOST_FILES_DESCRIBED]]
    if status.whose:
        return [problems, described, _owner_questions(batch, status.whose)]
    fits = Inbox(view.workspace).fits(batch, status.read) if len(parts) == len(status.read) else []
    if len(parts) > len(status.read):
        problems.append(notice("", _("A file holds several people, so it cannot be added to one."), warning=True))
    has_files = bool(view.workspace.library.files(batch.person_id))
    accepting = action_button(accept, _("Accept"), "primary", batch=batch.id, patient=batch.person_id)
    verdicts = [_verdict(fit, has_files, is_named=len(fits) > 1) for fit in fits]
    if not fits:
        return [problems, row(discard_button(batch))]
    return [problems, verdicts, described, row(accepting, discard_button(batch)), _giving(view, batch)]


def _verdict(fit: Fit, has_files: bool, is_named: bool) -> Node:
    if fit.is_stored:
        title, text = _("It is in their record already."), _("Accepting it changes nothing.")
    elif fit.own:
        title, text = _("It agrees with their record."), words.evidence(fit.own)
    elif has_files:
        title, text = _("It cannot be checked."), _("Nothing in it matches their record, and nothing contradicts it.")
    else:
        title, text = _("It is their first file."), _("There is nothing to compare it with.")
    files = is_named and small_print(", ".join(fit.group.file_names))
    others = [notice(_("It may be someone else’s."), words.evidence(match), warning=True) for match in fit.others]
    names = {name for file, subject in fit.group.members for name in file.identities[subject.key].names}
    named = bool(names) and not fit.own and small_print(_("The name inside it: {names}", names=sorted(names)))
    return [notice(title, text, files, named), others]


def _owner_questions(batch: Batch, questions: list[OwnerQuestion]) -> Node:
    """No answer is ticked, or one habitual click would put what a patient sent into another's record."""
    form = Form(accept, batch=batch.id, patient=batch.person_id)
    can_leave_out = len(batch.in_state(State.WAITING)) > 1
    fields = [owner_fields(form, question, can_leave_out, suggests=False) for question in questions]
    caution = notice(words.title(questions), _("Check this before you accept it."), warning=True)
    return [caution, form(fields, row(form.button(_("Accept"), "primary"), discard_button(batch)))]


def _giving(view: View, batch: Batch) -> Node:
    names = patient_names(view)
    others = {person_id: name for person_id, name in names.items() if person_id != batch.person_id}
    if not others:
        return None
    form = Form(give, batch=batch.id, patient=batch.person_id)
    spoken = attributes(aria_label=_("The other patient"))
    other = select(others, placeholder=_("Choose…"), **form.field("other", None), **spoken)
    return details(_("Give it to another patient"), form(field_row(other, form.button(_("Compare with their record")))))


@action(who="members")
def accept(view: View, fields: Fields) -> Done:
    batch = Inbox(view.workspace).accept(fields["batch"], fields["patient"], owners_from(fields))
    return Done(go={"scroll": f"batch-{batch.id}"})


@action(who="members")
def give(view: View, fields: Fields) -> Done:
    Inbox(view.workspace).give(fields["batch"], fields["patient"], fields.text("other"))
    return Done(go={"scroll": f"batch-{fields['batch']}"})
