"""A trial's windows: for each person and visit, the dates whose readings count."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cmp_to_key
from itertools import combinations
from statistics import median

import pandas as pd

from glucoscope.cohort.labels import comparable, spellings, value_in
from glucoscope.cohort.members import Member
from glucoscope.cohort.reasons import BadSheet, SkipReason
from glucoscope.cohort.sheets import PERSON, Sheet, SheetRow, SkippedRow, nothing_usable, rows_of
from glucoscope.cohort.trial.sheet_dates import dates_of
from glucoscope.core.errors import Unavailable
from glucoscope.core.period import DAY, Period

ARM = "arm"
WHOLE_RECORD = "all"

_NEEDED = ("visit", "start", "end")
_OTHER_HEADINGS = {
    "visit": r"visit(name|label)?|timepoint|period|phase|window",
    "start": r"(window)?(start|begin|from)(date|day)?|first(date|day)|date(start|from)",
    "end": r"(window)?(end|stop|to|until)(date|day)?|last(date|day)|date(end|to)",
    ARM: r"(study|trial|treatment)arm",
}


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


@dataclass(frozen=True)
class WindowsFile:
    windows: list[Window]
    skipped: list[SkippedRow]


def read_windows(sheet: Sheet, members: Sequence[Member]) -> WindowsFile:
    """An arm need be given on only one of a person's rows. Rows that contradict each other are refused."""
    rows, skipped = rows_of(sheet, members, _OTHER_HEADINGS, _NEEDED)
    arms = _arms(rows)
    dates = dates_of(row.cells[column] for row in rows for column in ("start", "end"))
    by_content: dict[Window, Window] = {}
    for row in rows:
        window = _window(row, arms.get(row.member.id, ""), dates)
        if isinstance(window, SkipReason):
            skipped.append(SkippedRow(row.number, window, row.member.name))
        elif by_content.setdefault(replace(window, row=0), window) is not window:
            skipped.append(SkippedRow(row.number, SkipReason.REPEAT, row.member.name))
    if not by_content:
        raise nothing_usable(skipped)
    windows = list(by_content.values())
    for own_windows in by_person(windows).values():
        for earlier, later in combinations(own_windows, 2):
            _check_apart(earlier, later)
    return WindowsFile(normalised(windows), sorted(skipped))


def normalised(windows: Sequence[Window]) -> list[Window]:
    """With one spelling for each visit, arm and class, a blank for "NA", and each person's visits in date order."""
    visits = spellings(window.visit for window in windows)
    arms = spellings(window.arm for window in windows)
    classes = {
        name: spellings(dict(window.covariates).get(name, "") for window in windows) for name in covariates_in(windows)
    }
    by_date = {key: iter(sorted(own, key=lambda window: window.start)) for key, own in by_person(windows).items()}
    return [
        replace(
            window,
            visit=visits[window.visit],
            arm=value_in(arms[window.arm]),
            covariates=tuple((name, value_in(classes[name][value])) for name, value in window.covariates),
        )
        for window in (next(by_date[place.person_id]) for place in windows)
    ]


def visits_in_order(windows: Sequence[Window]) -> list[str]:
    """By date. People join on different dates, so two visits are ordered as most people had them, if any had both."""
    had_before: Counter[tuple[str, str]] = Counter()
    for own_windows in by_person(windows).values():
        had_before.update(combinations([own.visit for own in sorted(own_windows, key=lambda own: own.start)], 2))
    starts: dict[str, list[int]] = {}
    for window in windows:
        starts.setdefault(window.visit, []).append(window.start.toordinal())

    def later_by(one: str, other: str) -> int:
        return had_before[other, one] - had_before[one, other] or round(median(starts[one]) - median(starts[other]))

    return sorted(sorted(starts), key=cmp_to_key(later_by))


def arms_in(windows: Iterable[Window]) -> list[str]:
    return list(dict.fromkeys(window.arm for window in windows if window.arm))


def covariates_in(windows: Iterable[Window]) -> list[str]:
    return list(dict.fromkeys(name for window in windows for name in dict(window.covariates)))


def start_dates(members: Sequence[Member], texts: Mapping[str, str]) -> dict[str, date]:
    """From a roster's column, by id. Whoever has none has no start."""
    dates = dates_of(texts.values())
    starts = {}
    for member in members:
        if text := value_in(texts.get(member.id, "")):
            if text not in dates:
                raise Unavailable(BadSheet.NO_START, person=member.name, text=text)
            starts[member.id] = dates[text]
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
    read = read_windows(pd.DataFrame(rows), members)
    if read.skipped:  # there is no file whose rows could be listed
        raise nothing_usable(read.skipped)
    return read.windows


def whole_record(member: Member) -> Window:
    span = member.load().original.span
    return Window(0, member.id, member.name, WHOLE_RECORD, span.start.date(), (span.end - DAY).date())


def by_person(windows: Iterable[Window]) -> dict[str, list[Window]]:
    """By their id."""
    grouped: dict[str, list[Window]] = {}
    for window in windows:
        grouped.setdefault(window.person_id, []).append(window)
    return grouped


def periods_by_person(windows: Iterable[Window]) -> dict[str, tuple[Period, ...]]:
    return {person_id: tuple(window.period for window in own) for person_id, own in by_person(windows).items()}


def windows_table(windows: Iterable[Window]) -> pd.DataFrame:
    """As a windows file."""
    rows = [
        {PERSON: window.person, "visit": window.visit, "start": window.start, "end": window.end, ARM: window.arm}
        | dict(window.covariates)
        for window in windows
    ]
    return pd.DataFrame(rows)


def windows_in_table(rows: Sequence[Mapping[str, str]]) -> list[Window]:
    """What `windows_table` wrote, exactly as it stands, for people whose id is their name."""
    return [
        Window(
            row=number,
            person_id=row[PERSON],
            person=row[PERSON],
            visit=row["visit"],
            start=date.fromisoformat(row["start"]),
            end=date.fromisoformat(row["end"]),
            arm=row[ARM],
            covariates=tuple(
                (name, "" if pd.isna(value) else str(value))
                for name, value in row.items()
                if name not in (PERSON, *_NEEDED, ARM)
            ),
        )
        for number, row in enumerate(rows, start=2)
    ]


def _arms(rows: Sequence[SheetRow]) -> dict[str, str]:
    first_rows: dict[str, SheetRow] = {}
    for row in rows:
        if value_in(row.cells.get(ARM, "")):
            first = first_rows.setdefault(row.member.id, row)
            if comparable(first.cells[ARM]) != comparable(row.cells[ARM]):
                raise Unavailable(BadSheet.TWO_ARMS, row=row.number, other_row=first.number, person=row.member.name)
    return {person_id: row.cells[ARM] for person_id, row in first_rows.items()}


def _window(row: SheetRow, arm: str, dates: Mapping[str, date]) -> Window | SkipReason:
    visit, start, end = (row.cells[column] for column in _NEEDED)
    if not visit:
        return SkipReason.NO_VISIT
    if not all(any(map(str.isdigit, text)) for text in (start, end)):
        return SkipReason.NO_DATES
    if start not in dates or end not in dates:
        return SkipReason.NOT_A_DATE
    if dates[end] < dates[start]:
        return SkipReason.REVERSED
    covariates = tuple((name, value) for name, value in row.cells.items() if name not in (*_NEEDED, ARM))
    return Window(row.number, row.member.id, row.member.name, visit, dates[start], dates[end], arm, covariates)


def _check_apart(earlier: Window, later: Window) -> None:
    place = {"row": later.row, "other_row": earlier.row, "person": later.person}
    if comparable(earlier.visit) == comparable(later.visit):
        raise Unavailable(BadSheet.REPEATED_VISIT, visit=later.visit, **place)
    if earlier.start <= later.end and later.start <= earlier.end:
        raise Unavailable(BadSheet.OVERLAP, **place)
