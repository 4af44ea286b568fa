"""Everyone that one owner, or one visitor, can see: opened files, the library and the demo."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.core.patient import Patient
from glucoscope.core.person import Person
from glucoscope.core.record import Record
from glucoscope.core.trials import ResponseTrials
from glucoscope.folders import home, logging_failed_erasure
from glucoscope.jobs import memory
from glucoscope.jobs.caching import ResultCache
from glucoscope.jobs.disk import Disk
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents
from glucoscope.readers.files import read_file
from glucoscope.readers.limits import MB
from glucoscope.readers.paths import assemble
from glucoscope.simulator.clinic import PATIENTS
from glucoscope.simulator.demo import DEMO
from glucoscope.storage.clinic.reading import note_opened
from glucoscope.storage.contradicting import rejected_streams, without_rejected_entries
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.library import Library
from glucoscope.storage.opened import Opened, foreign_decisions, open_people
from glucoscope.storage.parsed import ParsedFiles, Part, sources_of
from glucoscope.storage.patients.rows import stored_patient
from glucoscope.storage.patients.waiting import WaitingRosters
from glucoscope.storage.queries import is_same_name
from glucoscope.storage.settings import STREAM, TARGET, target_in
from glucoscope.storage.space import UNLIMITED, Space
from glucoscope.storage.tidying import erase_leftovers

Answer = TypeVar("Answer")

log = logging.getLogger("glucoscope")

# Where an entry comes from.
OPENED = "opened"
LIBRARY = "library"
SIMULATED = "demo"
CLINIC = "clinic"

_DEMO = {f"demo-{demo.key}": demo for demo in DEMO}
_MANY_FILES = 4  # from so many, the merged record is kept on disk too
_LARGEST_DEMO_CACHE_BYTES = 200 * MB


@dataclass(frozen=True)
class Entry:
    """A person or a study, without their data."""

    id: str
    name: str
    origin: str
    is_study: bool
    has_files: bool = True
    stored_label: str = field(default="", compare=False)

    @property
    def label(self) -> str:
        """For a picker: with any record number, and the name in their details."""
        return self.stored_label or self.name


_SIMULATED_ENTRIES = {
    **{demo_id: Entry(demo_id, demo.name, SIMULATED, demo.is_study) for demo_id, demo in _DEMO.items()},
    **{patient_id: Entry(patient_id, patient.name, CLINIC, False) for patient_id, patient in PATIENTS.items()},
}


@dataclass(frozen=True)
class Workspace:
    folder: Path
    demo_cache: Path  # the only thing that workspaces share
    opened: Sequence[Opened] = ()
    space: Space = UNLIMITED

    @property
    def is_hosted(self) -> bool:
        """A visitor's, for which no address is fetched and no folder is read."""
        return self.space is not UNLIMITED

    @cached_property
    def library(self) -> Library:
        return Library(self.folder / "library", self.space)

    @cached_property
    def caches(self) -> Path:
        return self.parsed.caches

    @property
    def parsed(self) -> ParsedFiles:
        return ParsedFiles(self.library)

    @property
    def waiting_rosters(self) -> WaitingRosters:
        return WaitingRosters(self.caches, self.space)

    @property
    def shared_cache(self) -> Path:
        """For answers that rest on several people. Any deletion erases it."""
        return self.caches / "people"

    def remember(self, key: str, make: Callable[[], Answer], revision: str | None = None) -> Answer:
        """In memory, until the library's `records_revision` changes. Callers share it, so they must not change it.

        Where `make` uses what was read earlier, `revision` is the one from before that.
        """
        revision = self.library.records_revision if revision is None else revision
        held = memory.recall(str(self.shared_cache), key)
        if held and held[0] == revision:
            return held[1]
        answer = make()
        if revision and self.library.records_revision == revision:
            memory.hold(str(self.shared_cache), key, (revision, answer))
        return answer

    def entries(self) -> list[Entry]:
        """Those who have data."""
        return [entry for entry in self.all_entries() if entry.has_files]

    def offered(self, is_study: bool = False) -> list[Entry]:
        """For a picker: the simulated ones only until there are real ones."""
        entries = [entry for entry in self.entries() if entry.is_study == is_study]
        return [entry for entry in entries if entry.origin not in (SIMULATED, CLINIC)] or entries

    def all_entries(self) -> list[Entry]:
        return list(self._entries_by_id().values())

    def entry(self, entry_id: str | None, is_study: bool = False) -> Entry:
        """The first of its kind if no id is given. An id only ever selects among this workspace's own entries."""
        for entry in [self._entries_by_id().get(entry_id)] if entry_id else self.entries():
            if entry and entry.is_study == is_study:
                return entry
        if is_study:
            raise GlucoscopeError(Message("This study is not here. It may have been deleted. Choose another."))
        raise GlucoscopeError(Message("This person is not here. They may have been deleted. Choose another."))

    def any_entry(self, entry_id: str) -> Entry:
        return self._entries_by_id().get(entry_id) or self.entry(entry_id)

    def named(self, name: str) -> Entry | None:
        """From the library or the demo."""
        if person := self.library.named(name):
            return self.any_entry(person.id)
        for entry in self.all_entries():
            if entry.origin in (SIMULATED, CLINIC) and is_same_name(entry.name, name):
                return entry
        return None

    def person(self, entry: Entry, with_exclusions: bool = True, stream: str = "") -> Person:
        """`stream` counts first for now, in place of any that was chosen for good."""
        original = self.data(entry)
        assert isinstance(original, Record)
        foreign = self._foreign_decisions(entry, original)
        settings = {name: value for name, value in self.library.settings(entry.id).items() if name not in foreign}
        stored = self.library.exclusions(entry.id) if with_exclusions else []
        exclusions = tuple(exclusion for exclusion in stored if exclusion.id not in foreign)
        notes = tuple(note for note in self.library.notes(entry.id) if note.id not in foreign)
        cache = self.cache(entry.id)
        has_decisions = exclusions or notes or TARGET in settings or STREAM in settings
        if entry.origin in (SIMULATED, CLINIC) and has_decisions:  # these must not reach the shared cache
            cache = ResultCache.on(Disk(self.caches / entry.id, has_room=self.space.has_room))
        stream = stream or settings.get(STREAM, "")
        if rejected_streams(original.preferring(stream)):
            original = self._with_own_entries(entry, original.preferring(stream))
        patient = self.patient(entry)
        return Person(entry.id, entry.name, original, exclusions, target_in(settings), cache, stream, notes, patient)

    def patient(self, entry: Entry) -> Patient:
        """Their details, also if they have no files."""
        patient = Patient() if self.has_foreign_details(entry) else stored_patient(self.library, entry.id)
        return patient.or_named(entry.name)

    def has_foreign_details(self, entry: Entry) -> bool:
        """Whether they were stored about another file under the same path."""
        data = self._opened[entry.id].data if entry.origin == OPENED else None
        return isinstance(data, Record) and entry.id in self._foreign_decisions(entry, data)

    def choose_stream(self, entry: Entry, stream: str) -> None:
        """Empty leaves the choice to the rule."""
        with self.library.changing() as change:
            change.set(entry.id, STREAM, stream)

    def data(self, entry: Entry) -> Record | ResponseTrials:
        if entry.origin == OPENED:
            return self._opened[entry.id].data
        if entry.origin == CLINIC:
            return self.cache(entry.id).keep("record", PATIENTS[entry.id].record)
        if entry.origin == LIBRARY:
            note_opened(entry.id)

        def assemble_files() -> Record | ResponseTrials:
            subjects = [subject for _, subject in self.files(entry)]
            if not subjects:
                raise GlucoscopeError(Message("{name} has no files. Add one on the Data page.", name=entry.name))
            return assemble(entry.name, subjects)

        stored = self.library.files(entry.id)
        made_from = ascii((entry.name, stored))
        cache = self.cache(entry.id)
        # A site's parts change every few minutes, too often to write the whole record again.
        if len(stored) < _MANY_FILES or any(file.site for file in stored):
            return cache.remember(made_from, assemble_files)
        return cache.keep_latest("merged", made_from, assemble_files)

    def files(self, entry: Entry) -> list[Part]:
        if entry.origin == OPENED:
            return self._opened[entry.id].files
        if entry.origin == LIBRARY:
            note_opened(entry.id)
            return [self.parsed.read_source(source) for source in sources_of(self.library.files(entry.id))]
        if entry.origin == CLINIC:
            return []
        path = Path(str(files("glucoscope.data") / _DEMO[entry.id].file))
        contents = self.cache(entry.id).remember("file", lambda: read_file(path, Answers()))
        return [(contents, contents.subjects[0])]

    def cache(self, entry_id: str) -> ResultCache:
        if entry_id in self._opened:
            return self._opened[entry_id].cache
        if entry_id in _DEMO or entry_id in PATIENTS:
            return ResultCache.on(Disk(self.demo_cache / entry_id, largest_bytes=_LARGEST_DEMO_CACHE_BYTES))
        return self.library_cache(entry_id, [file.id for file in self.library.files(entry_id)])

    def library_cache(self, person_id: str, file_ids: Sequence[str]) -> ResultCache:
        """It takes no more answers once one of these files has been deleted."""
        is_wanted = partial(self.library.still_has, person_id, file_ids)
        return ResultCache.on(Disk(self.caches / person_id, is_wanted, self.space.has_room))

    def tidy(self) -> None:
        """Finish an interrupted change, and erase what has expired. A chore that fails is tried again next time."""
        chores: list[Callable[[], object]] = [
            partial(erase_leftovers, self.folder),
            *(batches.expire for batches in Batches.both(self)),
            self.waiting_rosters.expire,
            self.library.recover,
        ]
        for chore in chores:
            try:
                with logging_failed_erasure():
                    chore()
            except (OSError, GlucoscopeError) as error:  # its message may name someone
                log.warning("The library could not be tidied (%s). It will be tried again.", type(error).__name__)

    def _entries_by_id(self) -> dict[str, Entry]:
        return self._opened_entries | self.remember("entries", self._stored_entries) | _SIMULATED_ENTRIES

    def _stored_entries(self) -> dict[str, Entry]:
        people = self.library.people()
        return {one.id: Entry(one.id, one.name, LIBRARY, one.is_study, one.has_files, one.label) for one in people}

    @cached_property
    def _opened_entries(self) -> dict[str, Entry]:
        return {
            one.id: Entry(one.id, one.data.name, OPENED, isinstance(one.data, ResponseTrials)) for one in self.opened
        }

    def _with_own_entries(self, entry: Entry, record: Record) -> Record:
        return self.cache(entry.id).remember(
            ascii(("own entries", record.name, record.digest, record.preferred_stream)),
            lambda: without_rejected_entries(record, [subject for _, subject in self.files(entry)]),
        )

    def _foreign_decisions(self, entry: Entry, original: Record) -> set[str]:
        if entry.origin != OPENED:
            return set()
        return foreign_decisions(self.library, entry.id, original, self.cache(entry.id))

    @cached_property
    def _opened(self) -> dict[str, Opened]:
        return {one.id: one for one in self.opened}


def owners_workspace(folder: Path, opened: Sequence[Opened] = ()) -> Workspace:
    return Workspace(folder, folder / "cache", opened)


def open_in_place(read: Iterable[tuple[Path, FileContents]] = ()) -> Workspace:
    """The owner's workspace for a command or for Python, with these files open beside the library and the demo."""
    workspace = owners_workspace(home(), open_people(read))
    workspace.tidy()
    return workspace
