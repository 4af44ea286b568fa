"""From a batch of dropped files to the library, by way of any questions. Nothing is added while one is open."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from glucoscope.model.errors import GlucoscopeError, OpenQuestionError, Question, UnreadableError, describe_fault
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import FileContents, read_file
from glucoscope.store import memory
from glucoscope.store.batches import Batch, Batches, State, Upload
from glucoscope.store.corrections import TIMEZONE
from glucoscope.store.importing import add_files, arrivals_of
from glucoscope.store.index import StorageError
from glucoscope.store.originals import digest_of
from glucoscope.store.queries import given
from glucoscope.store.reading import ReadFile, read_asking, remembered_answer
from glucoscope.store.recognising import Match, find_matches
from glucoscope.store.workspace import Workspace

ZONE_ASKED = f"{TIMEZONE}:"


@dataclass
class Standing:
    """How the waiting files of a batch read now."""

    read: list[ReadFile] = field(default_factory=list)
    asking: list[tuple[Upload, Question]] = field(default_factory=list)
    unreadable: list[tuple[Upload, str]] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)  # that the user has yet to confirm or deny


def standing_of(workspace: Workspace, batch: Batch) -> Standing:
    standing = Standing()
    for upload in batch.in_state(State.WAITING):
        try:
            standing.read.append(_read(workspace, batch, upload))
        except OpenQuestionError as error:
            standing.asking.append((upload, error.question))
        except UnreadableError as error:
            standing.unreadable.append((upload, str(error)))
    if not (standing.asking or batch.person_id or batch.new_name):
        standing.matches = [match for match in find_matches(workspace, standing.read) if match.key not in batch.owners]
    return standing


def go_on(workspace: Workspace, batch_id: str) -> Batch:
    """With the files that have arrived."""
    with Batches(workspace).editing(batch_id) as batch:
        batch.is_complete = True
        missing = "It did not arrive. Drop it again; if it is a folder, zip it or choose the files inside."
        batch.refuse(batch.in_state(State.EXPECTED), missing)
        _settle(workspace, batch)
    return batch


def answer(workspace: Workspace, batch_id: str, number: int, question: Question, value: str, for_all: bool) -> Batch:
    """An answer with which the file cannot be read is refused, and the question stays."""
    with Batches(workspace).editing(batch_id) as batch:
        upload = batch.uploads[number]
        upload.answers[asked(question)] = value
        with suppress(OpenQuestionError):
            _read(workspace, batch, upload)
        if for_all:
            batch.answers_for_all[asked(question)] = value
        if question.layout:
            batch.layouts.append((question.layout, question.topic, value))
        _settle(workspace, batch)
    return batch


def leave_out(workspace: Workspace, batch_id: str, number: int) -> Batch:
    with Batches(workspace).editing(batch_id) as batch:
        chosen = [upload for upload in batch.in_state(State.WAITING) if upload.number == number]
        batch.refuse(chosen, "You left it out.")
        _settle(workspace, batch)
    return batch


def choose_owners(workspace: Workspace, batch_id: str, owners: Mapping[str, str]) -> Batch:
    with Batches(workspace).editing(batch_id) as batch:
        batch.owners.update(owners)
        _settle(workspace, batch)
    return batch


def _settle(workspace: Workspace, batch: Batch) -> None:
    standing = standing_of(workspace, batch)
    for upload, why in standing.unreadable:
        batch.refuse([upload], why)
    if standing.asking or standing.matches or not standing.read:
        return
    try:
        added = add_files(workspace, standing.read, target_name(workspace, batch), batch.owners)
    except StorageError:
        raise  # the files go on waiting, for another try
    except GlucoscopeError as error:
        batch.give_up(str(error))
        return
    for upload in batch.in_state(State.WAITING):
        upload.state = State.ADDED
    batch.arrivals = arrivals_of(workspace, added)
    if batch.layouts:
        with workspace.library.changing() as change:
            for layout, topic, value in batch.layouts:
                change.remember_layout(layout, topic, value)


def target_name(workspace: Workspace, batch: Batch) -> str:
    return workspace.entry(batch.person_id).name if batch.person_id else batch.new_name


def _read(workspace: Workspace, batch: Batch, upload: Upload) -> ReadFile:
    path = Batches(workspace).path(batch, upload)
    answered = batch.answers_for_all | upload.answers

    def answer_to(question: Question) -> str:
        return answered.get(asked(question)) or remembered_answer(workspace.library, question)

    # A file that is dropped again, perhaps to mend it, is read as it was before.
    digest = memory.remember(str(path.parent), path.name, lambda: digest_of(path))
    earlier = workspace.library.files_of_original(digest)
    start = earlier[0].answers if earlier else Answers()
    return ReadFile(path, *read_asking(partial(_read_once, path, upload.name), start, answer_to))


def _read_once(path: Path, name: str, answers: Answers) -> FileContents:
    """The page is drawn many times while a question is open, so questions and refusals are remembered too."""

    def outcome() -> FileContents | GlucoscopeError:
        try:
            return read_file(path, answers, name)
        except GlucoscopeError as error:
            return error.with_traceback(None)
        except Exception as error:  # one file must not hold up the others for ever
            return UnreadableError(f"Glucoscope failed on it ({describe_fault(error)}). Please report this.")

    result = memory.remember(str(path.parent), ascii((path.name, given(answers))), outcome)
    if isinstance(result, GlucoscopeError):
        raise result.with_traceback(None)
    return result


def asked(question: Question) -> str:
    """The same for questions that one answer can settle."""
    return f"{question.topic}:{question.layout}"
