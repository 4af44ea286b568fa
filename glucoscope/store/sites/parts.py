"""A site's documents are stored as files, a stretch of time in each, so that a refresh rewrites only the last."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from glucoscope.store.change import Change
from glucoscope.store.library import Library
from glucoscope.store.queries import Queries
from glucoscope.store.sites.address import SiteError
from glucoscope.store.sites.client import Document
from glucoscope.store.sites.connection import Connection
from glucoscope.store.sites.paging import Collection, Placed, id_of, place_all

PROFILES = "profile"


@dataclass(frozen=True)
class Parts:
    """A part is named by its collection and, but for the profiles, a colon and the number of its stretch."""

    library: Library
    connection: Connection

    def digests(self, index: Queries) -> dict[str, str]:
        """Of the stored parts, by name."""
        prefix = f"{self.connection.key}:"
        query = "SELECT site_part, original FROM files WHERE person_id = ? AND site_part LIKE ?"
        rows = index.select(query, self.connection.person_id, f"{prefix}%")
        return {site_part.removeprefix(prefix): digest for site_part, digest in rows}

    def documents(self, digest: str | None) -> list[Document]:
        if digest is None:
            return []
        if not self.library.originals.is_whole(digest):
            raise SiteError("What was stored from this site is damaged. Connect the site again to mend it.")
        return json.loads(gzip.decompress(self.library.originals.path(digest).read_bytes()))

    def replace_stretch(
        self,
        change: Change,
        collection: Collection,
        stretch_s: range,
        fetched: Sequence[Placed],
        keeps_deleted: bool,
    ) -> bool:
        """Gives whether anything changed. With `keeps_deleted`, what the site no longer has stays."""
        by_number: dict[int, list[Placed]] = {}
        for place_s, document in fetched:
            by_number.setdefault(place_s // collection.part_s, []).append((place_s, document))
        fetched_ids = {id_of(document) for _, document in fetched}
        digests = self.digests(change)
        has_changed = False
        for number in range(stretch_s.start // collection.part_s, (stretch_s.stop - 1) // collection.part_s + 1):
            part = f"{collection.name}:{number}"
            if part not in digests and number not in by_number:
                continue
            before = self.documents(digests.get(part))
            staying = [
                (place_s, document)
                for place_s, document in place_all(collection, before, (number + 1) * collection.part_s)
                if id_of(document) not in fetched_ids and (keeps_deleted or place_s not in stretch_s)
            ]
            after = _newest_first([*staying, *by_number.get(number, [])])
            if after != before:
                first_day = datetime.fromtimestamp(number * collection.part_s, UTC).date()
                self.write(change, part, f"{collection.name} from {first_day}", after)
                has_changed = True
        return has_changed

    def write(self, change: Change, part: str, title: str, documents: Sequence[Document]) -> None:
        # It needs pandas, whose import takes longer than a refresh that finds nothing new.
        from glucoscope.store.sites.writing import write_part

        write_part(self.library, change, self.connection, part, title, documents)


def _newest_first(placed: Sequence[Placed]) -> list[Document]:
    ordered = sorted(placed, key=lambda pair: (pair[0], id_of(pair[1])), reverse=True)
    return [document for _, document in ordered]
