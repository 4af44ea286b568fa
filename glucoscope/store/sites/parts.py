"""A site's documents are stored as files, a stretch of time in each, so that a refresh rewrites only the last."""

import gzip
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from glucoscope.readers.answers import Answers
from glucoscope.store.cache import erase_cache
from glucoscope.store.change import Change, new_id
from glucoscope.store.corrections import share_zone
from glucoscope.store.queries import Queries, StoredFile
from glucoscope.store.sites.address import Address
from glucoscope.store.sites.client import Document
from glucoscope.store.sites.connection import Connection
from glucoscope.store.sites.paging import Collection, Placed, id_of, place_all
from glucoscope.store.workspace import Workspace

PROFILES = "profile"

_PACKING_LEVEL = 3  # higher levels take twice as long, for a tenth less


@dataclass(frozen=True)
class Parts:
    workspace: Workspace
    connection: Connection

    def stored(self, library: Queries) -> dict[str, StoredFile]:
        """By collection, or by collection, a colon and the stretch's number."""
        return {file.site_part.partition(":")[2]: file for file in self.connection.parts(library)}

    def documents(self, file: StoredFile | None) -> list[Document]:
        if file is None:
            return []
        self.workspace.parsed.check(file)
        return json.loads(gzip.decompress(self.workspace.library.originals.path(file.original).read_bytes()))

    def replace_stretch(
        self,
        change: Change,
        collection: Collection,
        stretch_s: range,
        fetched: Sequence[Placed],
        keeps_deleted: bool,
    ) -> bool:
        """Gives whether anything changed. With `keeps_deleted`, what the site no longer has stays."""
        stored = self.stored(change)
        by_number: dict[int, list[Placed]] = {}
        for place_s, document in fetched:
            by_number.setdefault(place_s // collection.part_s, []).append((place_s, document))
        fetched_ids = {id_of(document) for _, document in fetched}
        has_changed = False
        for number in range(stretch_s.start // collection.part_s, (stretch_s.stop - 1) // collection.part_s + 1):
            part = f"{collection.name}:{number}"
            if part not in stored and number not in by_number:
                continue
            before = self.documents(stored.get(part))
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
        earlier = self.stored(change).get(part)
        if earlier:
            erase_cache(self.workspace.parsed.folder(earlier.original))
        if not documents:
            if earlier:
                change.delete_file(earlier)
            return
        site_part = f"{self.connection.key}:{part}"
        digest = change.originals.keep(_packed(site_part, documents))
        if earlier:
            change.save_file(replace(earlier, original=digest))
            return
        answers = Answers(timezone=self.connection.current_zone(change))
        name = f"{Address(self.connection.url).host} {title}.json"
        file = StoredFile(new_id(), self.connection.person_id, name, digest, "", answers, site_part=site_part)
        change.save_file(file)
        share_zone(self.workspace.parsed, change, file)


def _newest_first(placed: Sequence[Placed]) -> list[Document]:
    ordered = sorted(placed, key=lambda pair: (pair[0], id_of(pair[1])), reverse=True)
    return [document for _, document in ordered]


def _packed(label: str, documents: Sequence[Document]) -> io.BytesIO:
    """The label makes the bytes differ from those of the same documents from another address."""
    packed = io.BytesIO()
    with gzip.GzipFile(label, "wb", _PACKING_LEVEL, packed, mtime=0) as stream:
        stream.write(json.dumps(documents, separators=(",", ":")).encode())
    packed.seek(0)
    return packed
