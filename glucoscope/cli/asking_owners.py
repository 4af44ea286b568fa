"""Asking whose a file is, in a terminal or in a script."""

import sys
from collections.abc import Sequence

import click

from glucoscope.cli.console import printable, warn
from glucoscope.core.errors import Question
from glucoscope.presentation.messages import ownership as words
from glucoscope.storage.imports.incoming import ReadFile
from glucoscope.storage.imports.ownership import NEW_PERSON, NOBODY, Decisions, Doubt, OwnerQuestion, owner_questions
from glucoscope.storage.queries import is_same_name
from glucoscope.storage.workspace import Workspace

# In a script, --to is the user's word against these.
_ONLY_POINTED_OUT = (Doubt.MATCHES_ANOTHER, Doubt.NAMES_ANOTHER)


def ask_for_owners(workspace: Workspace, files: Sequence[ReadFile], to: str) -> tuple[dict[str, str], Question | None]:
    """The owners for `add_files`, and what is still to be said about any file that gets none."""
    decisions = Decisions()
    unanswered = []
    while questions := owner_questions(workspace.parsed, files, decisions, to):
        for question in questions:
            if question.doubt is not Doubt.MAY_BE_KNOWN:
                warn(f"{words.subject_of(question)}: {words.doubt(question)}")
            answer = _asked(question) if sys.stdin.isatty() else _unasked(question)
            decisions.answer(question, answer)
            if answer == NOBODY:
                unanswered.append(words.subject_of(question))
    if not unanswered:
        return decisions.owners, None
    text = f"Not added: {', '.join(unanswered)}. Whose is it? The Data page can ask too."
    return decisions.owners, Question("owner", text, "--to NAME", ())


def _asked(question: OwnerQuestion) -> str:
    for match in question.matches:
        warn(f"{words.subject_of(question)}: {words.evidence(match)}")
        is_suggested = match.owner.id == question.suggestion
        if click.confirm(printable(f"{words.add_to(match.owner)}?"), default=is_suggested, err=True):
            return match.owner.id
    if question.doubt is Doubt.MAY_BE_KNOWN:
        return NEW_PERSON
    while name := click.prompt("Whose is it? (none to leave it out)", default="", show_default=False, err=True):
        for owner in question.others:
            if is_same_name(owner.name, name):
                return owner.id
        warn("Nobody in the library has that name.")
    return NOBODY


def _unasked(question: OwnerQuestion) -> str:
    """People are never merged by guess, so with nobody to ask, a match is only pointed out."""
    for match in question.matches:
        warn(f"{words.subject_of(question)}: {words.evidence(match)}")
    if question.doubt is Doubt.MAY_BE_KNOWN:
        name = printable(question.matches[0].owner.name)
        warn(f"It becomes a new person, since --to was not given. The Data page can merge them into {name}.")
        return NEW_PERSON
    return question.intended.id if question.intended and question.doubt in _ONLY_POINTED_OUT else NOBODY
