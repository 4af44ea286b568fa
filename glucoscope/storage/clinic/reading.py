"""Whom one request has read from the library. The workspace says so as it loads them, whichever page asked."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from glucoscope.storage.clinic.access_log import Action, Event


@dataclass
class PeopleRead:
    opened: set[str] = field(default_factory=set)  # one by one
    listed: set[str] = field(default_factory=set)  # as a cohort
    chosen: set[str] | None = None  # of those listed, where a download is known to hold no others

    def as_views(self) -> list[Event]:
        """A list has one row, however many are on it."""
        views = [Event(Action.VIEW, person_id) for person_id in sorted(self.opened)]
        return [Event(Action.LIST), *views] if self.listed else views

    def as_exports(self, detail: str) -> list[Event]:
        listed = self.listed if self.chosen is None else self.listed & self.chosen
        return [Event(Action.EXPORT, person_id, detail) for person_id in sorted(self.opened | listed)]


_read: ContextVar[PeopleRead | None] = ContextVar("people_read", default=None)


@contextmanager
def collecting_reads() -> Iterator[PeopleRead]:
    """What is read inside is unknown to any collection around it."""
    read = PeopleRead()
    token = _read.set(read)
    try:
        yield read
    finally:
        _read.reset(token)


def note_opened(person_id: str) -> None:
    if read := _read.get():
        read.opened.add(person_id)


def note_listed(person_ids: Iterable[str]) -> None:
    if read := _read.get():
        read.listed.update(person_ids)


def note_chosen(person_ids: Iterable[str]) -> None:
    """For a download of part of a list. Without this, everyone on the list is logged as exported."""
    if read := _read.get():
        read.chosen = {*(read.chosen or ()), *person_ids}
