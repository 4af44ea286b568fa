"""From a text file's bytes to UTF-8."""

import io

from glucoscope.model.errors import UnreadableError

_WESTERN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# What Excel saves in Central Europe, Russia, China and Japan. A short list leaves fewer ways to guess wrong.
_OTHERS = ("cp1250", "cp1251", "gb18030", "cp932")
_BLOCK_BYTES = 32_768
_ENOUGH_LINES = 2_000


def as_utf8(data: bytes, western: bool = False) -> bytes:
    import chardet

    encodings = _WESTERN if western else _WESTERN + _OTHERS
    evidence = _telling_part(data)
    guess = chardet.detect(
        evidence, max_bytes=len(evidence) + 1, include_encodings=encodings, empty_input_encoding="ascii"
    )
    if guess["encoding"] is None:
        raise not_text()
    if not evidence:
        return data
    # Files that were pasted together have a byte order mark at the start of each.
    return data.decode(guess["encoding"], "replace").replace("\ufeff", "").encode()


def _telling_part(data: bytes) -> bytes:
    """The first lines that are not plain ASCII. Among a million rows of digits, one note would be drowned."""
    if b"\0" in data[:_BLOCK_BYTES]:  # UTF-16, or no text at all
        return data[:_BLOCK_BYTES]
    lines: list[bytes] = []
    stream = io.BytesIO(data)
    while len(lines) < _ENOUGH_LINES and (block := stream.read(_BLOCK_BYTES) + stream.readline()):
        if not block.isascii():
            lines += [line for line in block.splitlines() if not line.isascii()]
    return b"\n".join(lines)


def not_text() -> UnreadableError:
    return UnreadableError(
        "This is a binary file, not an export. Glucoscope reads CSV, TXT, JSON, XML, Excel, zip and gz."
    )
