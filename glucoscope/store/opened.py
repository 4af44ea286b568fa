"""People read in place. Their files are never copied, and their answers do not outlive the program."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from glucoscope.model.caching import Cache
from glucoscope.model.record import Record
from glucoscope.model.trials import Trials
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.paths import assemble, group_subjects, identity
from glucoscope.store.cache import Disk, ResultCache
from glucoscope.store.folders import DAY_S, erase, home

RESUMABLE_FOR_S = DAY_S

_INTERRUPTIONS = (KeyboardInterrupt, SystemExit, BrokenExecutor)


class OpenedCache(ResultCache):
    """In memory, but for the length of a cohort run."""

    def __init__(self, person_id: str) -> None:
        super().__init__(f"{person_id}:{secrets.token_hex(8)}")
        self.person_id = person_id


@dataclass(frozen=True)
class Opened:
    id: str  # the same for the same path, so that bookmarks and exclusions are found again
    data: Record | Trials
    files: list[tuple[FileContents, Subject]]
    paths: list[Path]  # of the files, in the same order
    cache: OpenedCache


def open_people(read: Iterable[tuple[Path, FileContents]]) -> list[Opened]:
    contents_at = {path.resolve(): contents for path, contents in read}
    subjects = [(path, subject) for path, contents in contents_at.items() for subject in contents.subjects]
    people = []
    for group in group_subjects(subjects):
        first_path, first = group[0]
        person_id = f"o{_short_hash(identity(first_path, first.key, first.belongs_to))}"
        data = assemble(first.name, [subject for _, subject in group])
        files = [(contents_at[path], subject) for path, subject in group]
        people.append(Opened(person_id, data, files, [path for path, _ in group], OpenedCache(person_id)))
    return people


@contextmanager
def resumable(caches: Iterable[Cache], label: str) -> Iterator[None]:
    """While several opened people are worked on, their answers are on disk too.

    They are erased at the end, unless the run is interrupted: a run with the same label then finds them for a day.
    """
    opened = {cache.owner: cache for cache in caches if isinstance(cache, OpenedCache)}
    cohort = list(opened.values()) if len(opened) > 1 else []
    folders = [home() / "runs" / f"r{_short_hash((label, cache.person_id))}" for cache in cohort]
    for cache, folder in zip(cohort, folders, strict=True):
        cache.disk = Disk(folder, kept_for_s=RESUMABLE_FOR_S)
    try:
        yield
    except BaseException as error:
        if isinstance(error, _INTERRUPTIONS) or isinstance(error.__context__, BrokenExecutor):
            folders.clear()
        raise
    finally:
        for cache in cohort:
            cache.disk = None
        for folder in folders:
            erase(folder)


def _short_hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
