"""Records from a JSON array, streamed."""

from collections.abc import Iterator
from typing import IO, Any

import ijson

from glucoscope.model.errors import UnreadableError
from glucoscope.readers import limits

_BLOCK_BYTES = 16_384
_DEEPEST = 200
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def json_records(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    watched = _Watched(stream)
    try:
        for record in ijson.items(watched, "item", use_float=True, buf_size=_BLOCK_BYTES):
            watched.in_record = watched.depth = 0
            yield record if isinstance(record, dict) else {}
    except (ijson.JSONError, ValueError, SystemError):
        raise UnreadableError("The JSON is damaged or was cut short.") from None


class _Watched:
    """Counts bytes and open brackets since the last finished record, which bounds what one record can cost."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.in_record = self.depth = self.total = 0

    def read(self, size: int) -> bytes:
        block = self.stream.read(size)
        block = block if self.total else block.removeprefix(b"\xef\xbb\xbf")
        self.in_record, self.total = self.in_record + len(block), self.total + len(block)
        brackets = block.translate(None, _NOT_BRACKETS)
        self.depth += 2 * (brackets.count(b"[") + brackets.count(b"{")) - len(brackets)
        if self.depth > _DEEPEST:
            raise UnreadableError("The JSON is nested too deeply to be an export.")
        if self.in_record > limits.RECORD_BYTES:
            raise UnreadableError("The JSON is not a list of small records, as Nightscout and Tidepool write.")
        if self.total > limits.JSON_BYTES:
            raise UnreadableError(f"The JSON is larger than the limit of {limits.JSON_BYTES // limits.MB} MB.")
        return block
