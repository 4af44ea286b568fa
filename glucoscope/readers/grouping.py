"""Grouping the tables of one file into its exports: usually one, but a zip may hold several people's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from glucoscope.core.errors import GlucoscopeError, OpenQuestionError, UnreadableError
from glucoscope.core.kinds import GLUCOSE_KINDS, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.rows import is_one_of
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents, Subject, stem, without_endings
from glucoscope.readers.draft import SENSOR_OR_METER, Draft
from glucoscope.readers.finder import Sheet, recognise, sections
from glucoscope.readers.finishing.rows import finished_rows
from glucoscope.readers.format import Format
from glucoscope.readers.formats import GENERAL_FORMATS, GENERAL_TABLE, trial_table
from glucoscope.readers.general.question import LayoutQuestion
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.refusals import EmptyExportError, UnrelatedTableError, WholeFileError
from glucoscope.readers.roles import AMOUNT_ROLES, READING_ROLES
from glucoscope.readers.source_labels import source_label
from glucoscope.readers.tables.archives import Allowance
from glucoscope.readers.tables.dates import dates_in, is_date
from glucoscope.readers.tables.table import Table
from glucoscope.readers.tables.twin_times import on_one_clock

_COPY_NUMBER = re.compile(r" ?\(\d{1,3}\)$")  # what a browser adds to the name of a second download
_DIARY_NOT_READ = Message("Not read until you add the file again and answer a question about this table.")
_PATH_MARKS = "-_ ./"


@dataclass(frozen=True)
class Location:
    """Where in a file a table lies, and the answers that hold there."""

    source: str
    path: str  # within the archive, if there is one
    answers: Answers
    sheet: str = ""  # such as " › Sheet2", where a workbook has several
    needed_repair: bool = False  # it has a NUL, is JSON in UTF-16 or the like, which earlier versions refused

    def among_several(self) -> "Location":
        return replace(self, answers=replace(self.answers, only_if_asked=True))


@dataclass
class _Export:
    format: Format
    draft: Draft
    folder: str  # or the workbook
    needed_repair: bool = True  # all its parts did

    @property
    def has_glucose(self) -> bool:
        return any(rows.kind.array[0] in (*GLUCOSE_KINDS, SENSOR_OR_METER) for rows in self.draft.parts)


class Grouping:
    def __init__(
        self, name: str, answers: Answers, allowance: Allowance | None = None, with_diaries: bool = True
    ) -> None:
        self.with_diaries = with_diaries  # tables with no amount, which earlier versions passed over
        self.name = name
        self.allowance = allowance or Allowance()
        self.answers = answers
        self.left_out = LeftOut()
        self._exports: dict[str, _Export] = {}
        self._failures: list[tuple[str, GlucoscopeError]] = []

    @contextmanager
    def attempt(self, source: str) -> Iterator[None]:
        """One member, sheet or section that cannot be read does not stop the others."""
        try:
            yield
        except WholeFileError:
            raise
        except GlucoscopeError as error:
            self._failures.append((source, error.with_traceback(None)))

    def read_table(self, format: Format, table: Table, part: Location) -> None:
        draft = Draft(part.answers)
        _read(format, table, draft)
        self._add(format, draft, part)

    def read_sheet(self, sheet: Sheet, part: Location) -> None:
        recognised = recognise(sheet, part.answers)
        format = recognised.format
        draft = Draft(part.answers, title_dates=[day for cell in recognised.above for day in dates_in(cell)])
        tables = []
        for section in sections(sheet, recognised, draft.left_out):
            if section.is_known:
                tables.append(section.table)
            else:
                draft.left_out.add(
                    sheet.source,
                    section.table.lines,
                    Message("In a section that is not read"),
                    place=section.table.place,
                )
                draft.left_out.add_columns(sheet.source, section.table.unread_columns())
        self.allowance.admit_inner_tables(len(tables[1:]))
        tables = [on_one_clock(table) for table in tables if len(table)]
        if recognised.margin:
            part = replace(part, needed_repair=True)

        if format is GENERAL_TABLE and len({tuple(table.header) for table in tables}) > 1:
            draft.answers = part.among_several().answers
            for table in tables:
                with self.attempt(
                    Message("{source}, from {place}", source=sheet.source, place=table.place.of(table.lines[0]))
                ):
                    _read(format, table, draft)
            draft.answers = part.answers
        else:
            for table in tables:
                _read(format, table, draft)
        self._add(format, draft, part)

    def contents(self) -> FileContents:
        self._report_failures()
        self._join_doses_to_their_readings()
        contents = FileContents(self.name, left_out=self.left_out, answers=self.answers)
        once_alone = self._once_alone() if self.answers.is_stored else None
        for key, export in self._exports.items():
            subjects = self._subjects(key if len(self._exports) > 1 else "", export)
            contents.subjects += subjects
            if export is once_alone:
                contents.subjects += [replace(one, key=one.key.removeprefix(key).strip("#")) for one in subjects]
            contents.left_out.absorb(export.draft.left_out)
            contents.used |= export.draft.answers_used
        contents.formats = list(dict.fromkeys(export.format.name for export in self._exports.values()))
        if not contents.subjects and not (self.answers.is_stored and self._exports):
            raise self._nothing_found(contents)
        return contents

    def _once_alone(self) -> _Export | None:
        """The only export of a file is stored with no key, and stays known by that when another becomes readable."""
        if len(self._exports) < 2 or "" in self._exports:
            return None
        plain = [export for export in self._exports.values() if not export.needed_repair]
        plain = [export for export in plain if export.has_glucose] or plain
        return plain[0] if len(plain) == 1 else None

    def _add(self, format: Format, draft: Draft, part: Location) -> None:
        if not self.with_diaries and format is GENERAL_TABLE and _is_diary(draft):
            self.left_out.add_whole(part.source, _DIARY_NOT_READ, fault=True)
            return
        key = _export_key(part.path, format)
        # Sheets of a general table may be different people, unless they name them.
        if part.sheet and format in GENERAL_FORMATS and any(is_one_of(rows.person, "").any() for rows in draft.parts):
            key += part.sheet
        folder = part.path if part.sheet else str(PurePosixPath(part.path).parent)
        export = self._exports.setdefault(key, _Export(format, Draft(part.answers), folder))
        export.draft.absorb(draft)
        export.needed_repair &= part.needed_repair

    def _report_failures(self) -> None:
        # Beside a vendor's own tables, an unknown table is part of that export and not worth a question.
        from_vendor = any(export.format not in GENERAL_FORMATS for export in self._exports.values())
        for source, error in self._failures:
            if isinstance(error, UnrelatedTableError | EmptyExportError):
                self.left_out.add_whole(source, _not_read(error))
            elif not isinstance(error, OpenQuestionError):
                self.left_out.add_whole(source, _not_read(error), fault=not from_vendor)
            elif from_vendor or self._is_beside_the_point(error):
                self.left_out.add_whole(source, _not_read(UnrelatedTableError()))
            elif not self.with_diaries and _is_about_a_diary(error):
                self.left_out.add_whole(source, _DIARY_NOT_READ, fault=True)
            else:
                raise error

    def _is_beside_the_point(self, error: OpenQuestionError) -> bool:
        """A table of steps beside the readings is. One that is laid out like them, but for a name, is not."""
        question = error.question
        if not any(export.has_glucose for export in self._exports.values()):
            return False
        if not isinstance(question, LayoutQuestion):
            return question.topic == "response_column"
        titles = {column.title for column in question.columns}
        headers = [header for export in self._exports.values() for header in export.draft.headers]
        is_alike = any(2 * len(titles.intersection(header)) > len(titles) for header in headers)
        return question.may_be_unrelated and not is_alike

    def _join_doses_to_their_readings(self) -> None:
        """A general table without glucose belongs to the one beside it that has some."""
        tables = {key: export for key, export in self._exports.items() if export.format is GENERAL_TABLE}
        if len(tables) < 2:
            return
        with_glucose: dict[str, list[_Export]] = {}
        for export in tables.values():
            if export.has_glucose:
                with_glucose.setdefault(export.folder, []).append(export)
        for key, export in tables.items():
            beside = with_glucose.get(export.folder, [])
            if len(beside) != 1 or export.has_glucose:
                continue
            if _names_people(export.draft) == _names_people(beside[0].draft):
                beside[0].draft.absorb(export.draft)
                del self._exports[key]

    def _subjects(self, key: str, export: _Export) -> list[Subject]:
        format = export.format
        name = stem(key) if key.strip("/") else stem(self.name)
        whole_export = ""
        if format.part_names and not key:
            whole_export = f"{format.name}:{_export_key(self.name, format)}"
        subjects = []
        for person, rows in finished_rows(export.draft).items():
            subject = Subject(
                key=f"{key}#{person}".strip("#"),
                name=person or name,
                rows=rows,
                belongs_to=f"person:{person}" if person else whole_export,
                route=format.name,
            )
            subjects.append(subject)
        if export.draft.trials:
            subjects.append(Subject(key, name, trial_table.finished_trials(export.draft), is_study=True))
        return subjects

    def _nothing_found(self, contents: FileContents) -> GlucoscopeError:
        if not self._exports and len(self._failures) == 1:
            return self._failures[0][1]
        if not self._exports:
            return UnreadableError(
                Message("Nothing in this file is an export, or a table with a time and a glucose column.")
            )
        format = source_label(contents.formats[0])
        if not contents.left_out.faults:
            return UnreadableError(Message("The file has no usable rows. Its format is “{format}”.", format=format))
        fault = contents.left_out.faults[0]
        return UnreadableError(
            Message(
                "The file has no usable rows. Its format is “{format}”. First problem ({place}): {reason}",
                format=format,
                place=fault.source if fault.is_whole else fault.place.of(fault.lines[0]),
                reason=fault.reason,
            )
        )


def _not_read(error: GlucoscopeError) -> Message:
    return Message("Not read. {cause}", cause=error.message)


def _read(format: Format, table: Table, draft: Draft) -> None:
    format.read(table, draft)
    draft.close(table)


def _is_diary(draft: Draft) -> bool:
    return all(is_one_of(rows.kind, Kind.MEAL, Kind.EXERCISE, Kind.NOTE).all() for rows in draft.parts)


def _is_about_a_diary(error: OpenQuestionError) -> bool:
    """Which of its times counts, in a table that is not seen to hold any number."""
    question = error.question
    if not isinstance(question, LayoutQuestion) or question.may_be_unrelated:
        return False
    columns = question.columns
    asks_for_time = all(any(map(is_date, column.cells)) for column in columns if column.in_doubt)
    return asks_for_time and not any(column.role in (*READING_ROLES, *AMOUNT_ROLES) for column in columns)


def _names_people(draft: Draft) -> bool:
    return not all(is_one_of(rows.person, "").all() for rows in draft.parts)


def _export_key(path: str, format: Format) -> str:
    """Equal for the paths of one export's parts."""
    if not format.part_names:
        return path
    path = _COPY_NUMBER.sub("", without_endings(path))
    return re.sub(format.part_names, "", path, flags=re.IGNORECASE).strip(_PATH_MARKS)
