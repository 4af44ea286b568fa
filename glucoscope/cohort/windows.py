"""A trial's windows: for each person and visit, the dates whose readings count."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import combinations

import pandas as pd

from glucoscope.cohort.reasons import BadSheet
from glucoscope.cohort.sheets import PERSON, Sheet, SheetRow, rows_of
from glucoscope.model.errors import Unavailable
from glucoscope.model.members import Member
from glucoscope.model.period import DAY, Period

ARM = "arm"
WHOLE_RECORD = "all"

_NEEDED = ("visit", "start", "end")
_PLAUSIBLE_YEARS = range(1901, 2200)


@dataclass(frozen=True)
class Window:
    row: int  # in the file
    person_id: str
    person: str
    visit: str
    start: date
    end: date  # included
    arm: str = ""
    covariates: tuple[tuple[str, str], ...] = ()  # names and values, which may be blank

    @property
    def period(self) -> Period:
        return Period(pd.Timestamp(self.start), pd.Timestamp(self.end) + DAY)


@dataclass(frozen=True)
class PlannedVisit:
    name: str
    first_day: int  # a person's start is day 1
    days: int

    def dates(self, start: date) -> tuple[date, date]:
        first = start + timedelta(days=self.first_day - 1)
        return first, first + timedelta(days=self.days - 1)


def read_windows(sheet: Sheet, members: Sequence[Member]) -> list[Window]:
    """An arm need be given on only one of a person's rows."""
    rows = rows_of(sheet, members, _NEEDED)
    arms = _arms(rows)
    windows = [_window(row, arms.get(row.member.id, "")) for row in rows]
    for own_windows in by_person(windows).values():
        for earlier, later in combinations(own_windows, 2):
            _check_apart(earlier, later)
    return windows


def start_dates(members: Sequence[Member], texts: Mapping[str, str]) -> dict[str, date]:
    """From a roster's column, by id. Whoever has none has no start."""
    starts = {}
    for member in members:
        if text := texts.get(member.id):
            start = _date_of(text)
            if start is None:
                raise Unavailable(BadSheet.NO_START, person=member.name, text=text)
            starts[member.id] = start
    return starts


def planned_windows(
    members: Sequence[Member],
    starts: Mapping[str, date],
    visits: Sequence[PlannedVisit],
    columns: Mapping[str, Mapping[str, str]],
) -> list[Window]:
    """The same visits for everyone who has a start. `starts` and `columns`, the arm and covariates, are by id."""
    rows = []
    for member in members:
        if member.id in starts:
            for visit in visits:
                start, end = visit.dates(starts[member.id])
                own = {PERSON: member.name, "visit": visit.name, "start": start, "end": end}
                rows.append({**columns.get(member.id, {}), **own})
    if not rows:
        raise Unavailable(BadSheet.NO_ROWS)
    return read_windows(pd.DataFrame(rows), members)


def whole_record(member: Member) -> Window:
    span = member.load().original.span
    return Window(0, member.id, member.name, WHOLE_RECORD, span.start.date(), (span.end - DAY).date())


def by_person(windows: Iterable[Window]) -> dict[str, list[Window]]:
    """By their id."""
    grouped: dict[str, list[Window]] = {}
    for window in windows:
        grouped.setdefault(window.person_id, []).append(window)
    return grouped


def windows_table(windows: Iterable[Window]) -> pd.DataFrame:
    """As a windows file."""
    rows = [
        {PERSON: window.person, "visit": window.visit, "start": window.start, "end": window.end, ARM: window.arm}
        | dict(window.covariates)
        for window in windows
    ]
    return pd.DataFrame(rows)


def _arms(rows: Sequence[SheetRow]) -> dict[str, str]:
    first_rows: dict[str, SheetRow] = {}
    for row in rows:
        if row.cells.get(ARM):
            first = first_rows.setdefault(row.member.id, row)
            if first.cells[ARM] != row.cells[ARM]:
                raise Unavailable(BadSheet.TWO_ARMS, row=row.number, other_row=first.number, person=row.member.name)
    return {person_id: row.cells[ARM] for person_id, row in first_rows.items()}


def _window(row: SheetRow, arm: str) -> Window:
    start = _date_in(row, "start")
    end = _date_in(row, "end")
    if end < start:
        raise Unavailable(BadSheet.REVERSED, row=row.number)
    covariates = tuple((name, value) for name, value in row.cells.items() if name not in (*_NEEDED, ARM))
    return Window(row.number, row.member.id, row.member.name, row.required("visit"), start, end, arm, covariates)


def _date_in(row: SheetRow, column: str) -> date:
    text = row.required(column)
    day = _date_of(text)
    if day is None:
        raise Unavailable(BadSheet.NOT_A_DATE, row=row.number, column=column, text=text)
    return day


def _date_of(text: str) -> date | None:
    """A workbook or a DataFrame gives a date as its midnight."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    if moment.year not in _PLAUSIBLE_YEARS or moment.time() != time.min:
        return None
    return moment.date()


def _check_apart(earlier: Window, later: Window) -> None:
    place = {"row": later.row, "other_row": earlier.row, "person": later.person}
    if earlier.visit == later.visit:
        raise Unavailable(BadSheet.REPEATED_VISIT, visit=later.visit, **place)
    if earlier.start <= later.end and later.start <= earlier.end:
        raise Unavailable(BadSheet.OVERLAP, **place)
