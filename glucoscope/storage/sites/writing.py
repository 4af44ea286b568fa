"""Putting one part of a site's documents in the library."""

import gzip
import io
import json
from collections.abc import Sequence
from dataclasses import replace

from glucoscope.jobs.caching import erase_cache
from glucoscope.readers.answers import Answers
from glucoscope.storage.editing.corrections import share_zone
from glucoscope.storage.library import Library
from glucoscope.storage.parsed import ParsedFiles
from glucoscope.storage.queries import Change, StoredFile, new_id
from glucoscope.storage.sites.address import Address
from glucoscope.storage.sites.client import Document
from glucoscope.storage.sites.connection import Connection

_PACKING_LEVEL = 3


def write_part(
    library: Library,
    change: Change,
    connection: Connection,
    part: str,
    title: str,
    documents: Sequence[Document],
) -> None:
    parsed = ParsedFiles(library)
    site_part = f"{connection.key}:{part}"
    earlier = next((file for file in connection.parts(change) if file.site_part == site_part), None)
    if earlier:
        erase_cache(parsed.folder(earlier.original))
    if not documents:
        if earlier:
            change.delete_file(earlier)
        return
    digest = change.originals.keep(_packed(site_part, documents))
    if earlier:
        change.save_file(replace(earlier, original=digest))
        return
    answers = Answers(timezone=connection.current_zone(change))
    name = f"{Address(connection.url).host} {title}.json"
    file = StoredFile(new_id(), connection.person_id, name, digest, "", answers, site_part=site_part)
    change.save_file(file)
    share_zone(parsed, change, file)


def _packed(label: str, documents: Sequence[Document]) -> io.BytesIO:
    """The label makes the bytes differ from those of the same documents from another address."""
    packed = io.BytesIO()
    with gzip.GzipFile(label, "wb", _PACKING_LEVEL, packed, mtime=0) as stream:
        stream.write(json.dumps(documents, separators=(",", ":")).encode())
    packed.seek(0)
    return packed
