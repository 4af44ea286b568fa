"""Everyone that one owner, or one visitor, can see: opened files, the library and the demo."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from glucoscope.model.errors import GlucoscopeError, UnreadableError
from glucoscope.model.person import Person
from glucoscope.model.record import Record
from glucoscope.model.trials import Trials
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import FileContents, Subject, read_file
from glucoscope.readers.paths import assemble
from glucoscope.simulator.demo import DEMO
from glucoscope.store import scratch
from glucoscope.store.cache import ResultCache
from glucoscope.store.library import Library, StoredFile
from glucoscope.store.opened import Opened
from glucoscope.store.settings import target_of

OPENED, LIBRARY, SIMULATED = "Opened files", "Library", "Simulated demo"

_DEMO = {f"demo-{demo.key}": demo for demo in DEMO}


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    origin: str
    is_study: bool


@dataclass(frozen=True)
class Workspace:
    folder: Path
    demo_cache: Path  # the only thing that workspaces share
    opened: Sequence[Opened] = ()
    quota_bytes: int | None = None

    @property
    def library(self) -> Library:
        return Library(self.folder / "library")

    def entries(self) -> list[Entry]:
        return [
            *(Entry(each.id, each.data.name, OPENED, isinstance(each.data, Trials)) for each in self.opened),
            *(Entry(row["id"], row["name"], LIBRARY, bool(row["is_study"])) for row in self.library.people()),
            *(Entry(key, demo.name, SIMULATED, demo.is_study) for key, demo in _DEMO.items()),
        ]

    def entry(self, entry_id: str | None, is_study: bool = False) -> Entry:
        """The first of its kind if no id is given. An id only ever selects among this workspace's own entries."""
        for entry in self.entries():
            if entry.is_study == is_study and entry_id in (entry.id, None, ""):
                return entry
        raise GlucoscopeError(
            f"This {'study' if is_study else 'person'} is not here. They may have been deleted; choose another."
        )

    def any_entry(self, entry_id: str) -> Entry:
        return self.entry(entry_id, any(entry.is_study for entry in self.entries() if entry.id == entry_id))

    def state(self, entry: Entry) -> str:
        """Changes whenever the person's data or exclusions do, and is quick to find without reading their files."""
        opened = self._opened(entry).data if entry.origin == OPENED else None
        ids = [file.id for file in self.library.files(entry.id)] + [
            each.id for each in self.library.exclusions(entry.id)
        ]
        return f"{opened.digest if isinstance(opened, Record) else ''}:{ids}"

    def named(self, name: str) -> Entry | None:
        candidates = (entry for entry in self.entries() if entry.origin != OPENED)
        return next((entry for entry in candidates if entry.name.casefold() == " ".join(name.split()).casefold()), None)

    def person(self, entry: Entry, with_exclusions: bool = True) -> Person:
        original = self.data(entry)
        assert isinstance(original, Record)
        exclusions = tuple(self.library.exclusions(entry.id)) if with_exclusions else ()
        cache = self.cache(entry.id) if exclusions else self._shared_cache(entry)
        return Person(entry.id, entry.name, original, exclusions, target_of(self.library, entry.id), cache)

    def data(self, entry: Entry) -> Record | Trials:
        if entry.origin == OPENED:
            return self._opened(entry).data
        key = f"data:{entry.name}:{[(file.id, file.name) for file in self.library.files(entry.id)]}"
        return self._shared_cache(entry).remember(
            key, lambda: assemble(entry.name, [each for _, each in self.files(entry)])
        )

    def files(self, entry: Entry) -> list[tuple[FileContents, Subject]]:
        if entry.origin == OPENED:
            return self._opened(entry).files
        if entry.origin == LIBRARY:
            return [self.read_stored(file) for file in self.library.files(entry.id)]
        path = Path(str(files("glucoscope.data") / _DEMO[entry.id].file))
        contents = self._shared_cache(entry).remember("file", lambda: read_file(path, Answers()))
        return [(contents, contents.subjects[0])]

    def read_stored(self, file: StoredFile, known: FileContents | None = None) -> tuple[FileContents, Subject]:
        """Originals are read again by each new version, so the library never depends on how an old one parsed them."""

        def own_part() -> FileContents:
            whole = known or read_file(self.library.original(file.original), file.answers, file.name)
            own = [subject for subject in whole.subjects if subject.key == file.subject]
            if not own:
                raise UnreadableError(f"{file.name} no longer holds this person. Add the file again.")
            return FileContents(file.name, whole.formats, own, whole.left_out)

        cache, key = self.cache(file.person_id), f"file:{file.id}:{file.name}"
        if (contents := cache.get(key)) is None:
            cache.put(key, contents := own_part())
        return contents, contents.subjects[0]

    def cache(self, entry_id: str) -> ResultCache:
        return ResultCache(self.folder / "cache" / entry_id)

    def delete(self, entry: Entry, file_id: str | None = None) -> None:
        """The person, or one of their files. A person whose last file goes, goes too."""
        # Before as well as after, so that a kill in between leaves no cached trace of someone who is gone.
        self._forget(entry.id)
        with self.library.changing() as change:
            stored = self.library.files(entry.id)
            going = [file for file in stored if file_id in (file.id, None)]
            if going == stored:
                change.delete_person(entry.id)
            elif going:
                change.delete_file(going[0])
        self._forget(entry.id)

    def _forget(self, entry_id: str) -> None:
        scratch.stop_jobs(self.cache(entry_id).folder)
        self.cache(entry_id).erase()
        ResultCache(self.folder / "uploads").erase()  # a file that still waits for an answer may be theirs

    def _shared_cache(self, entry: Entry) -> ResultCache:
        return ResultCache(self.demo_cache / entry.id) if entry.origin == SIMULATED else self.cache(entry.id)

    def _opened(self, entry: Entry) -> Opened:
        return next(each for each in self.opened if each.id == entry.id)


def owners_workspace(home: Path, opened: Sequence[Opened] = ()) -> Workspace:
    return Workspace(home, home / "cache", opened)
