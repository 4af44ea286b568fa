"""From a text file's bytes to UTF-8."""

import codecs
import io
import re

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message

_WESTERN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# What Excel saves in Central Europe, Russia, China and Japan. A short list leaves fewer ways to guess wrong.
_OTHERS = ("cp1250", "cp1251", "gb18030", "cp932")
_BLOCK_BYTES = 32_768
_ENOUGH_LINES = 2_000
_NUL_RUN = re.compile(rb"\0+")
_MOST_NUL_RUNS_SHARE = 0.1
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")


def as_utf8(data: bytes) -> bytes:
    evidence = _telling_part(data)
    if not evidence:
        return _without_nul(data)
    import chardet

    guess = chardet.detect(evidence, max_bytes=len(evidence) + 1, include_encodings=_WESTERN + _OTHERS)
    if guess["encoding"] is None:
        raise not_text()
    # Files that were pasted together have a byte order mark at the start of each.
    return _without_nul(data.decode(guess["encoding"], "replace").replace("\ufeff", "").encode())


def _without_nul(text: bytes) -> bytes:
    """Devices pad their texts with NUL. Beside a digit it may stand for lost ones, so that number is spoilt."""
    if b"\0" not in text:
        return text
    return _NUL_RUN.sub(_stand_in, text)


def _stand_in(run: re.Match[bytes]) -> bytes:
    neighbours = run.string[run.start() - 1 : run.start()], run.string[run.end() : run.end() + 1]
    return "\ufffd".encode() if any(map(bytes.isdigit, neighbours)) else b""


def is_eight_bit(data: bytes) -> bool:
    """Text in UTF-16, or no text at all, has a NUL here and a NUL there all through."""
    start = data[:_BLOCK_BYTES]
    if b"\0" not in start:
        return True
    has_mark = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    runs = len(_NUL_RUN.findall(start))
    return not (has_mark or runs > _MOST_NUL_RUNS_SHARE * len(start) or _CONTROL.search(start))


def _telling_part(data: bytes) -> bytes:
    """The first lines that are not plain ASCII. Among a million rows of digits, one note would be drowned."""
    if not is_eight_bit(data):
        return data[:_BLOCK_BYTES]
    lines: list[bytes] = []
    stream = io.BytesIO(data)
    while len(lines) < _ENOUGH_LINES and (block := stream.read(_BLOCK_BYTES) + stream.readline()):
        if not block.isascii():
            lines += [line.replace(b"\0", b"") for line in block.splitlines() if not line.isascii()]
    return b"\n".join(lines)


def not_text() -> UnreadableError:
    return UnreadableError(
        Message(
            "Glucoscope cannot read this kind of file (a binary file). It reads CSV, TXT, JSON, XML, Excel, zip and gz."
        )
    )
