"""From a batch of uploaded files to the library, by way of any questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from glucoscope.model.errors import GlucoscopeError, OpenQuestionError, Question
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.store import staging
from glucoscope.store.cache import ResultCache
from glucoscope.store.importing import Added, ReadFile, add_files
from glucoscope.store.workspace import Workspace

EVERY_FILE = -1
LEAVE_OUT = "leave out"


@dataclass(frozen=True)
class Asking:
    file: int
    name: str
    question: Question
    files_left: int


@dataclass(frozen=True)
class Imported:
    added: list[Added]
    refused: list[tuple[str, str]]  # file names and why


def settle(workspace: Workspace, batch: str, given: Sequence[Mapping[str, Any]], to: str) -> Asking | Imported:
    """Nothing is added until no question is open. Each of `given` has a `file`, a `topic` and a `value`."""
    files, read, refused = staging.staged(workspace, batch), [], []
    for number, (path, name) in enumerate(files):
        own = {answer["topic"]: answer["value"] for answer in given if answer["file"] in (number, EVERY_FILE)}
        try:
            read.append(_read(path, name, own, Answers()))
        except OpenQuestionError as error:
            return Asking(number, name, error.question, len(files) - number - 1)
        except GlucoscopeError as error:
            refused.append((name, str(error)))
    try:
        return Imported(add_files(workspace, read, to) if read else [], refused)
    finally:
        staging.discard(workspace, batch)


def _read(path: Path, name: str, given: Mapping[str, str], answers: Answers) -> ReadFile:
    """A file gets only the answers that it asks for: a zone meant for another must not move its clock."""
    try:
        contents = ResultCache(str(path.parent)).remember(
            f"{path.name}:{answers}", lambda: read_file(path, answers, name)
        )
    except OpenQuestionError as error:
        topic = error.question.topic
        if not given.get(topic) or getattr(answers, topic):
            raise
        if given[topic] == LEAVE_OUT:
            raise GlucoscopeError("You left it out.") from None
        return _read(path, name, given, replace(answers, **{topic: given[topic]}))
    return ReadFile(path, answers, contents)
