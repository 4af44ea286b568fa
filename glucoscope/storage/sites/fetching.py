"""Bringing a connected person up to date.

A site marks neither edits nor deletions. So each refresh reads the last days again, and older stretches in turn.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from glucoscope.core.errors import GlucoscopeError, describe_fault
from glucoscope.core.language.message import Message
from glucoscope.folders import DAY_S, private
from glucoscope.storage.library import Library
from glucoscope.storage.queries import Change
from glucoscope.storage.sites.address import Address, SiteError
from glucoscope.storage.sites.client import Client, TokenRefusedError, client_for
from glucoscope.storage.sites.connection import Connection, Cursors, Progress, connection_of, token_of
from glucoscope.storage.sites.losses import lost_wholesale
from glucoscope.storage.sites.paging import (
    BEGINNING_S,
    COLLECTIONS,
    END_S,
    TREATMENTS,
    Collection,
    Page,
    Stretch,
    has_reading_before,
    pages,
    stretches,
)
from glucoscope.storage.sites.parts import Parts, missing_from
from glucoscope.storage.sites.profiles import PROFILES, updated_profiles

REPLACED_S = 2 * DAY_S  # every refresh reads this much before the newest document again

# Late changes are likeliest in the last month, which is also looked at most, so it has a round of its own.
LAST_MONTH_S = 30 * DAY_S
TURN_EVERY_S = 3600
MOST_TURNS = 5  # in one refresh, after a time away
PROFILES_EVERY_S = DAY_S
FEW_PROFILES = 100  # fewer than this are all rechecked at every turn

_ROOM_FOR_NEW = 30  # documents, in the first page of a refresh
STOPPED = Message("Stopped. What has arrived is kept, and the next refresh goes on from there.")
_NOT_CONNECTED = Message("This person has no connected site.")


class CancelledError(SiteError):
    def __init__(self) -> None:
        super().__init__(STOPPED)


class BusyError(SiteError):
    def __init__(self) -> None:
        super().__init__(Message("This site is being fetched already."))


@dataclass
class Fetching:
    """Shared with whoever waits: they read how far it has come, and may cancel."""

    collection: str = ""
    documents: int = 0
    reached_s: int = 0
    has_changed: bool = False
    is_rechecking: bool = False  # all that is new has arrived
    is_cancelled: bool = False
    on_page: Callable[["Fetching"], object] = field(default=lambda fetching: None)

    def check_cancelled(self) -> None:
        if self.is_cancelled:
            raise CancelledError


def refresh(library: Library, person_id: str, fetching: Fetching | None = None, is_routine: bool = False) -> Fetching:
    """A routine refresh, which nobody asked for, rechecks older stretches only when their turn is due."""
    fetching = fetching or Fetching()
    with _alone(library, person_id):
        connection = connection_of(library, person_id)
        if connection is None:
            raise SiteError(_NOT_CONNECTED)
        progress = connection.progress
        if progress.is_refused:
            raise TokenRefusedError(progress.problem)
        token = token_of(library, person_id)
        try:
            with client_for(Address(connection.url), token, fetching.check_cancelled) as client:
                _Run(library, connection, client, fetching).fetch_all(is_routine)
        except Exception as error:
            with suppress(CancelledError):
                _note_ending(library, connection, error)
            raise
        _note_ending(library, connection, None)
    return fetching


def ask_for_whole_fetch(library: Library, person_id: str) -> None:
    """The next refresh reads the whole history again."""
    connection = connection_of(library, person_id)
    if connection is None:
        raise SiteError(_NOT_CONNECTED)
    with _changing(library, connection) as (_, progress):
        progress.is_whole_fetch_due = True


@contextmanager
def _alone(library: Library, person_id: str) -> Iterator[None]:
    path = library.token_path(person_id).with_suffix(".lock")
    private(path.parent)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise BusyError from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _changing(library: Library, connection: Connection) -> Iterator[tuple[Change, Progress]]:
    """Gives the progress as it is stored now, and saves it with the change."""
    with library.changing() as change:
        stored = connection_of(change, connection.person_id)
        if stored is None or stored.url != connection.url:  # disconnected or deleted meanwhile
            raise CancelledError
        yield change, stored.progress
        stored.save(change)


def _note_ending(library: Library, connection: Connection, error: Exception | None) -> None:
    with _changing(library, connection) as (_, progress):
        progress.tried_at = time.time()
        progress.is_refused = isinstance(error, TokenRefusedError)
        progress.is_paused = isinstance(error, CancelledError)
        if error is None:
            progress.problem = ""
            progress.succeeded_at = progress.tried_at
        elif isinstance(error, GlucoscopeError):
            progress.problem = error.message
        else:
            progress.problem = Message(
                "Glucoscope failed unexpectedly ({fault}). Please report this.", fault=describe_fault(error)
            )


class _Run:
    """One refresh. Each stretch is stored together with the cursors, so a break loses at most one stretch."""

    def __init__(self, library: Library, connection: Connection, client: Client, fetching: Fetching) -> None:
        self.library = library
        self.connection = connection
        self.client = client
        self.fetching = fetching
        self.cursors = connection.progress.cursors
        self.parts = Parts(library, connection)

    def fetch_all(self, is_routine: bool) -> None:
        now_s = time.time()
        if self.connection.progress.is_whole_fetch_due:
            self._start_over(now_s)
            turns = 0
        else:
            due = int(abs(now_s - self.cursors.rechecked_at) // TURN_EVERY_S)
            turns = min(due if is_routine else max(due, 1), MOST_TURNS)
        self._fetch_profiles(now_s, is_turn=turns > 0)
        recent_from_s = {collection: self._fetch_recent(collection) for collection in COLLECTIONS}
        if turns:
            self.fetching.is_rechecking = True
            self.cursors.rechecked_at = now_s
            for collection in COLLECTIONS:
                self._recheck(collection, recent_from_s[collection], turns * collection.recheck_pages)

    def _start_over(self, now_s: float) -> None:
        self.cursors = Cursors(rechecked_at=now_s)
        with self._changing() as (_, progress):
            progress.is_whole_fetch_due = False

    def _fetch_profiles(self, now_s: float, is_turn: bool) -> None:
        stored = self.parts.documents(self.parts.digests(self.library).get(PROFILES))
        is_due = abs(now_s - self.cursors.profiles_rechecked_at) >= PROFILES_EVERY_S
        rechecks_all = is_due or (is_turn and len(stored) < FEW_PROFILES)
        profiles = updated_profiles(self.client, stored, rechecks_all)
        if rechecks_all:
            self.cursors.profiles_rechecked_at = now_s
        if profiles != stored:
            with self._changing() as (change, _):
                self.parts.write(change, PROFILES, "profiles", profiles)
            self.fetching.has_changed = True

    def _fetch_recent(self, collection: Collection) -> int:
        """And then what a break left unfetched. Gives how far back the recent stretch went."""
        name = collection.name
        start_s = self._before_newest(collection, REPLACED_S)
        first_size = self.cursors.recent_count[name] + _ROOM_FOR_NEW if name in self.cursors.recent_count else None
        waiting = self.cursors.unfetched.get(name, [])
        resume_s = self._fetch_range(collection, start_s, END_S, waiting, first_size)
        while waiting:
            (start_s, end_s), *waiting = waiting
            self._fetch_range(collection, start_s, end_s, waiting)
        return resume_s

    def _fetch_range(
        self, collection: Collection, start_s: int, end_s: int, waiting: list[list[int]], first_size: int | None = None
    ) -> int:
        for stretch in stretches(self._pages(collection, end_s, first_size), start_s, end_s, collection.part_s):
            end_s = stretch.resume_s
            rest = [[start_s, end_s]] if stretch.start_s > start_s else []
            self.cursors.unfetched[collection.name] = [*rest, *waiting]
            self._note_newest(collection, stretch)
            self._store(collection, stretch)
        return end_s

    def _note_newest(self, collection: Collection, stretch: Stretch) -> None:
        name = collection.name
        now_s = time.time()
        past = [timed.time_s for timed in stretch.documents if timed.time_s <= now_s]
        newest_s = max([*past, self.cursors.newest_s.get(name, BEGINNING_S)])
        self.cursors.newest_s[name] = newest_s
        if stretch.end_s == END_S:
            recent = [timed for timed in stretch.documents if timed.latest_s >= newest_s - REPLACED_S]
            self.cursors.recent_count[name] = len(recent)

    def _recheck(self, collection: Collection, recent_from_s: int, most_pages: int) -> None:
        """One turn in the last month, and one before it. A round that has ended starts again."""
        month_start_s = self._before_newest(collection, LAST_MONTH_S)
        reached_s = recent_from_s
        for cursor, start_s in ((self.cursors.last_month_s, month_start_s), (self.cursors.older_s, BEGINNING_S)):
            place_s = cursor.get(collection.name, start_s)
            end_s = min(place_s, reached_s) if place_s > start_s else reached_s
            if end_s > start_s:
                reached_s = self._recheck_from(collection, start_s, end_s, most_pages, cursor)
            reached_s = min(reached_s, start_s)

    def _before_newest(self, collection: Collection, length_s: int) -> int:
        return max(self.cursors.newest_s.get(collection.name, BEGINNING_S) - length_s, BEGINNING_S)

    def _recheck_from(
        self, collection: Collection, start_s: int, end_s: int, most_pages: int, cursor: dict[str, int]
    ) -> int:
        for stretch in stretches(self._pages(collection, end_s), start_s, end_s, collection.part_s, most_pages):
            cursor[collection.name] = stretch.resume_s
            self._store(collection, stretch)
        return cursor[collection.name]

    def _store(self, collection: Collection, stretch: Stretch) -> None:
        loaded = self.parts.load_around(self.library, collection, stretch)
        missing = missing_from(stretch, loaded)

        def is_history_intact(time_s: int) -> bool:
            return collection is TREATMENTS and has_reading_before(self.client, time_s)

        lost = lost_wholesale(missing, stretch.documents, is_history_intact)
        deleted_ids = {timed.id for timed in missing} - {timed.id for timed in lost}
        self.cursors.lost_until_s = max([self.cursors.lost_until_s, *(timed.time_s for timed in lost)])
        with self._changing() as (change, _):
            self.fetching.has_changed |= self.parts.update(change, collection, loaded, stretch.documents, deleted_ids)

    def _pages(self, collection: Collection, end_s: int, first_size: int | None = None) -> Iterator[Page]:
        for page in pages(self.client, collection, end_s, first_size):
            if page.documents:
                self.fetching.collection = collection.name
                self.fetching.documents += len(page.documents)
                self.fetching.reached_s = page.documents[-1].time_s
                self.fetching.on_page(self.fetching)
            yield page

    @contextmanager
    def _changing(self) -> Iterator[tuple[Change, Progress]]:
        with _changing(self.library, self.connection) as (change, progress):
            progress.cursors = self.cursors
            yield change, progress
