"""The choices that Glucoscope 0.1.0 made unasked, as ordinary answers. Its patterns are history: never edit them."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property, partial
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from glucoscope.core.arrays import Array, as_timedelta
from glucoscope.core.errors import GlucoscopeError, Question
from glucoscope.core.offsets import offsets_at
from glucoscope.core.rows import is_one_of
from glucoscope.core.units import Unit
from glucoscope.readers.answers import LAYOUTS, MONTH_FIRST, NO_COLUMN, Answers, LayoutAnswer, column_called
from glucoscope.readers.contents import FileContents, Subject, without_endings
from glucoscope.readers.draft import Draft
from glucoscope.readers.files import read_stored
from glucoscope.readers.finder import may_hold_sheets, recognise, sections, sheets_in
from glucoscope.readers.formats import GENERAL_TABLE, apple_health
from glucoscope.readers.general.layout import Layout, column_keys, layout_key
from glucoscope.readers.general.layout_inference import infer_layout, propose_layout
from glucoscope.readers.general.times import assign_times
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.roles import Meaning, Role
from glucoscope.readers.tables.archives import Allowance, members, read_all
from glucoscope.readers.tables.dates import is_date
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.stamps import Stamps, parse_stamps
from glucoscope.readers.tables.table import Table, find_names
from glucoscope.readers.zones import check_zone
from glucoscope.storage.editing.shared_files import with_aliases
from glucoscope.storage.imports.incoming import read_asking

_GLUCOSE = (
    r"(?!.*(rate|change|trend|target|unit$|type|source))"
    r"(.*(gluco|gluko|glyc[eé]m|gl[iu]cem|sugar|zucker|suiker|sukker|socker|bgvalue).*"
    r"|(gl|bg|sg|sgv|cgm|cbg|egv|bgl|bz)(value|level|reading)?(mgdl|mmoll?)?)"
)
_VAGUE_GLUCOSE = r"value|reading|result|level|wert|valeur|valor|waarde|(?!.*keton).*(mgdl|mmoll?)"
_TIME = r".*(time|date|zeit|datum|fecha|heure|tijd|dato|epoch).*|ts"
_PERSON = r"(person|patient|subject|participant|user|usubj)(id|name)?|ptid|pid|id|name"
_AMOUNTS = {
    Role.BASAL_RATE: r"basalrate(uh|uhr|unitsh)",
    Role.LONG_ACTING: r".*(longacting|nph|glargine|lantus|levemir|tresiba).*|basal(insulin|dose)(u|units)?",
    Role.BOLUS: r"(?!.*(type|selected|estimate|duration|total|number))(.*bolus.*|(rapid|fast).*)",
    Role.INSULIN: r"insuline?a?(dose|value|delivered)?(u|iu|ie|e|units?)?",
    Role.CARBS: r"(?!.*ratio)(carb.*|cho|kohlenhydrat.*|glucides.*|koolhydra.*|mealg)",
}
_UNKNOWN_DATES = r"\d-\d\d-\d\d-\d|[a-z]{3}\d+:"
_UNKNOWN_FORMATS = ("Diasend", "OhioT1DM", "Open mHealth", "Predictions")
_READ_AS_ANY_TABLE = ("Table", "Lingo", "T1D-UOM", "glucometerutils")
_OLD_WORKBOOK = re.compile(r"\.xls( › |$)", re.IGNORECASE)
_COPY_NUMBER = re.compile(r"\(\d+\)$")
_WINTER_AND_SUMMER = (datetime(2024, 1, 15), datetime(2024, 7, 15))


@dataclass
class Version1Original:
    path: Path
    name: str
    stored_answers: Answers

    @property
    def answers(self) -> Answers:
        """With which today's readers ask nothing more."""
        return self.contents.answers

    @cached_property
    def contents(self) -> FileContents:
        answers = self.stored_answers
        for format_name, table in self._tables:
            if format_name == GENERAL_TABLE.name and (answer := _layout_answer(table, answers)):
                answers = answers.with_answer(LAYOUTS, answer.as_text(layout_key(table)))
        return read_asking(partial(read_stored, self.path, name=self.name), answers, self._unasked_answer)[1]

    def key_today(self, key: str, taken: Collection[str] = ()) -> str:
        """Today's readers may name a person otherwise, or find more in the file beside them."""
        if copy := self._one_of_two_downloads(key):
            return copy
        if any(subject.key == key for subject in self.contents.subjects):
            return key
        free = [subject for subject in self.contents.subjects if subject.key not in taken and self._was_read(subject)]
        fitting = [subject.key for subject in free if not key or _was_called(subject, key)]
        return fitting[0] if len(fitting) == 1 else key

    def holds_someone_deleted(self, stored_keys: set[str]) -> bool:
        """Nobody has asked for their erasure now, so a file that today's readers part otherwise is left alone."""
        subjects = self.contents.subjects
        was_alone = with_aliases(self.contents, stored_keys) != stored_keys  # the others have become readable since
        is_parted_alike = stored_keys <= {subject.key for subject in subjects}
        missing = [subject for subject in subjects if subject.key not in stored_keys]
        return is_parted_alike and not was_alone and any(map(self._was_read, missing))

    def on_written_clock(self, subject: Subject) -> Subject:
        """Sets `old_time`. A time stood as written, but one with an offset was moved to any zone that was given."""
        rows = subject.rows
        old_time = rows.old_time.to_numpy(copy=True)
        for table, stamps in self._written_stamps:
            is_in_table = is_one_of(rows.file, table.source) & np.isin(rows.line, table.lines)
            place = np.searchsorted(table.lines, rows.line[is_in_table])
            written = self._in_their_order(stamps, place, rows.time.to_numpy()[is_in_table])
            if zone := self.stored_answers.timezone:
                offset_min = stamps.offset_min[place].astype(float)
                utc = written - as_timedelta(np.nan_to_num(offset_min))
                local = utc + as_timedelta(np.nan_to_num(offsets_at(utc, check_zone(zone))))
                written = np.where(np.isnan(offset_min), written, local)
            old_time[is_in_table] = written
        return replace(subject, rows=rows.assign(old_time=old_time))

    def _in_their_order(self, stamps: Stamps, place: Array, today: Array) -> Array:
        """Day first or month first: whichever is nearer to today's reading of these rows, or else can be read."""

        def fit(time: Array) -> tuple[int, int]:
            return (np.abs(time[place] - today) <= np.timedelta64(1, "D")).sum(), (~np.isnat(time)).sum()

        orders = [stamps.day_first, stamps.month_first]
        if self.stored_answers.date_order == MONTH_FIRST:
            orders.reverse()
        return max(orders, key=fit)[place]

    def _unasked_answer(self, question: Question) -> str:
        """Times stood as they were written: in UTC, or for Apple Health at the offset of the day of the export."""
        if question.topic == "timezone":
            offsets_min = [stamps.offset_min for _, stamps in self._health_stamps]
            return _zone_at(float(np.nanmax(offsets_min[0])) if offsets_min else 0)
        return {"response_unit": "s", "group_column": NO_COLUMN}.get(question.topic, "")

    def _was_read(self, subject: Subject) -> bool:
        if subject.is_study:
            return True
        sources = [source for source in subject.rows.file.unique() if not _OLD_WORKBOOK.search(source)]
        if subject.route in _READ_AS_ANY_TABLE:
            return any(
                table.source in sources and _had_readings(table, self.stored_answers) for _, table in self._tables
            )
        return bool(sources) and subject.route not in _UNKNOWN_FORMATS

    def _one_of_two_downloads(self, key: str) -> str:
        """In one zip, "entries.json" and "entries (1).json" were two people. Each is now known by its own member."""
        for subject in self.contents.subjects:
            paths = [] if subject.is_study or subject.key else _members_of(subject)
            numbers = ["".join(_COPY_NUMBER.findall(without_endings(path))) for path in paths]
            own_number = "".join(_COPY_NUMBER.findall(key))
            if len(set(numbers)) > 1 and numbers.count(own_number) == 1:
                return paths[numbers.index(own_number)]
        return ""

    @cached_property
    def _tables(self) -> list[tuple[str, Table]]:
        """Those of no format that 0.1.0 knew, with the name of today's."""
        tables = []
        with self.path.open("rb") as stream:
            for member in filter(may_hold_sheets, members(stream, Allowance())):
                for sheet in sheets_in(member.source_in(self.name), member, read_all(member.stream)):
                    with suppress(GlucoscopeError):
                        found = recognise(sheet, self.stored_answers)
                        if found.format.name in _READ_AS_ANY_TABLE:
                            parts = sections(sheet, found, LeftOut())
                            tables += [(found.format.name, part.table) for part in parts if len(part.table)]
        return tables

    @cached_property
    def _health_stamps(self) -> list[tuple[Table, Stamps]]:
        with self.path.open("rb") as stream:
            tables = [
                apple_health.table(member.source_in(self.name), member.stream, LeftOut())
                for member in members(stream, Allowance())
                if apple_health.is_start(member.start)
            ]
        return [(table, parse_stamps(table["startdate"])) for table in tables if len(table)]

    @cached_property
    def _written_stamps(self) -> list[tuple[Table, Stamps]]:
        found = list(self._health_stamps)
        for _, table in self._tables:
            with suppress(GlucoscopeError):
                layout = _with_times(table, self.stored_answers)
                clocks = table.peek(layout.first(Role.CLOCK)) if layout.having(Role.CLOCK) else None
                found.append((table, parse_stamps(table.peek(layout.first(Role.TIME)), clocks, finds_year_first=False)))
        return found


def _layout_answer(table: Table, answers: Answers) -> LayoutAnswer | None:
    """None for a table that today's readers take without a question, and part into the same people."""
    person = _person_column(table)
    glucose = _glucose_column(table, answers)
    with suppress(GlucoscopeError):
        layout = infer_layout(table, Draft(replace(answers, only_if_asked=True)))
        takes_named_column = not answers.glucose_column or glucose is None or glucose in layout.roles
        if layout.first(Role.PERSON) == person and takes_named_column:
            return None
    layout = Layout(table)  # with no roles, a table that was not read stays unread
    if glucose is not None:
        with suppress(GlucoscopeError):
            layout = _as_it_was_taken(table, answers, glucose, person)
    roles = {key: layout.roles.get(index, Role.IGNORE) for index, key in enumerate(column_keys(table))}
    return LayoutAnswer(roles, {text: meaning or Meaning.GLUCOSE for text, meaning in layout.row_types.items()})


def _as_it_was_taken(table: Table, answers: Answers, glucose: int, person: int | None) -> Layout:
    """Today's reading, with 0.1.0's choice wherever that has a doubt."""
    layout = propose_layout(table, _with_times(table, answers).roles | {glucose: Role.GLUCOSE}, LayoutAnswer())
    layout.assign(Role.IGNORE, *layout.having(Role.PERSON))
    if person is not None:
        layout.assign(Role.PERSON, person)
    in_doubt = {index for doubt in layout.doubts for index in doubt.columns}
    for role, pattern in _AMOUNTS.items():
        is_a_total = role is Role.INSULIN and layout.having(Role.BOLUS)
        if not is_a_total:
            layout.assign(role, *in_doubt.intersection(find_names(table.header, pattern)[:1]) - layout.roles.keys())
    return layout


def _with_times(table: Table, answers: Answers) -> Layout:
    roles = dict.fromkeys(_columns_of_unknown_dates(table), Role.IGNORE)
    if (named := column_called(answers.time_column, table)) is not None:
        roles[named] = Role.TIME
    layout = Layout(table, dict(roles))
    assign_times(layout)
    if layout.doubts:
        layout = Layout(table, roles | {layout.doubts[0].columns[0]: Role.TIME})
        assign_times(layout)
    return layout


def _columns_of_unknown_dates(table: Table) -> list[int]:
    return [index for index in range(table.width) if table.peek(index).mostly(_is_unknown_date)]


def _is_unknown_date(text: str) -> bool:
    return is_date(text) and bool(re.search(_UNKNOWN_DATES, text, re.IGNORECASE))


def _person_column(table: Table) -> int | None:
    for index in find_names(table.header, _PERSON):
        column = table.peek(index)
        count = len(column.distinct())
        if column.filled.any() and (count == 1 or 2 * count <= len(table)):
            return index
    return None


def _glucose_column(table: Table, answers: Answers) -> int | None:
    if answers.glucose_column:
        return column_called(answers.glucose_column, table)
    numeric = [index for index in range(table.width) if table.peek(index).mostly(is_number)]
    if not table.header:
        return numeric[0] if len(numeric) == 1 else None
    for pattern in (_GLUCOSE, _VAGUE_GLUCOSE):
        named = [index for index in find_names(table.header, pattern) if index not in find_names(table.header, _TIME)]
        if named:
            return max(named, key=lambda index: (index in numeric, Unit.named_in(table.title(index)) is Unit.MGDL))
    return None


def _had_readings(table: Table, answers: Answers) -> bool:
    return _glucose_column(table, answers) is not None and not _columns_of_unknown_dates(table)


def _was_called(subject: Subject, key: str) -> bool:
    """By ASCII letters alone, since 0.1.0 took every 8-bit text for Western. A study's files now name their person."""
    if _ascii_part(key) in (_ascii_part(subject.key), _ascii_part(subject.name)):
        return True
    return subject.belongs_to.startswith("person:") and key in _members_of(subject)


def _ascii_part(text: str) -> bytes:
    return text.encode("ascii", "ignore")


def _members_of(subject: Subject) -> list[str]:
    return [source.partition(" › ")[2] for source in subject.rows.file.unique()]


def _zone_at(offset_min: float) -> str:
    """One that keeps this offset all year, if there is one."""

    def fit(zone: str) -> tuple[int, bool, bool]:
        offsets = [ZoneInfo(zone).utcoffset(day) for day in _WINTER_AND_SUMMER]
        return offsets.count(timedelta(minutes=offset_min)), zone == "UTC", zone.startswith("Etc/GMT")

    return max(sorted(available_timezones()), key=fit)
