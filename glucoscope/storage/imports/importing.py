"""Adding files to the library."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum, auto

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.readers.contents import Subject
from glucoscope.storage.editing.corrections import give_answers, share_zone
from glucoscope.storage.editing.shared_files import keep_only_stored_people
from glucoscope.storage.imports.batches import Arrival
from glucoscope.storage.imports.fingerprints import Fingerprint, are_among, hashes_of, readings_in
from glucoscope.storage.imports.incoming import Group, ReadFile, groups_of
from glucoscope.storage.imports.ownership import NAMED_PERSON, NOBODY
from glucoscope.storage.imports.recognising import stored_subjects
from glucoscope.storage.queries import Change, StoredFile, answered, clean_file_name, clean_name, new_id
from glucoscope.storage.workspace import Workspace


class Outcome(StrEnum):
    """From the most news to the least."""

    ADDED = auto()
    READ_AGAIN = auto()  # it was there, with another answer
    MENDED = auto()  # its stored copy was damaged or missing
    ALREADY_THERE = auto()


@dataclass(frozen=True)
class Added:
    file: StoredFile
    outcome: Outcome
    rezoned: list[StoredFile] = field(default_factory=list)  # the person's earlier files that took this one's zone


@dataclass(frozen=True)
class _Original:
    file: ReadFile
    digest: str
    was_whole: bool


def add_files(
    workspace: Workspace, files: Sequence[ReadFile], to: str = "", owners: Mapping[str, str] = {}
) -> list[Added]:
    """To the person called `to`, made if need be; or else each file, export or named person becomes someone new.

    A file that is there already stays with its person. `owners` has the answers to `owner_questions`, which come first.
    """
    added = []
    with workspace.library.changing() as change:
        # Looked up under the lock, or imports side by side would each make the person.
        groups = groups_of(change, files)
        people = _People(change, groups, to, owners)
        if to:
            _check_target(workspace, change, files, to)
        wanted = [group for group in groups if owners.get(group.key) != NOBODY]
        originals = {file.path: file for group in wanted for file, _ in group.members}
        kept = {path: _keep_original(change, file) for path, file in originals.items()}
        salt = change.salt()
        for group in sorted(wanted, key=lambda group: group.is_food_alone):  # a diary joins someone, so it comes last
            person_id = people.id_for(group)
            for file, subject in group.members:
                added.append(_add_part(workspace, change, person_id, kept[file.path], subject))
                _add_fingerprint(change, salt, added[-1].file, file, subject)
        left_out = {file.digest for group in groups if owners.get(group.key) == NOBODY for file, _ in group.members}
        for digest in left_out & {original.digest for original in kept.values()}:
            keep_only_stored_people(workspace.parsed, change, digest)
            added = [replace(one, file=change.file(one.file.id) or one.file) for one in added]
    _cache_parsed(workspace, kept.values(), added)
    return added


class _People:
    """Finds each group's person, and makes the new ones."""

    def __init__(self, change: Change, groups: Sequence[Group], to: str, owners: Mapping[str, str]) -> None:
        self._change = change
        self._groups = {group.key: group for group in groups}
        self._to = to
        self._owners = owners
        self._ids = {person.id: person.id for person in change.people()}
        if to and (target := change.named(clean_name(to))):
            self._ids[NAMED_PERSON] = target.id

    def id_for(self, group: Group) -> str:
        if group.key not in self._ids:
            self._ids[group.key] = self._find_or_make(group)
        return self._ids[group.key]

    def _find_or_make(self, group: Group) -> str:
        unasked = NAMED_PERSON if self._to else next(iter(group.stored_under), group.beside)
        answer = self._owners.get(group.key, unasked)
        if answer in self._ids:
            return self._ids[answer]
        if answer in self._groups and self._owners.get(answer) != NOBODY:
            return self.id_for(self._groups[answer])
        if group.is_food_alone:
            raise GlucoscopeError(
                Message("{file} holds only food, so it cannot make a new person.", file=group.file_names[0])
            )
        if answer != NAMED_PERSON:
            return self._change.add_person(group.name, group.is_study)
        self._ids[NAMED_PERSON] = self._change.add_person(self._to, group.is_study)
        return self._ids[NAMED_PERSON]


def added_by_person(added: Sequence[Added]) -> dict[str, list[Added]]:
    by_person: dict[str, list[Added]] = {}
    for one in added:
        by_person.setdefault(one.file.person_id, []).append(one)
    return by_person


def arrivals_of(workspace: Workspace, added: Sequence[Added]) -> list[Arrival]:
    """What came of the files, person by person."""
    by_person = added_by_person(added)
    names = {person.id: person.name for person in workspace.library.people()}
    return [_arrival(workspace, person_id, names.get(person_id, ""), files) for person_id, files in by_person.items()]


def _arrival(workspace: Workspace, person_id: str, name: str, added: Sequence[Added]) -> Arrival:
    new_files = [one.file for one in added if one.outcome is Outcome.ADDED]
    earlier_files = [file for file in workspace.library.files(person_id) if file not in new_files]
    outcome = min((one.outcome for one in added), key=list(Outcome).index)
    rezoned = [file.source_name for one in added for file in one.rezoned]
    arrival = Arrival(person_id, outcome, "" if earlier_files else name, rezoned)
    if not new_files or not earlier_files:
        return arrival
    brought = readings_in(stored_subjects(workspace.parsed, new_files))
    known = readings_in(stored_subjects(workspace.parsed, earlier_files))
    return replace(arrival, readings=len(brought), new_readings=int((~are_among(brought, known)).sum()))


def _check_target(workspace: Workspace, change: Change, files: Sequence[ReadFile], name: str) -> None:
    target = change.named(clean_name(name))
    is_demo = target is None and workspace.named(name) is not None
    if is_demo or (target and target.is_study and target.has_files):
        raise GlucoscopeError(Message("Files cannot be added to the demo or to a study."))
    for file in files:
        subjects = file.contents.subjects
        if len(subjects) > 1:
            raise GlucoscopeError(
                Message("{file} holds several people, so it cannot be added to one person.", file=file.contents.name)
            )
        fits_target = target is None or target.is_study == subjects[0].is_study
        if not fits_target or (subjects[0].is_study and len(files) > 1):
            raise GlucoscopeError(
                Message("{file} is a response-time study, so it cannot be added to a person.", file=file.contents.name)
            )


def _keep_original(change: Change, file: ReadFile) -> _Original:
    digest = file.digest
    was_whole = change.originals.is_whole(digest)
    if not was_whole:
        with file.path.open("rb") as stream:
            digest = change.originals.keep(stream)
    return _Original(file, digest, was_whole)


def _add_fingerprint(change: Change, salt: bytes, stored: StoredFile, file: ReadFile, subject: Subject) -> None:
    if stored.answers == file.answers:
        hashes = hashes_of(salt, stored.name, subject, file.identities[subject.key])
        change.save_fingerprint(stored.id, asdict(Fingerprint.of([subject], hashes)))


def _add_part(workspace: Workspace, change: Change, person_id: str, original: _Original, subject: Subject) -> Added:
    answers = original.file.answers
    file = StoredFile(
        new_id(), person_id, clean_file_name(original.file.contents.name), original.digest, subject.key, answers
    )
    parts = change.files_of_subject(original.digest, subject.key)
    earlier = next((part for part in parts if part.person_id == person_id), None)
    if earlier is None:
        outcome = Outcome.ADDED
        change.save_file(file)
    elif earlier.taken_from:
        # The whole file is back, and a later deletion must find everyone who is in it.
        outcome = Outcome.ALREADY_THERE
        file = replace(file, id=earlier.id)
        change.save_file(file)
    elif answered(answers).items() <= answered(earlier.answers).items():
        return Added(earlier, Outcome.ALREADY_THERE if original.was_whole else Outcome.MENDED)
    else:
        file = replace(earlier, answers=replace(earlier.answers, **answered(answers)))
        return Added(file, Outcome.READ_AGAIN, give_answers(workspace.parsed, change, earlier, file.answers))
    return Added(file, outcome, share_zone(workspace.parsed, change, file))


def _cache_parsed(workspace: Workspace, originals: Iterable[_Original], added: Sequence[Added]) -> None:
    new_files = {one.file.original: one.file for one in added if one.outcome is Outcome.ADDED}
    for original in originals:
        file = new_files.get(original.digest)
        if file and (file.name, file.answers) == (original.file.contents.name, original.file.answers):
            workspace.parsed.keep(file, original.file.contents)
