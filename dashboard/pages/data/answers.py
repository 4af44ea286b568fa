"""The answers that a stored file is read with, and changing one."""

import htpy as h

from dashboard.kit import Dialog, Done, Fields, Panel, Parameter, View, action, card, form, go_button
from dashboard.pages.data.chosen import stored_file
from dashboard.pages.data.question import answer_from, question_form_fields
from dashboard.pages.data.receipts import Fact
from glucoscope.core.errors import GlucoscopeError, Question
from glucoscope.presentation.messages import library as words
from glucoscope.readers.files import FileContents
from glucoscope.storage.corrections import change_answer, question_behind
from glucoscope.storage.queries import StoredFile, answered

ANSWER = Parameter("reanswer")  # a file's id, a colon and a topic


def answer_facts(file: StoredFile, contents: FileContents) -> list[Fact]:
    facts: list[Fact] = []
    for topic, (label, answer) in words.answers_shown(contents).items():
        spoken = f"Change the {label.lower()} of {contents.name}"
        change = go_button("Change", "link", spoken, to={ANSWER.name: f"{file.id}:{topic}"})
        facts.append((label, [answer, " ", change]))
    return facts


@card("answer-again", "Change an answer", by_period=False)
def answer_again(view: View) -> Panel:
    file, question = _asked(view, view[ANSWER])
    save = h.div(".row")[h.button(".button.primary")["Read it again"]]
    text = "The file is read again with your new answer. Exclusions stay on their readings."
    return Panel(file.source_name, text, body=form(reanswer, question_form_fields(question), save, which=view[ANSWER]))


@action
def reanswer(view: View, fields: Fields) -> Done:
    file, question = _asked(view, fields["which"])
    rezoned = change_answer(view.workspace, file, question, answer_from(question, fields))
    others = [other.source_name for other in rezoned if other.source_name != file.source_name]
    said = words.rezoned(others) if others else f"{file.source_name} has been read again."
    return Done(go={ANSWER.name: None}, say=said)


def _asked(view: View, which: str) -> tuple[StoredFile, Question]:
    file_id, _, topic = which.partition(":")
    file = stored_file(view, file_id)
    if topic not in answered(file.answers):
        raise GlucoscopeError("This file has no such answer.")
    question = question_behind(view.workspace, file, topic)
    if question is None:
        raise GlucoscopeError(
            f"{file.source_name} does not ask this: the answer came from an option of `glucoscope import`. "
            "Import the file again with another."
        )
    return file, question


DIALOG = Dialog(ANSWER, "Change an answer", [answer_again], wide=True)
