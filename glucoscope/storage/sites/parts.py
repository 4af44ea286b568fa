"""A site's documents are stored as files, a stretch of time in each, so that a refresh rewrites only what changed."""

import gzip
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain

from glucoscope.core.language.message import Message
from glucoscope.folders import DAY_S
from glucoscope.storage.library import Library
from glucoscope.storage.queries import Change, Queries
from glucoscope.storage.sites.address import SiteError
from glucoscope.storage.sites.client import Document
from glucoscope.storage.sites.connection import Connection
from glucoscope.storage.sites.losses import FEWEST_LOST
from glucoscope.storage.sites.paging import END_S, TREATMENTS, Collection, Stretch, Timed, with_times

# A stored document can be in a part beside that of its instant, by as much as its offset.
_MARGIN_S = DAY_S

Loaded = dict[int, list[Timed]]  # the documents of some parts, by their number


@dataclass(frozen=True)
class Parts:
    """A part is named by its collection and, but for the profiles, a colon and the number of its stretch."""

    library: Library
    connection: Connection

    def digests(self, index: Queries) -> dict[str, str]:
        """Of the stored parts, by name."""
        return index.site_parts(self.connection.person_id, self.connection.key)

    def documents(self, digest: str | None) -> list[Document]:
        if digest is None:
            return []
        if not self.library.originals.is_whole(digest):
            raise SiteError(Message("What was stored from this site is damaged. Connect the site again to repair it."))
        return json.loads(gzip.decompress(self.library.originals.path(digest).read_bytes()))

    def load_around(self, index: Queries, collection: Collection, stretch: Stretch) -> Loaded:
        """The parts that may hold the stretch's documents, or ones that are missing from it."""
        digests = self._digests_by_number(collection, index)
        first = (stretch.start_s - _MARGIN_S) // collection.part_s
        last = (stretch.end_s + _MARGIN_S) // collection.part_s
        oldest_s = min((timed.time_s for timed in stretch.documents), default=END_S)
        loaded: Loaded = {}
        older = 0
        for number in sorted(digests, reverse=True):
            # Once it is plain that the site has lost its older history, there is no need to read all of that.
            is_beyond_doubt = older >= FEWEST_LOST and number < (oldest_s - _MARGIN_S) // collection.part_s
            if first <= number <= last and not is_beyond_doubt:
                loaded[number] = self._load(collection, number, digests[number])
                older += sum(timed.time_s < oldest_s for timed in loaded[number])
        if collection is TREATMENTS and _has_new_ids(stretch, loaded):  # it may be an old one whose time was edited
            for number in digests.keys() - loaded.keys():
                loaded[number] = self._load(collection, number, digests[number])
        return loaded

    def update(
        self, change: Change, collection: Collection, loaded: Loaded, fetched: Sequence[Timed], deleted_ids: set[str]
    ) -> bool:
        """Gives whether anything changed."""
        leaving_ids = deleted_ids | {timed.id for timed in fetched}
        after = {number: [timed for timed in part if timed.id not in leaving_ids] for number, part in loaded.items()}
        digests = self._digests_by_number(collection, change)
        for timed in fetched:
            number = timed.time_s // collection.part_s
            if number not in after:
                unloaded = self._load(collection, number, digests.get(number))
                after[number] = [other for other in unloaded if other.id not in leaving_ids]
            after[number].append(timed)
        changed = [number for number, part in after.items() if _by_id(part) != _by_id(loaded.get(number, []))]
        for number in changed:
            first_day = datetime.fromtimestamp(number * collection.part_s, UTC).date()
            title = f"{collection.name} from {first_day}"
            self.write(change, f"{collection.name}:{number}", title, _newest_first(after[number]))
        return bool(changed)

    def write(self, change: Change, part: str, title: str, documents: Sequence[Document]) -> None:
        # It needs pandas, whose import takes longer than a refresh that finds nothing new.
        from glucoscope.storage.sites.writing import write_part

        write_part(self.library, change, self.connection, part, title, documents)

    def _digests_by_number(self, collection: Collection, index: Queries) -> dict[int, str]:
        prefix = f"{collection.name}:"
        digests = self.digests(index).items()
        return {int(part.removeprefix(prefix)): digest for part, digest in digests if part.startswith(prefix)}

    def _load(self, collection: Collection, number: int, digest: str | None) -> list[Timed]:
        return with_times(self.documents(digest), collection.time_field, (number + 1) * collection.part_s)


def missing_from(stretch: Stretch, loaded: Loaded) -> list[Timed]:
    """What is stored, and no longer on the site. A gap at the stretch's upper end is left to the stretch above."""
    fetched_ids = {timed.id for timed in stretch.documents}
    newest_s = END_S if stretch.end_s == END_S else max((timed.time_s for timed in stretch.documents), default=0)
    absent = (timed for timed in _all_of(loaded) if timed.id not in fetched_ids)
    return [timed for timed in absent if stretch.covers(timed) and timed.time_s <= newest_s]


def _has_new_ids(stretch: Stretch, loaded: Loaded) -> bool:
    return bool({timed.id for timed in stretch.documents} - {timed.id for timed in _all_of(loaded)})


def _all_of(loaded: Mapping[int, Sequence[Timed]]) -> Iterator[Timed]:
    return chain.from_iterable(loaded.values())


def _by_id(part: Sequence[Timed]) -> dict[str, Document]:
    return {timed.id: timed.document for timed in part}


def _newest_first(part: Sequence[Timed]) -> list[Document]:
    return [timed.document for timed in sorted(part, key=lambda timed: (timed.time_s, timed.id), reverse=True)]
