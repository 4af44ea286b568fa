"""A site's collections, and reading a stretch of one, newest first.

A document's place is its time in whole seconds. For a time that is text, that is the clock as written, whatever its
offset, because the site sorts and filters by the text.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from glucoscope.store.folders import DAY_S
from glucoscope.store.sites.address import SiteError
from glucoscope.store.sites.client import Client, Document

# Without bounds a site gives only the last four days.
BEGINNING_S = int(datetime(2000, 1, 1, tzinfo=UTC).timestamp())
END_S = int(datetime(2100, 1, 1, tzinfo=UTC).timestamp())

PAGE_SIZE = 1_000
MOST_PAGES = 10_000

_LARGEST_PAGE_FACTOR = 16
_EPOCH_FIELD = "date"
_SECONDS_TEXT = len("2024-03-18T12:00:00")
_NO_END = "The site keeps sending records that were not asked for, so it was given up."


@dataclass(frozen=True)
class Collection:
    name: str
    time_field: str
    part_s: int  # the length of the stretches in which it is stored

    def place_of(self, document: Document) -> int | None:
        time = document.get(self.time_field)
        try:
            if self.time_field == _EPOCH_FIELD:
                return int(float(str(time)) // 1000)
            written = datetime.fromisoformat(str(time)[:_SECONDS_TEXT])
            return int(written.replace(tzinfo=UTC).timestamp())
        except (ValueError, OverflowError):
            return None

    def bound(self, place_s: int) -> str | int:
        """A bound of the wrong type matches everything or nothing, in silence."""
        if self.time_field == _EPOCH_FIELD:
            return place_s * 1000
        return f"{datetime.fromtimestamp(place_s, UTC):%Y-%m-%dT%H:%M:%S}.000Z"


ENTRIES = Collection("entries", _EPOCH_FIELD, 28 * DAY_S)
TREATMENTS = Collection("treatments", "created_at", 28 * DAY_S)
STATUSES = Collection("devicestatus", "created_at", 7 * DAY_S)
COLLECTIONS = (ENTRIES, TREATMENTS, STATUSES)

Placed = tuple[int, Document]


def pages(client: Client, collection: Collection, start_s: int, end_s: int) -> Iterator[tuple[list[Placed], int]]:
    """The documents from `start_s` to just before `end_s`. With each page, the place from which all have now come.

    A site ignores `skip`, so the upper bound moves down to the oldest second received, and known ids are dropped.
    """
    upper_s = end_s
    size = PAGE_SIZE
    known: set[str] = set()
    for _ in range(MOST_PAGES):
        documents = client.documents(collection.name, _query(collection, start_s, upper_s, size))
        placed = place_all(collection, documents, upper_s)
        fresh = [(place_s, document) for place_s, document in placed if id_of(document) not in known]
        known.update(id_of(document) for document in documents)
        wanted = [(place_s, document) for place_s, document in fresh if start_s <= place_s < end_s]
        if len(documents) < size:
            yield wanted, start_s
            return
        next_upper_s = min(place_s for place_s, _ in placed) + 1
        if next_upper_s < upper_s:
            upper_s = next_upper_s
            size = PAGE_SIZE
        elif size < _LARGEST_PAGE_FACTOR * PAGE_SIZE:
            size *= 2  # more than a page of them share one second
        else:
            break
        yield wanted, max(upper_s, start_s)
        if upper_s <= start_s:
            return
    raise SiteError(_NO_END)


def place_all(collection: Collection, documents: list[Document], upper_s: int) -> list[Placed]:
    """One whose time is unusable or too late stays beside the one before it, so that its reader can account for it."""
    placed = []
    place_s = upper_s - 1
    for document in documents:
        own_place_s = collection.place_of(document)
        if own_place_s is not None and own_place_s <= upper_s:
            place_s = own_place_s
        placed.append((place_s, document))
    return placed


def id_of(document: Document) -> str:
    return str(document.get("_id") or json.dumps(document, sort_keys=True))


def _query(collection: Collection, start_s: int, upper_s: int, size: int) -> dict[str, str | int]:
    field = collection.time_field
    return {
        f"find[{field}][$gte]": collection.bound(start_s - 1),  # text with no fraction can sort before its own second
        f"find[{field}][$lte]": collection.bound(upper_s),
        "count": size,
    }
