"""The cells of a file's tables as they stand, for what looks at a file without reading its data."""

from glucoscope.core.errors import UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.archives import Member
from glucoscope.readers.delimited import DelimitedText
from glucoscope.readers.finder import Sheet
from glucoscope.readers.workbook import worksheets

_BEFORE_CONTENT = b"\xef\xbb\xbf \t\r\n"
_NOT_TABLES = (b"<", b"[", b"{", b"%PDF")


def source_of(file_name: str, member: Member) -> str:
    """What the `file` column of its rows says, or starts with where it has several sheets."""
    return f"{file_name} › {member.path}" if member.path else file_name


def may_hold_sheets(member: Member) -> bool:
    return member.is_workbook or not member.start.lstrip(_BEFORE_CONTENT).startswith(_NOT_TABLES)


def sheets_in(source: str, member: Member, data: bytes) -> list[Sheet]:
    """None for what is not a workbook or delimited text."""
    if not may_hold_sheets(member) or len(data) > limits.TEXT_BYTES:
        return []
    try:
        return [*worksheets(source, data)] if member.is_workbook else [DelimitedText(source, data)]
    except UnreadableError:
        return []
