"""The answers that a stored file is read with, and changing one."""

from dashboard.components.cards import Dialog, Panel, card
from dashboard.components.controls import Parameter
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.view import View
from dashboard.components.widgets import go_button, row
from dashboard.pages.data.chosen import stored_file
from dashboard.pages.data.question import answer_from, question_fields
from dashboard.pages.data.receipts import Fact
from glucoscope.core.errors import GlucoscopeError, Question
from glucoscope.presentation.messages import library as words
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.readers.contents import FileContents
from glucoscope.storage.editing.corrections import change_answer, question_behind
from glucoscope.storage.queries import StoredFile, answered

ANSWER = Parameter("reanswer")  # a file's id, a colon and a topic


def answer_facts(file: StoredFile, contents: FileContents) -> list[Fact]:
    facts: list[Fact] = []
    for topic, (label, answer) in words.answers_shown(contents).items():
        spoken = _("Change answer: “{answer}” for {file}", answer=label, file=contents.name)
        change = go_button(_("Change answer"), "link", spoken, to={ANSWER.name: f"{file.id}:{topic}"})
        facts.append((label, [f"{answer} ", change]))
    return facts


@card("answer-again", N_("Change an answer"), by_period=False)
def answer_again(view: View) -> Panel:
    file, question = _asked(view, view[ANSWER])
    form = Form(reanswer, which=view[ANSWER])
    body = form(question_fields(form, question), row(form.button(_("Read it again"), "primary")))
    text = _("The file is read again with your new answer. Exclusions stay on their readings.")
    return Panel(file.source_name, text, body=body)


@action(who="members")
def reanswer(view: View, fields: Fields) -> Done:
    file, question = _asked(view, fields["which"])
    rezoned = change_answer(view.workspace, file, question, answer_from(question, fields))
    others = [other.source_name for other in rezoned if other.source_name != file.source_name]
    said = words.rezoned(others) if others else _("{file} has been read again.", file=file.source_name)
    return Done(go={ANSWER.name: None}, say=said)


def _asked(view: View, which: str) -> tuple[StoredFile, Question]:
    file_id, _colon, topic = which.partition(":")
    file = stored_file(view, file_id)
    if topic not in answered(file.answers):
        raise GlucoscopeError(_("This file has no such answer."))
    question = question_behind(view.workspace, file, topic)
    if question is None:
        raise GlucoscopeError(
            _(
                "{file} does not ask this: the answer came from an option of `glucoscope import`. "
                "Import the file again with another.",
                file=file.source_name,
            )
        )
    return file, question


DIALOG = Dialog(ANSWER, N_("Change an answer"), [answer_again], wide=True)
