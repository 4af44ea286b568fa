"""Files that were dropped together. Each ends added, refused or still waiting, and the batch on disk says which.

Windows neither replaces nor removes a file that is open. So a batch's files are opened only under one lock, which lies
outside their folder, and a file that is still arriving is kept beside that folder.
"""

import json
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import IO, TYPE_CHECKING

from filelock import FileLock, Timeout

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.core.language.stored import from_json, to_json
from glucoscope.folders import DAY_S, HOUR_S, erase, idle_s, in_subfolders, our_folders, private, replacing
from glucoscope.jobs import memory
from glucoscope.readers.limits import MB
from glucoscope.storage.clinic.acting import current_actor
from glucoscope.storage.queries import clean_file_name, clean_name

if TYPE_CHECKING:
    from glucoscope.storage.workspace import Workspace

LARGEST_UPLOAD_BYTES = 800 * MB
MOST_FILES = 500
WAITS_FOR_S = DAY_S
TOLD_FOR_S = 30 * DAY_S
INBOX_PREFIX = "home-"  # of the ids of batches that patients sent

_ID = r"[0-9a-f]{8,32}"
_RECORD = "batch.json"
_WAITING_FILE = "[0-9][0-9][0-9][0-9]"
_SIGN_OF_FIRST_RELEASE = "[0-9][0-9][0-9][0-9].name"
_ARRIVING = "arriving-"
_BLOCK_BYTES = 4 * MB
_STALLED_AFTER_S = HOUR_S
_TIDYING_WAITS_S = 1
_MAY_BE_MESSAGES = ("name", "refusal")  # of an Upload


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


@dataclass(frozen=True)
class Arrival:
    """What some files brought to one person."""

    person_id: str
    outcome: str
    first_name: str  # the name that they were given, if they had no file before
    rezoned: list[str]
    # Counted only beside earlier files.
    readings: int = 0
    new_readings: int = 0


@dataclass
class Batch:
    id: str
    dropped_at: float
    uploads: list[Upload] = field(default_factory=list)
    is_complete: bool = False  # the browser has sent all that it will
    # Whom the files are for, as it was when they were dropped: someone in the library, or the name of someone new.
    person_id: str = ""
    new_name: str = ""
    is_watched: bool = False  # they come from that person's watched folder, and nobody has said that they are theirs
    answers_for_all: dict[str, str] = field(default_factory=dict)
    layouts: list[tuple[str, str, str]] = field(default_factory=list)  # remembered once the files are added
    # The user's word on whose they are, as in `Decisions`.
    owners: dict[str, str] = field(default_factory=dict)
    overruled: list[str] = field(default_factory=list)
    arrivals: list[Arrival] = field(default_factory=list)
    account: str = ""  # in a clinic: who dropped the files, or accepted them from the inbox

    @property
    def is_from_home(self) -> bool:
        return self.id.startswith(INBOX_PREFIX)

    @property
    def is_own(self) -> bool:
        """Whether it is for whoever is acting to see. One that nobody dropped is everybody's."""
        return self.account in ("", acting_account())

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
    """Those that were dropped on the page, or a clinic's inbox: what patients sent, which never expires."""

    workspace: "Workspace"
    is_inbox: bool = False

    @classmethod
    def holding(cls, workspace: "Workspace", batch_id: str) -> "Batches":
        return cls(workspace, is_inbox=batch_id.startswith(INBOX_PREFIX))

    @classmethod
    def both(cls, workspace: "Workspace") -> list["Batches"]:
        return [cls(workspace), cls(workspace, is_inbox=True)]

    def all(self) -> list[Batch]:
        """The newest first."""
        with self.locked():
            batches = [_load(folder / _RECORD) for folder in our_folders(self.root, self._ids, _RECORD)]
        return sorted(batches, key=lambda batch: -batch.dropped_at)

    def own(self) -> list[Batch]:
        return [batch for batch in self.all() if batch.is_own]

    def count_waiting(self) -> int:
        """Quick, and without the lock: only files that wait are on disk."""
        return len({path.parent for path in in_subfolders(self.root, _WAITING_FILE)})

    def get(self, batch_id: str) -> Batch:
        with self.locked():
            try:
                return _load(self.folder(batch_id) / _RECORD)
            except FileNotFoundError:
                raise GlucoscopeError(Message("These files are no longer waiting.")) from None

    @contextmanager
    def locked(self, timeout_s: float = -1) -> Iterator[None]:
        """Hold it while any file of a batch is open. A thread may take it again."""
        if not self.root.exists():
            yield
            return
        with FileLock(self.root.with_suffix(".lock"), is_singleton=True).acquire(timeout_s):
            yield

    def path(self, batch: Batch, upload: Upload) -> Path:
        return self.folder(batch.id) / f"{upload.number:04}"

    def folder(self, batch_id: str) -> Path:
        if not re.fullmatch(self._ids, batch_id):
            raise GlucoscopeError(Message("There is no such upload."))
        return self.root / batch_id

    def announce(self, batch_id: str, files: Sequence[tuple[str, int]], to: str) -> list[int]:
        """Note the names and sizes of the files to come. Gives the places of those that are worth sending."""
        if len(files) > MOST_FILES:
            raise GlucoscopeError(Message("Add at most {most} files at a time, or zip them.", most=MOST_FILES))
        self.workspace.space.claim(0)
        target = self.workspace.library.named(to)
        self.clear_good_news()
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
                    batch.refuse([upload], refusal.message)
        return [upload.number for upload in batch.in_state(State.EXPECTED)]

    def receive(self, batch_id: str, name: str, stream: IO[bytes], size: int | None) -> None:
        """`size` is None for a body that comes in chunks."""
        self.workspace.space.claim(size or 0)
        with self.editing(batch_id, create=True) as batch:
            upload = _expected(batch, clean_file_name(name))
        arriving = self.root / f"{_ARRIVING}{secrets.token_hex(8)}"
        try:
            self._write(arriving, stream, size)
            self._arrived(batch_id, upload.number, arriving)
        except GlucoscopeError as error:
            with self.editing(batch_id) as batch:
                batch.refuse(
                    [one for one in batch.in_state(State.EXPECTED) if one.number == upload.number], error.message
                )
            raise
        finally:
            erase(arriving)

    @contextmanager
    def editing(self, batch_id: str, create: bool = False) -> Iterator[Batch]:
        """One request at a time. Afterwards only the files that still wait are on disk."""
        folder = self.folder(batch_id)
        if create:
            private(self.root)
        with self.locked():
            is_new = create and not (private(folder) / _RECORD).exists()
            batch = Batch(batch_id, time.time(), account=acting_account()) if is_new else self.get(batch_id)
            yield batch
            with replacing(folder / _RECORD) as record:
                record.write(_stored(batch))
            self._erase_finished_files(batch)

    def discard(self, batch_id: str) -> None:
        """The record goes last, so that a batch whose files could not be erased is found again."""
        folder = self.folder(batch_id)
        with self.locked():
            if not (folder / _RECORD).exists():
                return
            with self.editing(batch_id) as batch:
                batch.give_up(Message("You discarded it."))
            erase(folder)

    def clear_news(self) -> None:
        """Before a deletion, since what was said about earlier files may name whoever goes."""
        with self.locked():
            for batch in self.all():
                if batch.is_over:
                    self.discard(batch.id)

    def clear_good_news(self) -> None:
        for batch in self.own():
            if batch.is_over and not batch.in_state(State.REFUSED):
                self.discard(batch.id)

    def hand_over(self, source_id: str, target_id: str) -> None:
        """After a merge. Files that wait for the one then wait for the other."""
        with self.locked():
            self.clear_news()
            for seen in self.all():
                with self.editing(seen.id) as batch:
                    batch.person_id = target_id if batch.person_id == source_id else batch.person_id
                    batch.owners = {key: target_id if one == source_id else one for key, one in batch.owners.items()}

    def expire(self) -> None:
        """Also erases what a kill or a failure left. It gives way to an import that is under way."""
        with suppress(Timeout), self.locked(_TIDYING_WAITS_S):
            for seen in self.all():
                self._expire(seen)
            for folder in our_folders(self.root, _ID, _SIGN_OF_FIRST_RELEASE):
                erase(folder)
            for path in self.root.glob(f"{_ARRIVING}*"):
                with suppress(FileNotFoundError):  # it has just arrived
                    if idle_s(path) > _STALLED_AFTER_S:
                        erase(path)

    @property
    def root(self) -> Path:
        return self.workspace.folder / ("clinic/inbox" if self.is_inbox else "uploads")

    @property
    def _ids(self) -> str:
        return INBOX_PREFIX + _ID if self.is_inbox else _ID

    def _expire(self, seen: Batch) -> None:
        idle = idle_s(self.folder(seen.id) / _RECORD)
        is_unseen = seen.is_from_home and not seen.account
        if seen.is_over and idle > TOLD_FOR_S and not is_unseen:
            self.discard(seen.id)
        elif not seen.is_over and idle > WAITS_FOR_S and not seen.is_from_home:
            with self.editing(seen.id) as batch:
                batch.give_up(Message("It waited for a day, and our copy was then erased. Add it again."))
        else:
            self._erase_finished_files(seen)

    def _erase_finished_files(self, batch: Batch) -> None:
        folder = self.folder(batch.id)
        wanted = {folder / _RECORD, *(self.path(batch, upload) for upload in batch.in_state(State.WAITING))}
        for path in set(folder.iterdir()) - wanted:
            memory.forget(str(path))
            erase(path)

    def _write(self, path: Path, stream: IO[bytes], size: int | None) -> None:
        with replacing(path) as target:
            while block := stream.read(_BLOCK_BYTES):
                _check_size(target.tell() + len(block))
                self.workspace.space.claim(len(block))
                target.write(block)
                target.flush()
            if size is not None and target.tell() != size:
                raise GlucoscopeError(Message("The upload was cut short. Try again."))

    def _arrived(self, batch_id: str, number: int, arriving: Path) -> None:
        with self.editing(batch_id) as batch:
            upload = batch.uploads[number]
            if upload.state == State.EXPECTED:
                arriving.replace(self.path(batch, upload))
                upload.state = State.WAITING


def acting_account() -> str:
    actor = current_actor()
    return actor.name if actor else ""


def _expected(batch: Batch, name: str) -> Upload:
    for upload in batch.in_state(State.EXPECTED):
        if upload.name == name:
            return upload
    if batch.is_complete or len(batch.uploads) >= MOST_FILES:
        raise GlucoscopeError(Message("This upload takes no more files. Add the file again."))
    batch.uploads.append(Upload(len(batch.uploads), name))
    return batch.uploads[-1]


def _check_size(size: int) -> None:
    if size > LARGEST_UPLOAD_BYTES:
        megabytes = LARGEST_UPLOAD_BYTES // MB
        raise GlucoscopeError(
            Message(
                "The page takes files of up to {megabytes} MB. Use `glucoscope import` for this one.",
                megabytes=megabytes,
            )
        )


def _stored(batch: Batch) -> bytes:
    stored = asdict(batch)
    for upload in stored["uploads"]:
        upload.update({name: to_json(upload[name]) for name in _MAY_BE_MESSAGES})
    return json.dumps(stored).encode()


def _load(path: Path) -> Batch:
    stored = json.loads(path.read_bytes())
    for upload in stored["uploads"]:
        upload.update({name: from_json(upload[name]) for name in _MAY_BE_MESSAGES})
    stored["uploads"] = [Upload(**upload) for upload in stored["uploads"]]
    stored["arrivals"] = [Arrival(**arrival) for arrival in stored["arrivals"]]
    return Batch(**stored)
