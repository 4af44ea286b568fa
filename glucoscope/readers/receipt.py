"""What was taken from a file, in figures that a person can check against their device."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.model.kinds import DOSE_KINDS
from glucoscope.model.period import DAY, Period
from glucoscope.readers.files import FileContents, Subject
from glucoscope.text.words import count


@dataclass(frozen=True)
class Receipt:
    file: str
    facts: dict[str, str]
    left_out: dict[str, int]  # rows by reason, for the whole file
    faults: int


def receipt_of(contents: FileContents, subject: Subject) -> Receipt:
    facts = _study_facts(subject.rows) if subject.is_study else _person_facts(subject.rows)
    faults = sum(len(omission.lines) for omission in contents.left_out.faults)
    return Receipt(contents.name, {"Format": ", ".join(contents.formats), **facts}, contents.left_out.counts(), faults)


def _person_facts(rows: pd.DataFrame) -> dict[str, str]:
    def total(kinds: tuple[str, ...], unit: str, one: str) -> str:
        values = rows.value[rows.kind.isin(kinds)]
        return (
            f"{values.sum():,.1f}".removesuffix(".0") + f" {unit} in {count(len(values), one)}"
            if len(values)
            else "not recorded"
        )

    kinds = rows.kind.value_counts()
    names = {"sensor": "sensor reading", "scan": "scan", "meter": "fingerstick"}
    readings = [count(int(kinds[kind]), name) for kind, name in names.items() if kinds.get(kind)]
    return {
        "Dates": str(Period(rows.time.min().normalize(), rows.time.max().normalize() + DAY)),
        "Unit": " and ".join(unit for unit in rows.source_unit.unique() if unit) or "no glucose",
        "Readings": ", ".join(readings) or "none",
        "Insulin": total(DOSE_KINDS, "U", "dose"),
        "Carbs": total(("carbs",), "g", "meal"),
    }


def _study_facts(rows: pd.DataFrame) -> dict[str, str]:
    return {
        "Participants": f"{rows.participant.nunique():,} in {count(rows.group.nunique(), 'group')}",
        "Tests": f"{len(rows[['participant', 'test']].drop_duplicates()):,}",
        "Trials": f"{len(rows):,}",
    }
