"""The original files, and the index that says whose they are."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from glucoscope.store.change import Change
from glucoscope.store.folders import private, replacing
from glucoscope.store.index import LostIndexError, StorageError, is_blank, transaction
from glucoscope.store.originals import Originals
from glucoscope.store.queries import Queries, StoredPerson
from glucoscope.store.space import UNLIMITED, Space

log = logging.getLogger("glucoscope")


@dataclass(frozen=True)
class Library(Queries):
    """Reading an empty library creates nothing on disk."""

    folder: Path
    space: Space = UNLIMITED

    @property
    def originals(self) -> Originals:
        return Originals(self.folder / "originals")

    @property
    def index_path(self) -> Path:
        return self.folder / "index.sqlite"

    @property
    def spare_path(self) -> Path:
        """A copy of the index as the last change left it."""
        return self.folder / "index.spare"

    def token_path(self, person_id: str) -> Path:
        """Beside the library and not in it, so that a backup holds no secret."""
        return self.folder.parent / "secrets" / f"site-{person_id}"

    def select(self, query: str, *values: object) -> list[sqlite3.Row]:
        try:
            return self._select(query, values)
        except LostIndexError:
            with self._locked():
                self._mend_index()
            return self._select(query, values)

    def people(self) -> list[StoredPerson]:
        people = super().people()
        if people or not self.originals.any_settled():
            return people
        with self._locked():  # an index that is whole, but knows none of the originals, must not pass either
            self._mend_index()
        return super().people()

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """One change at a time, whole or not at all.

        An original is safely on disk before the index names it, and is removed only after the index has let go of it.
        So a kill at any point leaves at worst a stray copy, marked as in doubt, which the next change clears away.
        """
        self.space.admit()
        with self._locked():
            self._mend_index()
            try:
                with transaction(self.index_path) as index:
                    yield Change(index, self.originals, self.space)
            finally:
                self._finish_change()

    def recover(self) -> None:
        """Finish what a killed change left undone."""
        if is_blank(self.index_path):
            return
        is_spare_behind = is_blank(self.spare_path) or self.spare_path.stat().st_mtime < self.index_path.stat().st_mtime
        if is_spare_behind or self.originals.in_doubt():
            with self.changing():
                pass

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(private(self.folder) / "lock"):
                yield
        except OSError as error:
            raise StorageError(f"The library cannot be written: {error.strerror}. Nothing stored was lost.") from None

    def _select(self, query: str, values: tuple[object, ...]) -> list[sqlite3.Row]:
        if self._is_new():
            return []
        with transaction(self.index_path) as index:
            return index.execute(query, values).fetchall()

    def _is_new(self) -> bool:
        """Raises where an empty index would pass for an empty library."""
        if not is_blank(self.index_path):
            return False
        if self.spare_path.exists() or self.originals.any_settled():
            raise LostIndexError("The library's index is missing or empty.")
        return True

    def _mend_index(self) -> None:
        with suppress(LostIndexError):
            if self._is_new() or self._is_sound(self.index_path):
                return
        if not self._is_sound(self.spare_path):
            raise StorageError(
                f"The library's index is missing, empty or damaged, but its files are safe. Put back {self.folder} "
                "from a backup; or else rename that folder, and add the files in its folder “originals” again."
            )
        self.index_path.with_suffix(".sqlite-journal").unlink(missing_ok=True)  # it belongs to the lost one
        _copy(self.spare_path, self.index_path)
        log.warning("The library's index was missing, empty or damaged. Its spare copy has taken its place.")

    def _is_sound(self, path: Path) -> bool:
        if is_blank(path):
            return False
        try:
            with transaction(path) as index:
                is_whole = index.execute("PRAGMA quick_check").fetchone()[0] == "ok"
                names_files = index.execute("SELECT 1 FROM files").fetchone() is not None
        except LostIndexError:
            return False
        return is_whole and (names_files or not self.originals.any_settled())

    def _finish_change(self) -> None:
        with transaction(self.index_path) as index:
            self.originals.remove_strays(Change(index, self.originals, self.space).digests())
        for partial in self.folder.glob("index.*.partial"):
            partial.unlink()
        try:
            _copy(self.index_path, self.spare_path)
        except OSError:  # the change itself is safe, and an older spare would still name whoever was deleted
            self.spare_path.unlink(missing_ok=True)


def _copy(source: Path, target: Path) -> None:
    with source.open("rb") as stream, replacing(target) as copy:
        shutil.copyfileobj(stream, copy)
