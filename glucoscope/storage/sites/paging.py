"""A site's collections, and reading one backwards from a given moment.

A site sorts and filters `created_at` as text. Where that text comes with an offset, the site may hold it as written
(older sites) or in UTC (DE_NORMALIZE_DATES), and does not say which. Paging allows for both.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from glucoscope.core.language.message import Message
from glucoscope.folders import DAY_S
from glucoscope.storage.sites.address import SiteError
from glucoscope.storage.sites.client import Client, Document

# Without bounds a site gives only the last four days.
BEGINNING_S = int(datetime(2000, 1, 1, tzinfo=UTC).timestamp())
END_S = int(datetime(2100, 1, 1, tzinfo=UTC).timestamp())

PAGE_SIZE = 1_000
MOST_PAGES = 10_000

_LARGEST_PAGE_FACTOR = 16
_EPOCH_FIELD = "date"
_NO_END = Message("The site keeps sending records that were not asked for, so Glucoscope stopped.")


class Timed(NamedTuple):
    """A document, its instant, and the earliest and latest second at which the site may sort it."""

    document: Document
    id: str
    time_s: int
    earliest_s: int
    latest_s: int
    has_own_time: bool


class Page(NamedTuple):
    documents: list[Timed]
    reached_s: int  # the second from which all documents have now come


@dataclass(frozen=True)
class Collection:
    name: str
    time_field: str
    part_s: int  # the length of the stretches in which it is stored
    recheck_pages: int  # how much of it one turn of rechecking reads

    def bound(self, time_s: int) -> str | int:
        """A bound of the wrong type matches everything or nothing, in silence."""
        if self.time_field == _EPOCH_FIELD:
            return time_s * 1000
        return f"{datetime.fromtimestamp(time_s, UTC):%Y-%m-%dT%H:%M:%S}.000Z"


ENTRIES = Collection("entries", _EPOCH_FIELD, 28 * DAY_S, recheck_pages=2)
TREATMENTS = Collection("treatments", "created_at", 28 * DAY_S, recheck_pages=3)
STATUSES = Collection("devicestatus", "created_at", 7 * DAY_S, recheck_pages=1)
COLLECTIONS = (ENTRIES, TREATMENTS, STATUSES)


@dataclass(frozen=True)
class Stretch:
    """All the documents that a site sorts from `start_s` to just before `end_s`, and perhaps some just outside."""

    documents: Sequence[Timed]
    start_s: int
    end_s: int

    @property
    def resume_s(self) -> int:
        """Where the next stretch ends.

        The two overlap by the widest offset and then a document, so that whatever is missing lies wholly in one.
        """
        if self.start_s == BEGINNING_S:
            return BEGINNING_S
        offset_s = max((timed.latest_s - timed.earliest_s for timed in self.documents), default=0)
        inside = [timed.latest_s + 1 for timed in self.documents if timed.earliest_s >= self.start_s + offset_s]
        return min([self.end_s, *inside])

    def covers(self, timed: Timed) -> bool:
        """Whether the site would have sent this document, if it still had it."""
        return timed.has_own_time and self.start_s <= timed.earliest_s and timed.latest_s < self.end_s


def stretches(pages: Iterable[Page], start_s: int, end_s: int, part_s: int, most_pages: int = 0) -> Iterator[Stretch]:
    """Of the pages before `end_s`, until `start_s` is passed or `most_pages` are read. About one for each part."""
    held: list[Timed] = []
    for number, (page, reached_s) in enumerate(pages, start=1):
        held += page
        stretch = Stretch(held, reached_s, end_s)
        resume_s = stretch.resume_s
        if resume_s == end_s:
            continue
        is_last = reached_s <= start_s or 0 < most_pages <= number
        if is_last or resume_s // part_s < end_s // part_s:
            yield stretch
            if is_last:
                return
            end_s = resume_s
            held = [timed for timed in held if timed.earliest_s < end_s]


def pages(client: Client, collection: Collection, end_s: int, first_size: int | None = None) -> Iterator[Page]:
    """The documents before `end_s`, newest first.

    A site ignores `skip`, so the upper bound moves down to the oldest second received, and known ids are dropped.
    """
    upper_s = end_s
    size = min(first_size or PAGE_SIZE, PAGE_SIZE)
    known: set[str] = set()
    for _ in range(MOST_PAGES):
        page = with_times(_ask(client, collection, upper_s, size), collection.time_field, upper_s)
        fresh = [timed for timed in page if timed.id not in known]
        known.update(timed.id for timed in page)
        if len(page) < size:
            yield Page(fresh, BEGINNING_S)
            return
        next_upper_s = min(timed.latest_s for timed in page) + 1
        is_stuck = next_upper_s >= upper_s
        largest_size = _LARGEST_PAGE_FACTOR * PAGE_SIZE
        if is_stuck and size >= largest_size:
            break
        if is_stuck or len(fresh) < size / 2:  # many share one second, or lie within an offset of each other
            size = min(2 * size, largest_size)
        size = max(size, PAGE_SIZE)
        upper_s = min(upper_s, next_upper_s)
        yield Page(fresh, upper_s)
    raise SiteError(_NO_END)


def has_reading_before(client: Client, time_s: int) -> bool:
    return bool(_ask(client, ENTRIES, time_s, size=1))


def with_times(documents: Sequence[Document], time_field: str, upper_s: int) -> list[Timed]:
    """One whose time is unusable or too late stays beside the one before it, so that its reader can account for it."""
    timed = []
    times = (upper_s - 1,) * 3
    for document in documents:
        own_times = _times(document.get(time_field), time_field, upper_s)
        times = own_times or times
        timed.append(Timed(document, id_of(document), *times, has_own_time=own_times is not None))
    return timed


def id_of(document: Document) -> str:
    return str(document.get("_id") or json.dumps(document, sort_keys=True))


def _times(value: object, time_field: str, upper_s: int) -> tuple[int, int, int] | None:
    try:
        if time_field == _EPOCH_FIELD:
            time_s = written_s = int(float(str(value)) // 1000)
        else:
            moment = datetime.fromisoformat(str(value))
            written_s = int(moment.replace(tzinfo=UTC).timestamp())
            time_s = int(moment.timestamp()) if moment.tzinfo else written_s
    except (ValueError, OverflowError):
        return None
    earliest_s, latest_s = sorted((time_s, written_s))
    return (time_s, earliest_s, latest_s) if earliest_s <= upper_s else None


def _ask(client: Client, collection: Collection, upper_s: int, size: int) -> list[Document]:
    field = collection.time_field
    query = {
        f"find[{field}][$gte]": collection.bound(BEGINNING_S),
        f"find[{field}][$lte]": collection.bound(upper_s),
        "count": size,
    }
    return client.documents(collection.name, query)
