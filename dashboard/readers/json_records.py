"""Records from a JSON array, streamed."""

from collections.abc import Iterator
from typing import IO, Any

import ijson

from dashboard.domain.errors import UnreadableError
from dashboard.readers import limits

_BLOCK_BYTES = 16_384
_DEEPEST = 200


def json_records(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    found = ijson.sendable_list()
    parser = ijson.items_coro(found, "item", use_float=True)
    pending = opened = total = 0
    block = stream.read(_BLOCK_BYTES).removeprefix(b"\xef\xbb\xbf")
    try:
        while block:
            # Both counts start again with each finished record, so they bound what one record can cost.
            pending, total = pending + len(block), total + len(block)
            opened += block.count(b"[") + block.count(b"{") - block.count(b"]") - block.count(b"}")
            if opened > _DEEPEST:
                raise UnreadableError("The JSON is nested too deeply to be an export.")
            if pending > limits.RECORD_BYTES:
                raise UnreadableError("The JSON is not a list of small records, as Nightscout and Tidepool write.")
            if total > limits.JSON_BYTES:
                raise UnreadableError(f"The JSON is larger than the limit of {limits.JSON_BYTES // limits.MB} MB.")
            parser.send(block)
            if found:
                pending = opened = 0
                yield from (record if isinstance(record, dict) else {} for record in found)
                found.clear()
            block = stream.read(_BLOCK_BYTES)
        parser.close()
    except (ijson.JSONError, ValueError, SystemError):
        raise UnreadableError("The JSON is damaged or was cut short.") from None
