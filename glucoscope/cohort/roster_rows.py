"""A roster's rows as details and attributes, before anyone is matched to them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date

from glucoscope.cohort.labels import comparable, value_in
from glucoscope.cohort.patient_columns import (
    HEADINGS,
    DateOrder,
    birth_dates_in,
    can_be_born_on,
    detail_headed,
    diabetes_type_in,
    has_short_year,
    order_shown_by,
)
from glucoscope.cohort.reasons import BadSheet, SkipReason
from glucoscope.cohort.sheets import IGNORED, PERSON, PERSON_PATTERN, Header, Sheet, SkippedRow, find_header
from glucoscope.core.errors import Unavailable
from glucoscope.core.patient import LONGEST_DETAIL, Patient, tidy
from glucoscope.readers.tables.table import find_names

RECORD_NUMBER = "record_number"

_NAME_PARTS = (r"(first|given)names?|forenames?|vorname", r"(last|family)name|surname|nachname")


@dataclass(frozen=True)
class RosterRow:
    number: int
    person: str  # the name that they are filed under, where the row gives it
    patient: Patient
    attributes: Mapping[str, str]


@dataclass(frozen=True)
class RosterRows:
    rows: list[RosterRow]
    skipped: list[SkippedRow]


def roster_header(sheet: Sheet, known: Collection[str] = ()) -> Header:
    """`known` are the names that people are filed under, in their comparable form."""
    return find_header(sheet, lambda cells, below: _columns(cells, below, known), [PERSON], or_else=RECORD_NUMBER)


def roster_rows(sheet: Sheet, known: Collection[str], order: DateOrder | None = None) -> RosterRows:
    header = roster_header(sheet, known)
    columns = header.columns
    skipped = [SkippedRow(number, SkipReason.TITLE) for number in header.lines if number < header.number]
    lines = {}
    for number, line in header.below.items():
        if len(line) > len(columns):
            skipped.append(SkippedRow(number, SkipReason.TOO_MANY_CELLS))
        else:
            values = line + [""] * (len(columns) - len(line))
            lines[number] = {name: value for name, value in zip(columns, values, strict=True) if name not in IGNORED}
    born = _birth_dates({number: value_in(cells.pop("birth_date", "")) for number, cells in lines.items()}, order)
    name_parts = [columns[place] for pattern in _NAME_PARTS for place in find_names(columns, pattern)]
    if "name" not in columns and len(name_parts) == len(_NAME_PARTS):
        for cells in lines.values():
            cells["name"] = " ".join(cells.pop(part) for part in name_parts)
    rows = [_row(number, cells, born.get(number)) for number, cells in lines.items()]
    return RosterRows(rows, skipped)


def _columns(headings: list[str], lines: Collection[list[str]], known: Collection[str]) -> list[str]:
    """With record numbers, a column of names says what people are called. Without, it may say who they are."""

    def people_named(place: int) -> int:
        return sum(comparable(cells[place]) in known for cells in lines if place < len(cells))

    columns = [heading.lower() for heading in headings]
    places = find_names(columns, PERSON_PATTERN)
    if find_names(columns, HEADINGS[RECORD_NUMBER]):
        if not find_names(columns, HEADINGS["name"]):
            columns = ["name" if column == "patient" else column for column in columns]
        # A column such as "ID" may be anyone's numbering, so only "person" says whose files these are.
        places = []
    if places and PERSON not in columns:
        columns[max(places, key=people_named)] = PERSON
    return [detail_headed(column) or column for column in columns]


def _row(number: int, cells: dict[str, str], born: date | None) -> RosterRow:
    person = cells.pop(PERSON, "")
    name = tidy(cells.pop("name", ""))
    record_number, clinician = (tidy(value_in(cells.pop(column, ""))) for column in (RECORD_NUMBER, "clinician"))
    if max(map(len, (name, record_number, clinician))) > LONGEST_DETAIL:
        raise Unavailable(BadSheet.LONG_DETAIL, row=number, most=LONGEST_DETAIL)
    diagnosis = value_in(cells.pop("diabetes_type", ""))
    diabetes_type = diabetes_type_in(diagnosis)
    if diagnosis:  # for words such as "LADA" or "prediabetes" no code is guessed, and they stay as an attribute
        cells["diagnosis as written"] = "" if diabetes_type else diagnosis
    return RosterRow(number, person, Patient(name, born, record_number, diabetes_type, clinician), cells)


def _birth_dates(texts: Mapping[int, str], order: DateOrder | None) -> dict[int, date]:
    """By row. All have one order of day and month."""
    order = order or order_shown_by(texts.values())
    born = {}
    for row, text in texts.items():
        if not text:
            continue
        if has_short_year(text):
            raise Unavailable(BadSheet.SHORT_BIRTH_YEAR, row=row, text=text)
        dates = birth_dates_in(text)
        if order is None and any(dates) and dates.day_first != dates.month_first:
            raise Unavailable(BadSheet.OPEN_BIRTH_DATE, row=row, text=text)
        day = dates.under(order)
        if day is None or not can_be_born_on(day):
            raise Unavailable(BadSheet.NOT_A_BIRTH_DATE, row=row, text=text)
        born[row] = day
    return born
