"""Reading one file, whatever it holds."""

import codecs
import gc
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, cast

from glucoscope.core.errors import GlucoscopeError, UnreadableError, describe_fault
from glucoscope.readers import limits
from glucoscope.readers.answers import Answers
from glucoscope.readers.archives import OLD_EXCEL_START, Allowance, Member, members, read_all
from glucoscope.readers.contents import FileContents, Subject, stem
from glucoscope.readers.delimited import DelimitedText
from glucoscope.readers.format import Format
from glucoscope.readers.formats import FORMATS, apple_health, ohio
from glucoscope.readers.grouping import Grouping, Location
from glucoscope.readers.json_records import JsonRecord, record_lists, records_table
from glucoscope.readers.refusals import EmptyExportError, ReaderFaultError
from glucoscope.readers.workbook import worksheets

__all__ = ["FileContents", "Subject", "read_file", "stem"]

_BEFORE_CONTENT = b"\xef\xbb\xbf \t\r\n"
_XML_START = re.compile(rb"<[?!A-Za-z]")
_JSON_START = re.compile(rb'\[\s*([\[{\]\d"]|$)|\{')
_RECORDS_PROBED = 200
_SECTOR_BYTES = 512


def read_file(path: Path, answers: Answers, name: str = "") -> FileContents:
    """Raises UnreadableError or OpenQuestionError and nothing else. `name` stands in for the path's own."""
    try:
        size = path.stat().st_size
        if size > limits.FILE_BYTES:
            raise UnreadableError(f"The file is larger than the limit of {limits.FILE_BYTES // limits.MB:,} MB.")
        allowance = Allowance() if answers.is_stored else Allowance.for_size(size)
        gathering = Grouping(name or path.name, answers, allowance)
        with path.open("rb") as stream, _no_collection():
            for member in members(stream, allowance):
                _read_member(member, answers, gathering)
            return gathering.contents()
    except GlucoscopeError:
        raise
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from None
    except Exception as error:
        raise ReaderFaultError(f"Glucoscope failed on it ({describe_fault(error)}). Please report this.") from None


def _read_member(member: Member, answers: Answers, gathering: Grouping) -> None:
    part = Location(gathering.name, member.path, answers)
    if member.path:
        part = replace(part, source=f"{gathering.name} › {member.path}").among_several()
    if not member.is_workbook and (recoded := _from_utf16(member)):
        member, part = recoded, replace(part, needed_repair=True)
    start = member.start.lstrip(_BEFORE_CONTENT)
    with gathering.attempt(part.source):
        if member.is_workbook:
            _read_workbook(member, part, gathering)
        elif _XML_START.match(start):
            _read_xml(member, part, gathering)
        elif _JSON_START.match(start):
            _read_json(member, part, gathering)
        elif start.startswith(b"%PDF"):
            raise UnreadableError("This is a PDF report. Export the data as CSV instead.")
        else:
            text = DelimitedText(part.source, read_all(member.stream))
            gathering.read_sheet(text, replace(part, needed_repair=text.had_nul))


def _from_utf16(member: Member) -> Member | None:
    """JSON or XML as Windows PowerShell saves it. A table is decoded whole, later."""
    encoding = json.detect_encoding(member.start)
    if encoding.startswith("utf-8"):
        return None
    start = member.start.decode(encoding, "replace").encode()
    if not any(pattern.match(start.lstrip(_BEFORE_CONTENT)) for pattern in (_XML_START, _JSON_START)):
        return None
    recoder = codecs.EncodedFile(cast(BinaryIO, member.stream), "utf-8", encoding, errors="replace")
    return replace(member, stream=recoder, start=start)


def _read_workbook(member: Member, part: Location, gathering: Grouping) -> None:
    is_old = member.start.startswith(OLD_EXCEL_START)
    data = read_all(member.stream, limits.OLD_WORKBOOK_BYTES if is_old else limits.WORKBOOK_BYTES)
    part = replace(part, needed_repair=is_old and len(data) % _SECTOR_BYTES > 0)
    sheets = worksheets(part.source, data)
    gathering.allowance.admit_inner_tables(len(sheets[1:]))
    names = [sheet.name for sheet in sheets]
    formats = [format for format in FORMATS if format.is_workbook and format.is_workbook(names)]
    if len(sheets) > 1:
        part = part.among_several()
    for sheet in sheets:
        sheet_part = replace(part, source=sheet.source, sheet=sheet.source.removeprefix(part.source))
        with gathering.attempt(sheet.source):
            if formats:
                gathering.read_table(formats[0], sheet.table(True, gathering.left_out), sheet_part)
            else:
                gathering.read_sheet(sheet, sheet_part)


def _read_xml(member: Member, part: Location, gathering: Grouping) -> None:
    if b"<!ENTITY" in member.start:
        raise UnreadableError(
            "The XML declares entities, which no export does and which can be made to fill the memory."
        )
    if ohio.is_start(member.start):
        gathering.read_table(ohio.FORMAT, ohio.table(part.source, member.stream), part)
    elif apple_health.is_start(member.start):
        table = apple_health.table(part.source, member.stream, gathering.left_out)
        gathering.read_table(apple_health.FORMAT, table, part)
    else:
        raise UnreadableError("This XML or HTML is not Apple Health's export.xml, nor a file of the OhioT1DM study.")


def _read_json(member: Member, part: Location, gathering: Grouping) -> None:
    def is_record(record: JsonRecord) -> bool:
        return _json_format([record]) is not None

    is_list = member.start.lstrip(_BEFORE_CONTENT).startswith(b"[")
    lists = record_lists(member.stream, is_list, is_record)
    gathering.allowance.admit_inner_tables(len(lists[1:]))
    for key, records in lists:
        source = f"{part.source} › {key}" if len(lists) > 1 else part.source
        with gathering.attempt(source):
            head = list(islice(records, _RECORDS_PROBED))
            if not head:
                raise EmptyExportError
            format = _json_format(head)
            if format is None:
                raise UnreadableError("The JSON is not a list of Nightscout, Tidepool or Open mHealth records.")
            gathering.read_table(format, records_table(source, chain(head, records), format.json_fields), part)


def _json_format(records: list[JsonRecord]) -> Format | None:
    if any(len(record) > limits.JSON_KEYS for record in records):
        return None
    key_sets = dict.fromkeys(tuple(record) for record in records)
    for format in FORMATS:
        if format.json_fields and format.is_header and any(format.is_header(list(keys)) for keys in key_sets):
            return format
    return None


@contextmanager
def _no_collection() -> Iterator[None]:
    """Millions of short-lived records, none in a cycle: the garbage collector would double the time for nothing."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
