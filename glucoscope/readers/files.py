"""Reading one file, whatever it holds: a new one, or a stored one about which nobody can be asked."""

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

import numpy as np

from glucoscope.core.errors import GlucoscopeError, OpenQuestionError, UnreadableError, describe_fault
from glucoscope.core.language.message import Message
from glucoscope.core.rows import is_one_of, join_rows
from glucoscope.readers import limits
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents, Subject, stem, without_endings
from glucoscope.readers.format import Format
from glucoscope.readers.formats import FORMATS, apple_health, ohio
from glucoscope.readers.grouping import Grouping, Location
from glucoscope.readers.refusals import EmptyExportError, ReaderFaultError
from glucoscope.readers.tables.archives import BEFORE_CONTENT, OLD_EXCEL_START, Allowance, Member, members, read_all
from glucoscope.readers.tables.delimited import DelimitedText
from glucoscope.readers.tables.json_records import JsonRecord, record_lists, records_table
from glucoscope.readers.tables.workbook import worksheets

_XML_START = re.compile(rb"<[?!A-Za-z]")
_JSON_START = re.compile(rb'\[\s*([\[{\]\d"]|$)|\{')
_RECORDS_PROBED = 200
_SECTOR_BYTES = 512


def read_file(path: Path, answers: Answers, name: str = "", with_diaries: bool = True) -> FileContents:
    """Raises UnreadableError or OpenQuestionError and nothing else. `name` stands in for the path's own."""
    try:
        size = path.stat().st_size
        if size > limits.FILE_BYTES:
            raise UnreadableError(
                Message(
                    "The file is larger than the limit of {megabytes:,} MB.", megabytes=limits.FILE_BYTES // limits.MB
                )
            )
        allowance = Allowance() if answers.is_stored else Allowance.for_size(size)
        grouping = Grouping(name or path.name, answers, allowance, with_diaries)
        with path.open("rb") as stream, _no_collection():
            for member in members(stream, allowance):
                _read_member(member, answers, grouping)
            return grouping.contents()
    except GlucoscopeError:
        raise
    except OSError as error:
        raise UnreadableError(Message("The file cannot be opened: {cause}.", cause=error.strerror)) from None
    except Exception as error:
        raise ReaderFaultError(
            Message("Glucoscope failed on this file ({fault}). Please report this.", fault=describe_fault(error))
        ) from None


def read_stored(path: Path, answers: Answers, name: str) -> FileContents:
    """A column or a diary that would now be asked about is left out, as a fault on the receipt."""
    stored = replace(answers, is_stored=True)
    try:
        contents = read_file(path, stored, name)
    except OpenQuestionError as question:
        try:
            contents = read_file(path, stored, name, with_diaries=False)
        except GlucoscopeError:
            raise question from None
    return replace(contents, answers=answers)


def stored_subject(contents: FileContents, key: str) -> Subject:
    """The person that the library knows by this key, though today's readers may group the file's rows otherwise."""
    for subject in contents.subjects:
        if subject.key == key:
            return subject
    for subject in contents.subjects:
        if subject.is_study or subject.belongs_to.startswith("person:"):
            continue
        # A member of an archive that was not known to be part of an export, or a dish that was taken for a person.
        sources = [source for source in subject.rows.file.unique() if _is_called(source, key)]
        is_theirs = is_one_of(subject.rows.file, *sources) | (is_one_of(subject.rows.note, key) & bool(key))
        if np.any(is_theirs):
            return replace(subject, key=key, rows=subject.rows[is_theirs].reset_index(drop=True))
    if contents.left_out.faults:  # all their rows, as the receipt says
        return Subject(key, stem(contents.name), join_rows([]))
    raise UnreadableError(Message("{file} no longer holds this person. Add the file again.", file=contents.name))


def _read_member(member: Member, answers: Answers, grouping: Grouping) -> None:
    part = Location(grouping.name, member.path, answers)
    if member.path:
        part = replace(part, source=member.source_in(grouping.name)).among_several()
    if not member.is_workbook and (recoded := _from_utf16(member)):
        member, part = recoded, replace(part, needed_repair=True)
    start = member.content_start
    with grouping.attempt(part.source):
        if member.is_workbook:
            _read_workbook(member, part, grouping)
        elif _XML_START.match(start):
            _read_xml(member, part, grouping)
        elif _JSON_START.match(start):
            _read_json(member, part, grouping)
        elif start.startswith(b"%PDF"):
            raise UnreadableError(Message("This is a PDF report. Export the data as CSV instead."))
        else:
            text = DelimitedText(part.source, read_all(member.stream))
            grouping.read_sheet(text, replace(part, needed_repair=text.had_nul))


def _from_utf16(member: Member) -> Member | None:
    """JSON or XML as Windows PowerShell saves it. A table is decoded whole, later."""
    encoding = json.detect_encoding(member.start)
    if encoding.startswith("utf-8"):
        return None
    start = member.start.decode(encoding, "replace").encode()
    if not any(pattern.match(start.lstrip(BEFORE_CONTENT)) for pattern in (_XML_START, _JSON_START)):
        return None
    recoder = codecs.EncodedFile(cast(BinaryIO, member.stream), "utf-8", encoding, errors="replace")
    return replace(member, stream=recoder, start=start)


def _read_workbook(member: Member, part: Location, grouping: Grouping) -> None:
    is_old = member.start.startswith(OLD_EXCEL_START)
    data = read_all(member.stream, limits.OLD_WORKBOOK_BYTES if is_old else limits.WORKBOOK_BYTES)
    part = replace(part, needed_repair=is_old and len(data) % _SECTOR_BYTES > 0)
    sheets = worksheets(part.source, data)
    grouping.allowance.admit_inner_tables(len(sheets[1:]))
    names = [sheet.name for sheet in sheets]
    formats = [format for format in FORMATS if format.is_workbook and format.is_workbook(names)]
    if len(sheets) > 1:
        part = part.among_several()
    for sheet in sheets:
        sheet_part = replace(part, source=sheet.source, sheet=sheet.source.removeprefix(part.source))
        with grouping.attempt(sheet.source):
            if formats:
                grouping.read_table(formats[0], sheet.table(True, grouping.left_out), sheet_part)
            else:
                grouping.read_sheet(sheet, sheet_part)


def _read_xml(member: Member, part: Location, grouping: Grouping) -> None:
    if b"<!ENTITY" in member.start:
        raise UnreadableError(
            Message(
                "This XML file was not opened. It declares entities, which could fill the computer's memory. No "
                "real export has them."
            )
        )
    if ohio.is_start(member.start):
        grouping.read_table(ohio.FORMAT, ohio.table(part.source, member.stream), part)
    elif apple_health.is_start(member.start):
        table = apple_health.table(part.source, member.stream, grouping.left_out)
        grouping.read_table(apple_health.FORMAT, table, part)
    else:
        raise UnreadableError(
            Message("This XML or HTML is not Apple Health's export.xml, nor a file of the OhioT1DM study.")
        )


def _read_json(member: Member, part: Location, grouping: Grouping) -> None:
    def is_record(record: JsonRecord) -> bool:
        return _json_format([record]) is not None

    is_list = member.content_start.startswith(b"[")
    lists = record_lists(member.stream, is_list, is_record)
    grouping.allowance.admit_inner_tables(len(lists[1:]))
    for key, records in lists:
        source = f"{part.source} › {key}" if len(lists) > 1 else part.source
        with grouping.attempt(source):
            head = list(islice(records, _RECORDS_PROBED))
            if not head:
                raise EmptyExportError
            format = _json_format(head)
            if format is None:
                raise UnreadableError(
                    Message("The JSON is not a list of Nightscout, Tidepool or Open mHealth records.")
                )
            grouping.read_table(format, records_table(source, chain(head, records), format.json_fields), part)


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


def _is_called(source: str, key: str) -> bool:
    member = source.partition(" › ")[2]
    return bool(member) and key in (member, without_endings(member))
