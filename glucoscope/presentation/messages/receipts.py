"""What was taken from a file, in figures that a person can check against their device."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from glucoscope.core.kinds import AUTOMATIC, DAY_TOTAL_KINDS, DOSE_KINDS, GLUCOSE_KINDS, SETTING_KINDS, Kind
from glucoscope.core.period import DAY, Period
from glucoscope.core.record import happenings
from glucoscope.presentation.messages.words import count
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.paths import merge_subjects

_READING_NAMES = {(Kind.SENSOR,): "sensor reading", (Kind.SCAN,): "scan", (Kind.METER,): "fingerstick"}
_PUMP_NAMES = {
    (Kind.BASAL_RATE, Kind.BASAL_PERCENT): "basal rate",
    (Kind.AUTO_BASAL,): "micro-dose",
    DAY_TOTAL_KINDS: "daily total",
    SETTING_KINDS: "setting",
    (Kind.SITE_CHANGE,): "site change",
    (Kind.SENSOR_CHANGE,): "sensor change",
    (Kind.TEMPORARY_TARGET,): "temporary target",
    (Kind.ALARM,): "alarm",
}
_MAIN_NAMES = {GLUCOSE_KINDS: "reading", DOSE_KINDS: "dose", (Kind.CARBS, Kind.MEAL): "meal"}
_OTHER_KINDS = tuple(kind for kind in Kind if not any(kind in kinds for kinds in _MAIN_NAMES))
_DOUBLED_NAMES = _MAIN_NAMES | {_OTHER_KINDS: "other row"}


@dataclass(frozen=True)
class Receipt:
    file: str
    facts: dict[str, str]
    left_out: dict[str, int]  # rows by reason, for the whole file
    faults: int
    notes: list[str]  # whole sentences: columns and sheets that were not read, and how the file was understood


def receipt_of(contents: FileContents, subject: Subject, known_before: Counter[str] | None = None) -> Receipt:
    """`known_before` is this file's entry in its person's `Record.known_before`."""
    facts = {"Format": ", ".join(contents.formats)}
    if subject.is_study:
        facts |= _study_facts(subject.rows)
    else:
        facts |= _person_facts(subject, known_before or Counter())
    left_out = contents.left_out
    faults = sum(len(omission.lines) for omission in left_out.faults)
    return Receipt(contents.name, facts, left_out.counts(), faults, left_out.notes())


def _person_facts(subject: Subject, known_before: Counter[str]) -> dict[str, str]:
    merged = merge_subjects([subject])
    rows = merged.rows
    by_kind = Counter(rows.kind.value_counts().to_dict())
    time = happenings(rows)
    units = [unit for unit in rows.source_unit.unique() if unit]
    facts = {
        "Dates": str(Period(pd.Timestamp(time.min()).normalize(), pd.Timestamp(time.max()).normalize() + DAY)),
        "Unit": " and ".join(units) or "no glucose",
        "Readings": _listed(by_kind, _READING_NAMES) or "none",
        "Insulin": _insulin(rows[rows.kind.isin(DOSE_KINDS)]),
        "Carbs": _carbs(rows[rows.kind == Kind.CARBS]),
        "Pump and sensor": _listed(by_kind, _PUMP_NAMES),
        "From two devices, counted once": _listed(merged.doubled_within[0], _DOUBLED_NAMES),
        "Also in an earlier file, counted once": _listed(known_before, _DOUBLED_NAMES),
    }
    return {name: text for name, text in facts.items() if text}


def _listed(by_kind: Counter[str], names: Mapping[Any, str]) -> str:
    numbers = {name: sum(by_kind[kind] for kind in kinds) for kinds, name in names.items()}
    return ", ".join(count(number, name) for name, number in numbers.items() if number)


def _insulin(doses: pd.DataFrame) -> str:
    if not len(doses):
        return "not recorded"
    automatic = int((doses.detail == AUTOMATIC).sum())
    if automatic:
        return f"{_total(doses)} U in {count(len(doses), 'dose')}, {automatic:,} of them automatic"
    return f"{_total(doses)} U in {count(len(doses), 'dose')}"


def _carbs(meals: pd.DataFrame) -> str:
    if not len(meals):
        return "not recorded"
    return f"{_total(meals)} g in {count(len(meals), 'meal')}"


def _total(rows: pd.DataFrame) -> str:
    return f"{rows.value.sum():,.1f}".removesuffix(".0")


def _study_facts(rows: pd.DataFrame) -> dict[str, str]:
    return {
        "Participants": f"{rows.participant.nunique():,} in {count(rows.group.nunique(), 'group')}",
        "Tests": f"{len(rows[['participant', 'test']].drop_duplicates()):,}",
        "Trials": f"{len(rows):,}",
    }
