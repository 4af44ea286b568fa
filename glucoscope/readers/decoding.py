"""From a text file's bytes to UTF-8."""

import codecs

from glucoscope.model.errors import UnreadableError

_WESTERN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# What Excel saves in Central Europe, Russia, China and Japan. A short list leaves fewer ways to guess wrong.
_OTHERS = ("cp1250", "cp1251", "gb18030", "cp932")
_BLOCK_BYTES = 32_768


def as_utf8(data: bytes, western: bool = False) -> bytes:
    import chardet

    encodings = _WESTERN if western else _WESTERN + _OTHERS
    encoding = chardet.detect(data, max_bytes=_telling_length(data), include_encodings=encodings)["encoding"]
    if encoding is None:
        raise not_text()
    if codecs.lookup(encoding).name == "ascii":
        return data
    # Files that were pasted together have a byte order mark at the start of each.
    return data.decode(encoding, "replace").replace("\ufeff", "").encode()


def _telling_length(data: bytes) -> int:
    """Up to a little past the last byte that is not ASCII. What follows fits any encoding."""
    end = len(data)
    while end > 0 and data[max(end - _BLOCK_BYTES, 0) : end].isascii():
        end -= _BLOCK_BYTES
    return max(end, 0) + _BLOCK_BYTES


def not_text() -> UnreadableError:
    return UnreadableError(
        "This is a binary file, not an export. Glucoscope reads CSV, TXT, JSON, XML, Excel, zip and gz."
    )
