"""Files that were dropped together. Each ends added, refused or still waiting, and the batch on disk says which."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import IO

from filelock import FileLock

from glucoscope.model.errors import GlucoscopeError
from glucoscope.readers.limits import MB
from glucoscope.store import memory
from glucoscope.store.cache import erase_cache
from glucoscope.store.change import clean_file_name, clean_name
from glucoscope.store.folders import DAY_S, idle_s, private, replacing
from glucoscope.store.importing import Arrival
from glucoscope.store.tidying import our_folders
from glucoscope.store.workspace import Workspace

LARGEST_UPLOAD_BYTES = 800 * MB
MOST_FILES = 500
WAITS_FOR_S = DAY_S
TOLD_FOR_S = 30 * DAY_S

_ID = r"[0-9a-f]{8,32}"
_RECORD = "batch.json"
_BLOCK_BYTES = 4 * MB


class State(StrEnum):
    EXPECTED = auto()
    WAITING = auto()
    ADDED = auto()
    REFUSED = auto()


@dataclass
class Upload:
    number: int
    name: str
    state: str = State.EXPECTED
    refusal: str = ""
    answers: dict[str, str] = field(default_factory=dict)


@dataclass
class Batch:
    id: str
    dropped_at: float
    uploads: list[Upload] = field(default_factory=list)
    is_complete: bool = False  # the browser has sent all that it will
    # Whom the files are for, as it was when they were dropped: someone in the library, or the name of someone new.
    person_id: str = ""
    new_name: str = ""
    answers_for_all: dict[str, str] = field(default_factory=dict)
    layouts: list[tuple[str, str, str]] = field(default_factory=list)  # remembered once the files are added
    owners: dict[str, str] = field(default_factory=dict)  # the user's word on matches; empty for a new person
    arrivals: list[Arrival] = field(default_factory=list)

    def in_state(self, *states: State) -> list[Upload]:
        return [upload for upload in self.uploads if upload.state in states]

    @property
    def is_over(self) -> bool:
        return not self.in_state(State.EXPECTED, State.WAITING)

    def refuse(self, uploads: Sequence[Upload], why: str) -> None:
        for upload in uploads:
            upload.state = State.REFUSED
            upload.refusal = why

    def give_up(self, why: str) -> None:
        self.refuse(self.in_state(State.EXPECTED, State.WAITING), why)


@dataclass(frozen=True)
class Batches:
    workspace: Workspace

    def all(self) -> list[Batch]:
        """The newest first."""
        batches = []
        for folder in our_folders(self._root, _ID, _RECORD):
            with suppress(FileNotFoundError):  # another request has just discarded it
                batches.append(_load(folder / _RECORD))
        return sorted(batches, key=lambda batch: -batch.dropped_at)

    def get(self, batch_id: str) -> Batch:
        try:
            return _load(self.folder(batch_id) / _RECORD)
        except FileNotFoundError:
            raise GlucoscopeError("These files are no longer waiting.") from None

    def path(self, batch: Batch, upload: Upload) -> Path:
        return self.folder(batch.id) / f"{upload.number:04}"

    def folder(self, batch_id: str) -> Path:
        if not re.fullmatch(_ID, batch_id):
            raise GlucoscopeError("There is no such upload.")
        return self._root / batch_id

    def announce(self, batch_id: str, files: Sequence[tuple[str, int]], to: str) -> list[int]:
        """Note the names and sizes of the files to come. Gives the places of those that are worth sending."""
        if len(files) > MOST_FILES:
            raise GlucoscopeError(f"Add at most {MOST_FILES} files at a time, or zip them.")
        self.workspace.space.claim(0)
        target = self.workspace.library.named(to)
        self._clear_good_news()
        with self.editing(batch_id, create=True) as batch:
            if target:
                batch.person_id = target.id
            elif to.strip():
                batch.new_name = clean_name(to)
            batch.uploads = [Upload(number, clean_file_name(name)) for number, (name, _) in enumerate(files)]
            bytes_to_come = 0
            for upload, (_, size) in zip(batch.uploads, files, strict=True):
                try:
                    _check_size(size)
                    self.workspace.space.claim(bytes_to_come + size)
                    bytes_to_come += size
                except GlucoscopeError as refusal:
                    batch.refuse([upload], str(refusal))
        return [upload.number for upload in batch.in_state(State.EXPECTED)]

    def receive(self, batch_id: str, name: str, stream: IO[bytes], size: int | None) -> None:
        """`size` is None for a body that comes in chunks."""
        self.workspace.space.claim(size or 0)
        with self.editing(batch_id, create=True) as batch:
            upload = _expected(batch, clean_file_name(name))
        try:
            self._write(self.path(batch, upload), stream, size)
        except GlucoscopeError as error:
            self._arrived(batch_id, upload.number, str(error))
            raise
        self._arrived(batch_id, upload.number)

    @contextmanager
    def editing(self, batch_id: str, create: bool = False) -> Iterator[Batch]:
        """One request at a time. Afterwards only the files that still wait are on disk."""
        folder = self.folder(batch_id)
        if not create:
            self.get(batch_id)  # so that no folder is made for one that is gone
        with FileLock(private(folder) / "lock"):
            batch = _load(folder / _RECORD) if (folder / _RECORD).exists() else Batch(batch_id, time.time())
            yield batch
            with replacing(folder / _RECORD) as record:
                record.write(json.dumps(asdict(batch)).encode())
            for upload in batch.in_state(State.ADDED, State.REFUSED):
                self.path(batch, upload).unlink(missing_ok=True)
            if batch.is_over:
                memory.forget(str(folder))

    def discard(self, batch_id: str) -> None:
        erase_cache(self.folder(batch_id))

    def forget_person(self, person_id: str) -> None:
        """After a deletion. What was said about earlier files may name them; files that wait go on waiting."""
        for seen in self.all():
            if seen.is_over:
                self.discard(seen.id)
            elif seen.person_id == person_id:
                with self.editing(seen.id) as batch:
                    batch.give_up("The person whom it was for has been deleted.")

    def expire(self) -> None:
        for seen in self.all():
            idle = idle_s(self.folder(seen.id) / _RECORD)
            if seen.is_over and idle > TOLD_FOR_S:
                self.discard(seen.id)
            elif not seen.is_over and idle > WAITS_FOR_S:
                with self.editing(seen.id) as batch:
                    batch.give_up("It waited for a day, and our copy was then erased. Drop it again.")
        for folder in our_folders(self._root, _ID, "[0-9][0-9][0-9][0-9].name"):  # as the first release left them
            erase_cache(folder)

    @property
    def _root(self) -> Path:
        return self.workspace.folder / "uploads"

    def _clear_good_news(self) -> None:
        for batch in self.all():
            if batch.is_over and not batch.in_state(State.REFUSED):
                self.discard(batch.id)

    def _write(self, path: Path, stream: IO[bytes], size: int | None) -> None:
        with replacing(path) as target:
            while block := stream.read(_BLOCK_BYTES):
                _check_size(target.tell() + len(block))
                self.workspace.space.claim(len(block))
                target.write(block)
                target.flush()
            if size is not None and target.tell() != size:
                raise GlucoscopeError("The upload was cut short. Try again.")

    def _arrived(self, batch_id: str, number: int, refusal: str = "") -> None:
        with self.editing(batch_id) as batch:
            upload = batch.uploads[number]
            if refusal:
                batch.refuse([upload], refusal)
            elif upload.state == State.EXPECTED:
                upload.state = State.WAITING


def _expected(batch: Batch, name: str) -> Upload:
    for upload in batch.in_state(State.EXPECTED):
        if upload.name == name:
            return upload
    if batch.is_complete or len(batch.uploads) >= MOST_FILES:
        raise GlucoscopeError("This upload takes no more files. Drop it again.")
    batch.uploads.append(Upload(len(batch.uploads), name))
    return batch.uploads[-1]


def _check_size(size: int) -> None:
    if size > LARGEST_UPLOAD_BYTES:
        megabytes = LARGEST_UPLOAD_BYTES // MB
        raise GlucoscopeError(f"The page takes files of up to {megabytes} MB. Use `glucoscope import` for this one.")


def _load(path: Path) -> Batch:
    stored = json.loads(path.read_bytes())
    stored["uploads"] = [Upload(**upload) for upload in stored["uploads"]]
    stored["arrivals"] = [Arrival(**arrival) for arrival in stored["arrivals"]]
    return Batch(**stored)
