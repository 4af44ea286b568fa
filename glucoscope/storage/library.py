"""The original files, and the index that says whose they are."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import cachetools
from filelock import FileLock

from glucoscope.core.language.message import Message
from glucoscope.folders import private, replacing
from glucoscope.storage.clinic.access_log import AccessLog
from glucoscope.storage.clinic.changes import logging_changes
from glucoscope.storage.index import VERSION, Image, LostIndexError, StorageError, is_blank, sealed, select, transaction
from glucoscope.storage.migrations.tables import unmark_version_1_files
from glucoscope.storage.originals import Originals
from glucoscope.storage.queries import Change, Queries, StoredPerson
from glucoscope.storage.space import UNLIMITED, Space

log = logging.getLogger("glucoscope")

_REVISIONS_HELD = 128
_PARTIAL_COPIES = "index.*.partial"
_FIRST_VERSION_WITH_TODAYS_FILES = 3
_FIRST_VERSION_WITH_PATIENTS = 4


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

    @property
    def access_log(self) -> AccessLog:
        return AccessLog(self.folder.parent)

    @property
    def revision(self) -> str:
        """Changes whenever anything that a page shows is stored, by any process."""
        return "".join(self._digests())

    @property
    def records_revision(self) -> str:
        """The same, but not with case notes and reviews, which a clinic writes all day and only People shows."""
        return self._digests()[0]

    def token_path(self, person_id: str) -> Path:
        """Beside the library and not in it, so that a backup holds no secret."""
        return self.folder.parent / "secrets" / f"site-{person_id}"

    def select(self, query: str, *values: object) -> list[sqlite3.Row]:
        try:
            return self._select(query, values)
        except LostIndexError:
            with self._locked():
                self._repair_index()
            return self._select(query, values)

    def people(self) -> list[StoredPerson]:
        people = super().people()
        if people or not self.originals.any_beyond_doubt():
            return people
        with self._locked():  # an index that is whole, but knows none of the originals, must not pass either
            self._repair_index()
        return super().people()

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """One change at a time, whole or not at all.

        An original is safely on disk before the index names it, and is removed only after the index has let go of it.
        So a kill at any point leaves at worst a stray copy, marked as in doubt, which the next change clears away.
        """
        self.space.admit()
        with self._locked():
            self._repair_index()
            try:
                with transaction(self.index_path) as index:
                    change = Change(index, self.originals, self.space)
                    with logging_changes(self.access_log, change):
                        yield change
                    if change.deleted_ids:  # or a kill just after the commit would leave them in the spare
                        self._write_spare(sealed(index))
            finally:
                self._finish_change()

    def recover(self) -> None:
        """Finish what a killed change left undone, and put a damaged spare right."""
        if not self.index_path.exists() and not self.spare_path.exists():
            return
        index = Image.at(self.index_path)
        has_strays = bool(self.originals.in_doubt()) or any(self.folder.glob(_PARTIAL_COPIES))
        if has_strays or not index.is_whole or index != self._spare():
            with self._locked():
                self._repair_index()
                self._finish_change()

    def _digests(self) -> tuple[str, str]:
        checksums = self.select("PRAGMA application_id") if self.index_path.exists() else []
        if not checksums:
            return "", ""
        return _digests_at(self.folder, checksums[0][0], self.index_path.stat().st_mtime_ns)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with FileLock(private(self.folder) / "lock"):
                yield
        except OSError as error:
            raise StorageError(
                Message("The library cannot be written: {cause}. Nothing stored was lost.", cause=error.strerror)
            ) from None

    def _select(self, query: str, values: tuple[object, ...]) -> list[sqlite3.Row]:
        if self._is_new():
            return []
        return select(self.index_path, query, values)

    def _is_new(self) -> bool:
        """Raises where an empty index would pass for an empty library."""
        if not is_blank(self.index_path):
            return False
        if self.spare_path.exists() or self.originals.any_beyond_doubt():
            raise LostIndexError(Message("The library's index is missing or empty."))
        return True

    def _spare(self) -> Image:
        return Image(self.spare_path.read_bytes() if self.spare_path.exists() else b"")

    def _repair_index(self) -> None:
        """Afterwards the index is whole and of this version."""
        if not self.spare_path.exists() and is_blank(self.index_path) and not self.originals.any_beyond_doubt():
            self._migrate(from_version=0)
            return
        index = Image.at(self.index_path)
        if not (index.version == VERSION and self._is_valid(index)):
            index = self._valid_image(index, self._spare())
        if index.version < VERSION:
            self._migrate(index.version)

    def _migrate(self, from_version: int) -> None:
        """Its tables and its files together, whole or not at all."""
        with transaction(self.index_path) as index:
            change = Change(index, self.originals, self.space)
            if from_version < _FIRST_VERSION_WITH_TODAYS_FILES and change.digests():
                from glucoscope.storage.migrations.files import upgrade_files

                upgrade_files(self, change, unmark_version_1_files(index))
            if 0 < from_version < _FIRST_VERSION_WITH_PATIENTS:
                from glucoscope.storage.migrations.rosters import move_details_out_of_rosters
                from glucoscope.storage.migrations.site_problems import make_site_problems_translatable

                move_details_out_of_rosters(change)
                make_site_problems_translatable(change)
        self._finish_change()

    def _valid_image(self, index: Image, spare: Image) -> Image:
        """The index if it is valid; or else the spare, which then takes its place."""
        is_same_commit = index.commits == spare.commits
        is_spare_valid = spare.version <= VERSION and self._is_valid(spare)
        if index.version > VERSION and not (is_same_commit and is_spare_valid):
            raise StorageError(Message("This library was written by a newer Glucoscope. Upgrade to open it."))
        if self._is_valid(index):
            # An index from before the checksum has only its spare to be checked against.
            if is_same_commit and is_spare_valid and not index.holds_the_same(spare):
                raise StorageError(
                    Message(
                        "The library's index (its list of people and files) and its spare copy differ, so one of them "
                        "is damaged. In {folder}, move either index.sqlite or index.spare somewhere else. Then check "
                        "that your exclusions are right.",
                        folder=self.folder,
                    )
                )
            return index
        if not is_spare_valid:
            raise StorageError(
                Message(
                    "The library's index (its list of people and files) is missing, empty or damaged, but its "
                    "files are safe. Put back {folder} from a backup. If you have no backup, rename that folder. "
                    "Then add the files in its folder “originals” again.",
                    folder=self.folder,
                )
            )
        self.index_path.with_suffix(".sqlite-journal").unlink(missing_ok=True)  # it belongs to the lost one
        with replacing(self.index_path) as copy:
            copy.write(spare.data)
        log.warning("The library's index was missing, empty or damaged. Its spare copy has taken its place.")
        return spare

    def _is_valid(self, image: Image) -> bool:
        return image.is_whole and (image.names_files or not self.originals.any_beyond_doubt())

    def _finish_change(self) -> None:
        image = Image.at(self.index_path)
        if not image.is_whole:  # it must neither replace the spare nor decide which originals go
            raise StorageError(
                Message("The library's index was damaged while it was written, so this change is not kept.")
            )
        for partial in self.folder.glob(_PARTIAL_COPIES):
            partial.unlink()
        self._write_spare(image)
        with closing(image.open()) as index:
            self.originals.remove_strays(Change(index, self.originals, self.space).has_original)

    def _write_spare(self, image: Image) -> None:
        try:
            with replacing(self.spare_path) as copy:
                copy.write(image.data)
        except OSError:  # the change itself is safe, and an older spare would still name whoever was deleted
            self.spare_path.unlink(missing_ok=True)


@cachetools.cached(cachetools.LRUCache(_REVISIONS_HELD), condition=threading.Condition())
def _digests_at(folder: Path, _checksum: int, _modified_ns: int) -> tuple[str, str]:
    """Every open page asks after a change: one works them out, and the others wait for it."""
    library = Library(folder)
    return library.digest_of_records(), library.digest_of_history()
