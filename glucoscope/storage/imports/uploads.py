"""From a batch of dropped files to the library, by way of any questions. Nothing is added while one is open.

Files from home also wait until someone accepts them, by `go_on` or by saying whose they are.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from glucoscope.core.errors import GlucoscopeError, OpenQuestionError, Question, UnreadableError, describe_fault
from glucoscope.core.language.message import Message
from glucoscope.jobs import memory
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents
from glucoscope.readers.files import read_file
from glucoscope.readers.identity import file_name_key, name_key, names_within
from glucoscope.storage.editing.corrections import TIMEZONE
from glucoscope.storage.imports.batches import Batch, Batches, State, Upload, acting_account
from glucoscope.storage.imports.importing import add_files, arrivals_of
from glucoscope.storage.imports.incoming import ReadFile, groups_of, read_asking, remembered_answer
from glucoscope.storage.imports.ownership import NEW_PERSON, NOBODY, Decisions, OwnerQuestion, owner_questions
from glucoscope.storage.imports.recognising import Evidence
from glucoscope.storage.index import StorageError
from glucoscope.storage.originals import digest_of
from glucoscope.storage.queries import StoredPerson, answered, given, is_same_name
from glucoscope.storage.workspace import Workspace

ZONE_ASKED = f"{TIMEZONE}:"

_LEFT_OUT = Message("You left it out.")
# Translators: in place of a file name that held the name of someone who was deleted.
_UNNAMED = Message("A file")


@dataclass
class BatchStatus:
    """How the waiting files of a batch read now."""

    read: list[ReadFile] = field(default_factory=list)
    asking: list[tuple[Upload, Question]] = field(default_factory=list)
    unreadable: list[tuple[Upload, str]] = field(default_factory=list)
    whose: list[OwnerQuestion] = field(default_factory=list)  # asked once every file can be read


def status_of(workspace: Workspace, batch: Batch) -> BatchStatus:
    with Batches.holding(workspace, batch.id).locked():
        status = _read_all(workspace, batch)
        if not status.asking:
            status.whose = _owner_questions(workspace, batch, status.read)
    return status


def _owner_questions(workspace: Workspace, batch: Batch, files: list[ReadFile]) -> list[OwnerQuestion]:
    decisions = Decisions(batch.owners, batch.overruled)
    return owner_questions(workspace.parsed, files, decisions, target_name(workspace, batch), batch.is_watched)


def _read_all(workspace: Workspace, batch: Batch) -> BatchStatus:
    status = BatchStatus()
    for upload in batch.in_state(State.WAITING):
        try:
            status.read.append(_read(workspace, batch, upload))
        except OpenQuestionError as error:
            status.asking.append((upload, error.question))
        except UnreadableError as error:
            status.unreadable.append((upload, error.message))
    return status


def go_on(workspace: Workspace, batch_id: str, is_inbox: bool = False) -> Batch:
    """With the files that have arrived."""
    with Batches(workspace, is_inbox).editing(batch_id) as batch:
        batch.is_complete = True
        missing = Message("It did not arrive. Add it again. If it is a folder, zip it or choose the files inside.")
        batch.refuse(batch.in_state(State.EXPECTED), missing)
        _add_if_ready(workspace, batch, is_accepted=True)
    return batch


def answer(workspace: Workspace, batch_id: str, number: int, question: Question, value: str, for_all: bool) -> Batch:
    """An answer with which the file cannot be read is refused, and the question stays."""
    with Batches.holding(workspace, batch_id).editing(batch_id) as batch:
        upload = batch.uploads[number]
        upload.answers[asked(question)] = value
        with suppress(OpenQuestionError):
            _read(workspace, batch, upload)
        if for_all:
            batch.answers_for_all[asked(question)] = value
        if question.layout:
            batch.layouts.append((question.layout, question.topic, value))
        _add_if_ready(workspace, batch)
    return batch


def leave_out(workspace: Workspace, batch_id: str, number: int) -> Batch:
    with Batches.holding(workspace, batch_id).editing(batch_id) as batch:
        chosen = [upload for upload in batch.in_state(State.WAITING) if upload.number == number]
        batch.refuse(chosen, _LEFT_OUT)
        _add_if_ready(workspace, batch)
    return batch


def choose_owners(workspace: Workspace, batch_id: str, owners: Mapping[str, str], is_inbox: bool = False) -> Batch:
    """An answer to what is no longer asked is passed over."""
    with Batches(workspace, is_inbox).editing(batch_id) as batch:
        decisions = Decisions(batch.owners, batch.overruled)
        for question in status_of(workspace, batch).whose:
            possible = {NEW_PERSON, NOBODY, *(owner.id for owner in question.others)}
            if owners.get(question.key) in possible:
                decisions.answer(question, owners[question.key])
        _add_if_ready(workspace, batch, is_accepted=True)
    return batch


def erase_uploads_of(workspace: Workspace, person: StoredPerson) -> None:
    """Those that wait for them or are recognised as theirs, and all that was said about earlier files."""
    for batches in Batches.both(workspace):
        _erase_among(batches, person)


def _erase_among(batches: Batches, person: StoredPerson) -> None:
    workspace = batches.workspace
    own_keys = {name_key(person.name), *(file_name_key(file.name) for file in workspace.library.files(person.id))}
    with batches.locked():
        batches.clear_news()
        for seen in batches.all():
            is_for_them = seen.person_id == person.id or is_same_name(seen.new_name, person.name)
            if is_for_them and seen.is_from_home:
                batches.discard(seen.id)
                continue
            recognised = set() if is_for_them else _recognised_as(workspace, seen, person.id)
            is_for_anyone = not (seen.person_id or seen.new_name)
            with batches.editing(seen.id) as batch:
                for upload in batch.uploads:
                    bears_their_name = bool(own_keys & names_within(upload.name))
                    is_recognised = batches.path(batch, upload) in recognised or (is_for_anyone and bears_their_name)
                    if is_for_them or is_recognised:
                        batch.refuse([upload], Message("The person it was for has been deleted."))
                        upload.name = _UNNAMED if bears_their_name else upload.name
                if is_for_them:
                    batch.person_id = batch.new_name = ""


def _recognised_as(workspace: Workspace, batch: Batch, person_id: str) -> set[Path]:
    """A file that waits for an answer is tried with the person's own."""
    library = workspace.library
    own = {f"{topic}:": value for file in library.files(person_id) for topic, value in answered(file.answers).items()}
    files = _read_all(workspace, replace(batch, answers_for_all=own | batch.answers_for_all)).read
    theirs = {person_id, *(key for key, owner_id in batch.owners.items() if owner_id == person_id)}
    for question in owner_questions(workspace.parsed, files, Decisions()):
        if any(match.owner.id in theirs and match.evidence < Evidence.DAYS for match in question.matches):
            theirs.add(question.key)
    groups = [group for group in groups_of(library, files) if theirs & {group.key, group.beside, *group.stored_under}]
    return {file.path for group in groups for file, _ in group.members}


def _add_if_ready(workspace: Workspace, batch: Batch, is_accepted: bool = False) -> None:
    if batch.is_from_home and not is_accepted:
        return
    status = status_of(workspace, batch)
    for upload, why in status.unreadable:
        batch.refuse([upload], why)
    if status.asking or status.whose or not status.read:
        return
    try:
        added = add_files(workspace, status.read, target_name(workspace, batch), batch.owners)
    except StorageError:
        raise  # the files go on waiting, for another try
    except GlucoscopeError as error:
        if batch.is_from_home:
            raise  # staff have no copy to drop again
        batch.give_up(error.message)
        return
    batch.account = acting_account()
    stored = {one.file.taken_from.partition(":")[0] or one.file.original for one in added}
    left_out = {file.path for file in status.read if file.digest not in stored}
    for upload in batch.in_state(State.WAITING):
        if Batches.holding(workspace, batch.id).path(batch, upload) in left_out:
            batch.refuse([upload], _LEFT_OUT)
        else:
            upload.state = State.ADDED
    batch.arrivals = arrivals_of(workspace, added)
    # Only an answer that a stored file is read with, since it is forgotten when that file is deleted.
    layouts = [answer for answer in batch.layouts if any(answer[0] in one.file.answers.layouts for one in added)]
    if layouts:
        with workspace.library.changing() as change:
            for layout, topic, value in layouts:
                change.remember_layout(layout, topic, value)


def target_name(workspace: Workspace, batch: Batch) -> str:
    return workspace.entry(batch.person_id).name if batch.person_id else batch.new_name


def _read(workspace: Workspace, batch: Batch, upload: Upload) -> ReadFile:
    path = Batches.holding(workspace, batch.id).path(batch, upload)
    answers = batch.answers_for_all | upload.answers

    def answer_to(question: Question) -> str:
        return answers.get(asked(question)) or remembered_answer(workspace.library, question)

    # A file that is dropped again, perhaps to mend it, is read as it was before.
    digest = memory.remember(str(path), "digest", lambda: digest_of(path))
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
            return UnreadableError(
                Message("Glucoscope failed on it ({fault}). Please report this.", fault=describe_fault(error))
            )

    result = memory.remember(str(path), ascii(given(answers)), outcome)
    if isinstance(result, GlucoscopeError):
        raise result.with_traceback(None)
    return result


def asked(question: Question) -> str:
    """The same for questions that take the same answer."""
    return f"{question.topic}:{question.layout}"
