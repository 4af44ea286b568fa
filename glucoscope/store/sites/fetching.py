"""Bringing a connected person up to date. The first time, and after a break, that includes their history."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from glucoscope.model.errors import GlucoscopeError
from glucoscope.store.change import Change
from glucoscope.store.folders import DAY_S, private
from glucoscope.store.library import Library
from glucoscope.store.sites.address import Address, SiteError
from glucoscope.store.sites.client import Client, Document, TokenRefusedError, client_for
from glucoscope.store.sites.connection import Connection, connection_of, token_of
from glucoscope.store.sites.paging import BEGINNING_S, COLLECTIONS, END_S, Collection, Placed, id_of, pages
from glucoscope.store.sites.parts import PROFILES, Parts

# A site marks neither edits nor deletions, so this much before its newest document is fetched again and replaced.
REPLACED_S = 2 * DAY_S

_PROFILE_COUNTS = (10, 100, 1_000, 10_000)


class CancelledError(SiteError):
    def __init__(self) -> None:
        super().__init__("Stopped. What has arrived is kept, and the next refresh goes on from there.")


class BusyError(SiteError):
    def __init__(self) -> None:
        super().__init__("This site is being fetched already.")


@dataclass
class Fetching:
    """Shared with whoever waits: they read how far it has come, and may cancel."""

    collection: str = ""
    documents: int = 0
    reached_s: int = 0
    has_changed: bool = False
    is_cancelled: bool = False
    on_page: Callable[["Fetching"], object] = field(default=lambda fetching: None)

    def check_cancelled(self) -> None:
        if self.is_cancelled:
            raise CancelledError


def refresh(library: Library, person_id: str, fetching: Fetching | None = None) -> Fetching:
    fetching = fetching or Fetching()
    with _alone(library, person_id):
        connection = connection_of(library, person_id)
        if connection is None:
            raise SiteError("This person has no connected site.")
        progress = connection.progress
        if progress.is_refused:
            raise TokenRefusedError(progress.problem)
        run = _Run(library, connection, fetching)
        token = token_of(library, person_id)
        try:
            with client_for(Address(connection.url), token, fetching.check_cancelled) as client:
                run.fetch_all(client)
        except GlucoscopeError as error:
            with suppress(CancelledError):
                run.note_ending(error)
            raise
        run.note_ending(None)
    return fetching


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


class _Run:
    def __init__(self, library: Library, connection: Connection, fetching: Fetching) -> None:
        self.library = library
        self.connection = connection
        self.progress = connection.progress
        self.fetching = fetching
        self.parts = Parts(library, connection)

    def fetch_all(self, client: Client) -> None:
        self._fetch_profiles(client)
        for collection in COLLECTIONS:
            stretches = self._stretches_to_fetch(collection)
            while stretches:
                self._fetch_stretch(client, collection, stretches)

    def note_ending(self, error: GlucoscopeError | None) -> None:
        with self._changing(keeps_progress=False) as (change, stored):
            stored.progress.tried_at = time.time()
            stored.progress.problem = str(error or "")
            stored.progress.is_refused = isinstance(error, TokenRefusedError)
            stored.progress.is_paused = isinstance(error, CancelledError)
            if error is None:
                stored.progress.succeeded_at = stored.progress.tried_at
            stored.save(change)

    def _stretches_to_fetch(self, collection: Collection) -> list[list[int]]:
        """The recent one first."""
        newest_s = self.progress.newest_s.get(collection.name)
        recent = [BEGINNING_S if newest_s is None else newest_s - REPLACED_S, END_S]
        return [recent, *self.progress.unfetched.get(collection.name, [])]

    def _fetch_stretch(self, client: Client, collection: Collection, stretches: list[list[int]]) -> None:
        """Each part is stored once it is whole, with what remains to fetch, so a break loses at most one part."""
        start_s, end_s = stretches.pop(0)
        held: list[Placed] = []
        for page, reached_s in pages(client, collection, start_s, end_s):
            held += page
            self._report(collection, page)
            is_last = reached_s <= start_s
            whole_from_s = start_s if is_last else math.ceil(reached_s / collection.part_s) * collection.part_s
            whole = [(place_s, document) for place_s, document in held if place_s >= whole_from_s]
            if not whole and not is_last:
                continue
            remaining = stretches if is_last else [[start_s, whole_from_s], *stretches]
            self._store(collection, range(whole_from_s, end_s), whole, remaining, is_history=start_s == BEGINNING_S)
            held = [(place_s, document) for place_s, document in held if place_s < whole_from_s]
            end_s = whole_from_s

    def _store(
        self,
        collection: Collection,
        stretch_s: range,
        fetched: list[Placed],
        remaining: list[list[int]],
        is_history: bool,
    ) -> None:
        name = collection.name
        past = [place_s for place_s, _ in fetched if place_s <= time.time()]
        if past:
            # It never goes back, or a site that prunes its old documents would eat into ours two days at a time.
            self.progress.newest_s[name] = max(*past, self.progress.newest_s.get(name, BEGINNING_S))
        self.progress.unfetched[name] = list(remaining)
        with self._changing() as (change, _):
            self.fetching.has_changed |= self.parts.replace_stretch(change, collection, stretch_s, fetched, is_history)

    def _fetch_profiles(self, client: Client) -> None:
        """They come newest first and cannot be filtered, so more are asked for until a known one is reached."""
        stored = self.parts.documents(self.parts.digests(self.library).get(PROFILES))
        known_ids = [id_of(profile) for profile in stored]
        older: list[Document] = []
        for count in _PROFILE_COUNTS:
            profiles = client.documents(PROFILES, {"count": count})
            if len(profiles) < count:
                break
            if id_of(profiles[-1]) in known_ids:
                older = stored[known_ids.index(id_of(profiles[-1])) + 1 :]
                break
        if profiles and [*profiles, *older] != stored:
            with self._changing() as (change, _):
                self.parts.write(change, PROFILES, "profiles", [*profiles, *older])
            self.fetching.has_changed = True

    def _report(self, collection: Collection, page: list[Placed]) -> None:
        if page:
            self.fetching.collection = collection.name
            self.fetching.documents += len(page)
            self.fetching.reached_s = page[-1][0]
            self.fetching.on_page(self.fetching)

    @contextmanager
    def _changing(self, keeps_progress: bool = True) -> Iterator[tuple[Change, Connection]]:
        with self.library.changing() as change:
            stored = connection_of(change, self.connection.person_id)
            if stored is None or stored.url != self.connection.url:  # disconnected or deleted meanwhile
                raise CancelledError
            yield change, stored
            if keeps_progress:
                self.connection.save(change)
