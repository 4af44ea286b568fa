"""Reading one file, whatever it holds."""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from glucoscope.model.errors import GlucoscopeError, OpenQuestionError, UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.answers import Answers
from glucoscope.readers.archives import ArchiveError, Member, members, read_all
from glucoscope.readers.delimited import DelimitedText
from glucoscope.readers.draft import Draft
from glucoscope.readers.finder import Sheet, read_sheet, recognise
from glucoscope.readers.format import Format
from glucoscope.readers.formats import FORMATS, GENERAL_FORMATS, apple_health
from glucoscope.readers.json_records import json_records
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.settle import settle
from glucoscope.readers.table import build_table
from glucoscope.readers.workbook import worksheets

_ENDINGS = re.compile(r"(\.(csv|tsv|txt|dat|json|xml|xlsx|zip|gz))+$", re.IGNORECASE)

Reader = tuple[Format, Callable[[Draft], None]]


@dataclass(frozen=True)
class Subject:
    """One person's rows, or one study's trials, in one file."""

    key: str  # tells it from the others in the file; empty where the file is about one unnamed person
    name: str
    rows: pd.DataFrame
    is_study: bool = False
    # Files with the same non-empty value are about one person: they name them, or are parts of one export.
    belongs_to: str = ""


@dataclass
class FileContents:
    name: str
    formats: list[str] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)


def read_file(path: Path, answers: Answers, name: str = "") -> FileContents:
    """Raises UnreadableError or OpenQuestionError and nothing else. `name` stands in for the path's own."""
    contents = FileContents(name or path.name)
    try:
        size = path.stat().st_size
        if size > limits.FILE_BYTES:
            raise UnreadableError(f"The file is larger than the limit of {limits.FILE_BYTES // limits.MB:,} MB.")
        with path.open("rb") as stream, _no_collection():
            exports = _Exports(contents, answers)
            for member in members(stream, size):
                exports.read(member)
            exports.finish()
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from None
    return contents


def stem(path: str) -> str:
    return _ENDINGS.sub("", PurePosixPath(path).name) or "Unnamed"


class _Exports:
    """The exports inside one file: usually one, but a zip may hold several people's."""

    def __init__(self, contents: FileContents, answers: Answers) -> None:
        self.contents, self.answers = contents, answers
        self.drafts: dict[str, tuple[Format, Draft]] = {}
        self.failures: list[tuple[str, GlucoscopeError]] = []

    def read(self, member: Member) -> None:
        source = f"{self.contents.name} › {member.path}" if member.path else self.contents.name
        with self._attempt(source):
            if member.is_workbook:
                for sheet in worksheets(source, member.stream):
                    with self._attempt(sheet.source):
                        self._run(member.path, self._sheet_reader(sheet), sheet.source.removeprefix(source))
            else:
                self._run(member.path, self._reader(source, member))

    def finish(self) -> None:
        # Beside a vendor's own tables, an unknown table is part of that export and not worth a question.
        from_vendor = any(format not in GENERAL_FORMATS for format, _ in self.drafts.values())
        for source, error in self.failures:
            if isinstance(error, OpenQuestionError) and not from_vendor:
                raise error
            self.contents.left_out.add(source, np.array([0]), f"Not read. {error}", fault=not from_vendor)
        for key, (format, draft) in self.drafts.items():
            self._add_subjects(key if len(self.drafts) > 1 else "", format, draft)
        if not self.contents.subjects:
            raise self._nothing_found()

    def _reader(self, source: str, member: Member) -> Reader:
        start = member.start.lstrip(b"\xef\xbb\xbf \t\r\n")
        if re.match(rb"<[?!A-Za-z]", start):
            return apple_health.FORMAT, lambda draft: apple_health.read(
                apple_health.table(source, member.stream), draft
            )
        if re.match(rb'\[\s*([\[{\]\d"]|$)|\{', start):
            return _json_reader(source, member)
        if start.startswith(b"%PDF"):
            raise UnreadableError("This is a PDF report. Export the data as CSV instead.")
        if start.startswith(b"\xd0\xcf\x11\xe0"):
            raise UnreadableError("This is an old or password-protected Excel file. Save it as xlsx or CSV.")
        return self._sheet_reader(DelimitedText(source, read_all(member.stream)))

    def _sheet_reader(self, sheet: Sheet) -> Reader:
        found = recognise(sheet, as_trials=bool(self.answers.response_column))
        return found.format, partial(read_sheet, sheet, found)

    def _run(self, path: str, reader: Reader, sheet: str = "") -> None:
        format, read = reader
        draft = Draft(self.answers)
        read(draft)
        draft.close()
        key = _export_key(path, format)
        # Sheets of a general table may be different people, unless they name them.
        if format in GENERAL_FORMATS and not all((part.person != "").all() for part in draft.parts):
            key += sheet
        self.drafts.setdefault(key, (format, Draft(self.answers)))[1].absorb(draft)

    def _add_subjects(self, key: str, format: Format, draft: Draft) -> None:
        file = self.contents.name
        whole = f"{format.name}:{_export_key(file, format)}" if format.part_names and not key else ""
        name = stem(key or file) if key.strip("/") else stem(file)
        for person, rows in settle(draft).items():
            belongs_to = f"person:{person}" if person else whole
            self.contents.subjects.append(
                Subject(f"{key}#{person}".strip("#"), person or name, rows, False, belongs_to)
            )
        if draft.trials:
            self.contents.subjects.append(Subject(key, name, pd.concat(draft.trials, ignore_index=True), True))
        self.contents.left_out.omissions += draft.left_out.omissions
        if format.name not in self.contents.formats:
            self.contents.formats.append(format.name)

    def _nothing_found(self) -> GlucoscopeError:
        if not self.drafts and len(self.failures) == 1:
            return self.failures[0][1]
        if not self.drafts:
            return UnreadableError("Nothing inside it is an export or a table with a time and a glucose column.")
        faults = self.contents.left_out.faults
        cause = f" First fault, on line {faults[0].lines[0]}: {faults[0].reason.lower()}." if faults else ""
        return UnreadableError(f"It is laid out as {self.contents.formats[0]}, but holds no usable rows.{cause}")

    @contextmanager
    def _attempt(self, source: str) -> Iterator[None]:
        try:
            yield
        except ArchiveError:
            raise
        except GlucoscopeError as error:
            self.failures.append((source, error.with_traceback(None)))


def _json_reader(source: str, member: Member) -> Reader:
    records = json_records(member.stream)
    head = list(islice(records, 50))
    for format in FORMATS:
        if format.json_fields and format.is_header and any(format.is_header(list(record)) for record in head):
            fields = format.json_fields
            rows = enumerate((tuple(map(record.get, fields)) for record in chain(head, records)), 1)
            return format, partial(format.read, build_table(source, rows, fields))
    raise UnreadableError("The JSON is not a list of Nightscout or Tidepool records.")


def _export_key(path: str, format: Format) -> str:
    if not format.part_names:
        return path
    rest = re.sub(format.part_names, "", _ENDINGS.sub("", path), flags=re.IGNORECASE)
    return re.sub(r"^[-_ ./]+|[-_ ./]+$", "", rest)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Millions of short-lived rows, none in a cycle: the garbage collector would double the time for nothing."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
