"""Records from JSON: a list, one record a line, or lists inside a wrapper."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import IO, Any

import ijson
import numpy as np
import orjson
import pyarrow as pa

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers import limits
from glucoscope.readers.places import Place
from glucoscope.readers.tables.cells import CHUNK_ROWS, TableBuilder, as_texts, blanks, cell_text
from glucoscope.readers.tables.table import Table

JsonRecord = dict[str, Any]

_BLOCK_BYTES = 65_536
_BATCH_RECORDS = 200  # few enough to stay in the processor's cache while their values are taken out
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_DATABASE_WRAPPERS = {"$numberLong", "$numberInt", "$numberDouble", "$numberDecimal", "$date", "$oid"}
_DEEPEST_WRAPPER = 3
_NESTED_TYPES = {dict, list}
_TOO_DEEP = Message("The JSON has too many levels to be an export.")
_LONE_NUL = re.compile(rb"(?<!\0)\0(?!\0)")


def record_lists(
    stream: IO[bytes], is_list: bool, is_record: Callable[[JsonRecord], bool]
) -> list[tuple[str, Iterator[JsonRecord]]]:
    """Each list of records, with its key in the wrapper if it has one."""
    if is_list:
        return [("", _parse(stream, "item", limits.RECORD_BYTES))]
    documents = _parse(stream, "", limits.DOCUMENT_BYTES)
    first = list(islice(documents, 2))
    if len(first) != 1 or is_record(first[0]):
        return [("", chain(first, documents))]
    is_empty_reply = [] in first[0].values()
    return list(_lists_inside(first[0], ())) or [("", iter([] if is_empty_reply else first))]


def records_table(source: str, records: Iterable[JsonRecord], fields: Sequence[str]) -> Table:
    """A column for each field. A field such as "dose.total" is one inside an object."""
    builder = TableBuilder()
    wanted_keys = {*fields, *(name.partition(".")[0] for name in fields)}
    other_numbers: set[str] = set()
    batches = _batches(iter(records))
    for first in batches:
        by_key: dict[str, list[Any]] = defaultdict(list)
        size = 0
        for batch in chain([first], islice(batches, CHUNK_ROWS // _BATCH_RECORDS - 1)):
            keys: set[str] = set().union(*batch)
            for key in (keys & wanted_keys).union(by_key):
                by_key[key] += repeat(None, size - len(by_key[key]))
                by_key[key] += _under(key, batch)
            size += len(batch)
            other_keys = sorted(keys - wanted_keys - other_numbers)[: limits.COLUMNS - len(other_numbers)]
            other_numbers |= {key for key in other_keys if _holds_numbers(batch, key)}
        builder.add_columns([_texts(name, by_key, size) for name in fields], builder.size + 1 + np.arange(size))
    return replace(builder.table(source, fields, Place.RECORD), other_numbers=tuple(sorted(other_numbers)))


def _batches(records: Iterator[JsonRecord]) -> Iterator[list[JsonRecord]]:
    while batch := list(islice(records, _BATCH_RECORDS)):
        yield batch


def _texts(name: str, by_key: Mapping[str, list[Any]], size: int) -> pa.Array:
    key, *inner_keys = name.split(".")
    if key not in by_key and name not in by_key:
        return blanks(size)
    values = by_key.get(key, [None] * size)
    for inner_key in inner_keys:
        values = [value.get(inner_key) if type(value) is dict else None for value in values]
    if inner_keys and name in by_key:  # some exports flatten their objects to keys with dots
        values = [inner if flat is None else flat for flat, inner in zip(by_key[name], values, strict=True)]
    return as_texts(values, _text)


def _under(key: str, records: list[JsonRecord]) -> Iterator[Any]:
    return map(dict.get, records, repeat(key))


def _text(value: Any) -> str:
    """An object or a list as its JSON. But a database dump writes 5 as {"$numberLong": "5"}."""
    while type(value) is dict and len(value) == 1 and _DATABASE_WRAPPERS.issuperset(value):
        (value,) = value.values()
    try:
        return orjson.dumps(value).decode() if type(value) in _NESTED_TYPES else cell_text(value)
    except orjson.JSONEncodeError:
        raise UnreadableError(_TOO_DEEP) from None


def _holds_numbers(records: list[JsonRecord], key: str) -> bool:
    return not {int, float}.isdisjoint(map(type, _under(key, records)))


def _lists_inside(wrapper: JsonRecord, path: tuple[str, ...]) -> Iterator[tuple[str, Iterator[JsonRecord]]]:
    for key, value in wrapper.items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            yield ".".join((*path, key)), map(_as_record, value)
        elif isinstance(value, dict) and len(path) < _DEEPEST_WRAPPER:
            yield from _lists_inside(value, (*path, key))


def _as_record(item: Any) -> JsonRecord:
    """Anything else in a list becomes an empty record, so that the others keep their numbers."""
    return item if isinstance(item, dict) else {}


def _parse(stream: IO[bytes], prefix: str, largest_item: int) -> Iterator[JsonRecord]:
    watched = _Watched(stream, largest_item)
    try:
        for item in ijson.items(watched, prefix, use_float=True, multiple_values=True, buf_size=_BLOCK_BYTES):
            watched.item_bytes = 0
            watched.depth = 0
            yield _as_record(item)
    except (ijson.JSONError, ValueError, SystemError):
        raise UnreadableError(Message("The JSON is damaged or was cut short.")) from None


class _Watched:
    """Counts bytes and open brackets since the last finished item, which bounds what one item can cost."""

    def __init__(self, stream: IO[bytes], largest_item: int) -> None:
        self._stream = stream
        self._largest_item = largest_item
        self._total_bytes = 0
        self.item_bytes = 0
        self.depth = 0

    def read(self, size: int) -> bytes:
        block = self._stream.read(size)
        if not self._total_bytes:
            block = block.removeprefix(b"\xef\xbb\xbf")
        if b"\0" in block:  # several in a row are a part of the file that was lost
            block = _LONE_NUL.sub(b" ", block)
        self._total_bytes += len(block)
        self.item_bytes += len(block)
        brackets = block.translate(None, _NOT_BRACKETS)
        opened = brackets.count(b"[") + brackets.count(b"{")
        self.depth += opened - (len(brackets) - opened)
        if self.depth > limits.JSON_DEPTH:
            raise UnreadableError(_TOO_DEEP)
        if self.item_bytes > self._largest_item:
            raise UnreadableError(Message("The JSON is not a list of small records, as Nightscout and Tidepool write."))
        if self._total_bytes > limits.JSON_BYTES:
            raise UnreadableError(
                Message(
                    "The JSON is larger than the limit of {megabytes:,} MB.", megabytes=limits.JSON_BYTES // limits.MB
                )
            )
        return block
