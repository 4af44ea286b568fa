"""A laboratory's HbA1c, beside the GMI of the weeks before it."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR
from glucoscope.core.period import DAY, Period
from glucoscope.core.person import Note, NoteKind, Person
from glucoscope.review.scope import Scope

WEEKS_BEFORE = 12
FEWEST_WORN_DAYS = round(ENOUGH_DAYS * ENOUGH_WEAR / 100)
PLAUSIBLE_PERCENT = (3, 20)

# The master equation between the NGSP's percent and the IFCC's mmol/mol.
_SLOPE = 0.09148
_INTERCEPT = 2.152


@dataclass(frozen=True)
class Gmi:
    period: Period
    worn_days: float  # the time that its readings stand for
    percent: float | None = None  # these two are None with too few
    mmol_mol: float | None = None


@dataclass(frozen=True)
class LabResult:
    note: Note
    percent: float
    gmi: Gmi

    @property
    def date(self) -> pd.Timestamp:
        return self.note.period.start


def to_percent(mmol_mol: float) -> float:
    return _SLOPE * mmol_mol + _INTERCEPT


def to_mmol_mol(percent: float) -> float:
    return (percent - _INTERCEPT) / _SLOPE


def gmi_before(person: Person, date: pd.Timestamp) -> Gmi:
    weeks = Scope(person, Period(date - 7 * WEEKS_BEFORE * DAY, date))
    if not weeks.has_sensor:
        return Gmi(weeks.period, 0)
    metrics = weeks.require_sensor()
    worn_days = metrics.weight / DAY_MIN
    if worn_days < FEWEST_WORN_DAYS:
        return Gmi(weeks.period, worn_days)
    return Gmi(weeks.period, worn_days, metrics.gmi, metrics.gmi_mmol_mol)


def lab_results(person: Person) -> list[LabResult]:
    """The latest first."""
    notes = reversed(person.notes_of(NoteKind.HBA1C))
    return [LabResult(note, note.value, gmi_before(person, note.period.start)) for note in notes if note.value]
