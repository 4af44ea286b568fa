"""Cutting people out of a file that holds several. The others keep every row and column, read or not."""

import csv
import io
import sys
import zipfile
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.finder import Sheet, sheets_in
from glucoscope.readers.tables.archives import Allowance, Member, members, read_all
from glucoscope.readers.tables.cells import NumberedRow

_ROWS_PROBED = 50

Rows = list[Sequence[str]]


def cut_to(path: Path, contents: FileContents, keys: Collection[str]) -> bytes:
    """The file with only these subjects in it. What is not known to be theirs goes, since it may be anyone's."""
    subjects = [_with_sources(contents.name, subject) for subject in contents.subjects]
    staying = [subject for subject in subjects if subject.key in keys]
    cutter = _Cutter(contents, staying, [subject for subject in subjects if subject.key not in keys])
    with path.open("rb") as stream:
        parts = {member.path: cutter.member(member) for member in members(stream, Allowance())}
    if "" in parts:
        return parts[""]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            if data:
                archive.writestr(name, data)
    return packed.getvalue()


@dataclass(frozen=True)
class _Cutter:
    contents: FileContents
    staying: Sequence[Subject]
    going: Sequence[Subject]

    def member(self, member: Member) -> bytes:
        source = member.source_in(self.contents.name)
        data = read_all(member.stream)
        is_staying, is_going = _have_rows_in(self.staying, source), _have_rows_in(self.going, source)
        if not (is_staying or is_going):  # it was not read, so its folder says whose it is
            folder = f"{self.contents.name} › {PurePosixPath(member.path).parent}/"
            is_staying, is_going = _have_rows_in(self.staying, folder), _have_rows_in(self.going, folder)
            return data if is_staying and not is_going else b""
        if not is_staying:
            return b""
        if not is_going and not self._shares_a_table(source):
            return data
        sheets = {sheet.source: self._sheet(sheet) for sheet in sheets_in(source, member, data)}
        if member.is_workbook:
            return _workbook({name.removeprefix(f"{source} › "): rows for name, rows in sheets.items()})
        return _delimited(sheets.get(source, []))

    def _shares_a_table(self, source: str) -> bool:
        """A table with a column of names may hold rows of those who go, none of which could be read."""
        return any("#" in subject.key and _have_rows_in([subject], source) for subject in self.staying)

    def _sheet(self, sheet: Sheet) -> Rows:
        own_lines = _lines_of(self.staying, sheet.source)
        if not own_lines:
            return []
        rows = sheet.first_rows(sys.maxsize)
        going_lines = _lines_of(self.going, sheet.source)
        column = _column_of_names(rows, own_lines)
        if column is None and not going_lines:
            return [cells for _, cells in rows]
        omissions = [omission for omission in self.contents.left_out.omissions if omission.source == sheet.source]
        left_out = {line for omission in omissions for line in omission.lines.tolist()}
        first_line = min(*own_lines, *going_lines, sys.maxsize)
        names = set(own_lines.values())
        going_names = {subject.name for subject in self.going}

        def stays(line: int, cells: Sequence[str]) -> bool:
            name = cells[column].strip() if column is not None and column < len(cells) else None
            is_header = line not in left_out and name not in going_names and (line < first_line or name is not None)
            return line not in going_lines and (line in own_lines or name in names or is_header)

        return [cells for line, cells in rows if stays(line, cells)]


def _with_sources(file_name: str, subject: Subject) -> Subject:
    """A study's rows do not say where they lie, but its key does."""
    if not subject.is_study:
        return subject
    source = f"{file_name} › {subject.key.removeprefix(' › ')}" if subject.key else file_name
    return replace(subject, rows=subject.rows.assign(file=source))


def _sources(subject: Subject) -> list[str]:
    return list(subject.rows.file.unique())


def _have_rows_in(subjects: Sequence[Subject], source: str) -> bool:
    """In it, or in anything inside it."""
    inside = source if source.endswith("/") else f"{source} › "
    return any(own == source or own.startswith(inside) for subject in subjects for own in _sources(subject))


def _lines_of(subjects: Sequence[Subject], source: str) -> dict[int, str]:
    """With the name of the person on each."""
    return {
        line: subject.name
        for subject in subjects
        if source in _sources(subject)
        for line in subject.rows.line[subject.rows.file == source].tolist()
    }


def _column_of_names(rows: Sequence[NumberedRow], names_by_line: dict[int, str]) -> int | None:
    own_rows = [(names_by_line[line], cells) for line, cells in rows if line in names_by_line]
    probed = own_rows[:: len(own_rows) // _ROWS_PROBED + 1]
    votes = Counter(index for name, cells in probed for index, cell in enumerate(cells) if cell.strip() == name)
    return next((index for index, count in votes.items() if count == len(probed)), None)


def _delimited(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _workbook(sheets: dict[str, Rows]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for name, rows in sheets.items():
        if rows:
            sheet = book.create_sheet(name if len(sheets) > 1 else None)
            for row, cells in enumerate(rows, 1):
                for column, text in enumerate(cells, 1):
                    sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", text)).data_type = "s"  # never a formula
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
