"""The answers that a stored file is read with, and changing one."""

import htpy as h

from dashboard.kit import Dialog, Done, Fields, Panel, Parameter, View, action, card, form, go_button
from dashboard.pages.data.chosen import stored_file
from dashboard.pages.data.question import answer_from, question_form_fields
from dashboard.pages.data.receipts import Fact
from glucoscope.model.errors import GlucoscopeError, Question
from glucoscope.store.corrections import change_answer, question_behind
from glucoscope.store.queries import StoredFile
from glucoscope.text import library as words

ANSWER = Parameter("reanswer")  # a file's id, a colon and a topic


def answer_facts(file: StoredFile) -> list[Fact]:
    facts: list[Fact] = []
    for topic, (label, answer) in words.answers_shown(file.answers).items():
        spoken = f"Change the {label.lower()} of {file.name}"
        change = go_button("Change", "link", spoken, to={ANSWER.name: f"{file.id}:{topic}"})
        facts.append((label, [answer, " ", change]))
    return facts


@card("answer-again", "Change an answer", by_period=False)
def answer_again(view: View) -> Panel:
    file, question = _asked(view, view[ANSWER])
    label, answer = words.answers_shown(file.answers)[question.topic]
    save = h.div(".row")[h.button(".button.primary")["Read it again"]]
    text = f"{label} now: {answer}. Exclusions stay on their readings."
    return Panel(file.name, text, body=form(reanswer, question_form_fields(question), save, which=view[ANSWER]))


@action
def reanswer(view: View, fields: Fields) -> Done:
    file, question = _asked(view, fields["which"])
    rezoned = change_answer(view.workspace, file, question, answer_from(question, fields))
    said = words.rezoned([other.name for other in rezoned]) if rezoned else f"{file.name} has been read again."
    return Done(go={ANSWER.name: None}, say=said)


def _asked(view: View, which: str) -> tuple[StoredFile, Question]:
    file_id, _, topic = which.partition(":")
    file = stored_file(view, file_id)
    if topic not in words.answers_shown(file.answers):
        raise GlucoscopeError("This file has no such answer.")
    question = question_behind(view.workspace, file, topic)
    if question is None:
        raise GlucoscopeError(
            f"{file.name} does not ask this: the answer came from an option of `glucoscope import`. "
            "Import the file again with another."
        )
    return file, question


DIALOG = Dialog(ANSWER, "Change an answer", [answer_again], wide=True)
