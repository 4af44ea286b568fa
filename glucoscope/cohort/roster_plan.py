"""What a roster would create and change. A row finds its patient by record number, and never by a guess."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from glucoscope.cohort.labels import comparable
from glucoscope.cohort.reasons import BadSheet, SkipReason
from glucoscope.cohort.roster_rows import RosterRow, RosterRows
from glucoscope.cohort.sheets import SkippedRow, nothing_usable
from glucoscope.core.errors import Unavailable
from glucoscope.core.patient import Patient


@dataclass(frozen=True)
class KnownPatient:
    id: str
    filed_as: str
    patient: Patient
    attributes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class PlannedRow:
    number: int
    before: KnownPatient | None  # None where the patient is new
    after: KnownPatient
    has_namesake: bool = False  # they are new, and someone with no record number has their name

    @property
    def is_change(self) -> bool:
        return self.before is not None and self.before != self.after


@dataclass(frozen=True)
class RosterPlan:
    rows: list[PlannedRow]
    skipped: list[SkippedRow]

    @property
    def created(self) -> list[PlannedRow]:
        return [row for row in self.rows if row.before is None]

    @property
    def changed(self) -> list[PlannedRow]:
        return [row for row in self.rows if row.is_change]

    @property
    def namesakes(self) -> int:
        return sum(row.has_namesake for row in self.rows)


def plan_roster(
    roster: RosterRows, known: Sequence[KnownPatient], can_create: bool, match_names: bool = False
) -> RosterPlan:
    """With `match_names`, a new record number goes to the one person of that name who has none yet."""
    finder = _Finder(roster, known, can_create, match_names)
    planned = []
    skipped = list(roster.skipped)
    first_rows: dict[tuple[str, str], RosterRow] = {}
    for row in roster.rows:
        found = finder.find(row)
        name = row.person or row.patient.name or row.patient.record_number
        if isinstance(found, SkipReason):
            skipped.append(SkippedRow(row.number, found, name))
            continue
        keys = [("id", found.id if found else ""), ("number", comparable(row.patient.record_number))]
        earlier = [first for key in keys if key[1] and (first := first_rows.setdefault(key, row)) is not row]
        if not earlier:
            planned.append(_changing(row, found) if found else finder.creating(row))
        elif replace(earlier[0], number=row.number, person=row.person) == row:
            skipped.append(SkippedRow(row.number, SkipReason.REPEAT, name))
        else:
            raise Unavailable(BadSheet.REPEATED_PERSON, row=row.number, other_row=earlier[0].number, person=name)
    if not planned:
        raise nothing_usable(skipped)
    return RosterPlan(planned, sorted(skipped))


class _Finder:
    def __init__(self, roster: RosterRows, known: Sequence[KnownPatient], can_create: bool, match_names: bool) -> None:
        self._can_create = can_create
        self._match_names = match_names
        self._rows_named = Counter(comparable(_name_in(row)) for row in roster.rows)
        self._by_number = {comparable(one.patient.record_number): one for one in known}
        self._by_name: dict[str, list[KnownPatient]] = defaultdict(list)
        for one in known:
            for name in {comparable(one.filed_as), comparable(one.patient.name)}:
                self._by_name[name].append(one)

    def find(self, row: RosterRow) -> KnownPatient | SkipReason | None:
        """None for someone new."""
        if not row.patient.record_number:
            return self._find_without_number(row)
        named = self._named(row.person)
        if holder := self._by_number.get(comparable(row.patient.record_number)):
            if named and holder not in named:
                raise Unavailable(BadSheet.TWO_PATIENTS, row=row.number, person=row.person, other=holder.patient.name)
            return holder
        name = _name_in(row)
        if not row.person and self._match_names and self._rows_named[comparable(name)] == 1:
            named = [one for one in self._named(name) if not _are_born_apart(one.patient, row.patient)]
        unnumbered = [one for one in named if not one.patient.record_number]
        if len(unnumbered) > 1:
            return SkipReason.AMBIGUOUS_PERSON
        if unnumbered:
            return unnumbered[0]
        if not self._can_create:
            return SkipReason.UNKNOWN_PERSON
        return None if name else SkipReason.NO_PERSON

    def creating(self, row: RosterRow) -> PlannedRow:
        """They are filed with their record number where the name alone would not tell them apart."""
        patient = replace(row.patient, name=_name_in(row))
        namesakes = self._named(patient.name)
        filed_as = row.person or patient.name
        if self._named(filed_as) or (filed_as == patient.name and self._rows_named[comparable(filed_as)] > 1):
            filed_as = f"{filed_as} ({patient.record_number})"
        after = KnownPatient("", filed_as, patient, _filled(row.attributes))
        return PlannedRow(row.number, None, after, any(not one.patient.record_number for one in namesakes))

    def _find_without_number(self, row: RosterRow) -> KnownPatient | SkipReason:
        if not row.person:
            return SkipReason.NO_RECORD_NUMBER if row.patient.name else SkipReason.NO_PERSON
        named = self._named(row.person)
        if len(named) > 1:
            return SkipReason.AMBIGUOUS_PERSON
        return named[0] if named else SkipReason.UNKNOWN_PERSON

    def _named(self, name: str) -> list[KnownPatient]:
        return self._by_name.get(comparable(name), [])


def _changing(row: RosterRow, before: KnownPatient) -> PlannedRow:
    """A blank cell clears an attribute, but no detail."""
    patient = row.patient.filled_from(before.patient)
    is_same = all(before.attributes.get(name, "") == value for name, value in row.attributes.items())
    attributes = before.attributes if is_same else _filled({**before.attributes, **row.attributes})
    return PlannedRow(row.number, before, replace(before, patient=patient, attributes=attributes))


def _name_in(row: RosterRow) -> str:
    return row.patient.name or row.person


def _filled(attributes: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in attributes.items() if value}


def _are_born_apart(first: Patient, second: Patient) -> bool:
    return bool(first.birth_date and second.birth_date) and first.birth_date != second.birth_date
