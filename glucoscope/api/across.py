"""The keywords for leaving people out, and their windows."""

import os
import re
from numbers import Integral

import pandas as pd

from glucoscope.api.keywords import TableOrPath, one_of, sheet
from glucoscope.api.selection import Selection
from glucoscope.backtest.across.fold import whole_record
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.task import Training
from glucoscope.backtest.windows import Windows, WindowShape, require_count
from glucoscope.cohort.folds import EACH, FEWEST_FOLDS, FoldPlan
from glucoscope.cohort.reasons import BadSheet
from glucoscope.cohort.sheets import PERSON, read_roster
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.record import Record
from glucoscope.presentation.messages.cohort.sheets import skipped_line
from glucoscope.review.quality.trace_checks import find_faults, refuse_to_score

_FOLD = "fold"
_NUMBER = re.compile(r"-?[0-9.]+")


def fold_plan_of(
    people: Selection, split: str, folds: int | TableOrPath | None, seed: int, prefix: str = ""
) -> FoldPlan | None:
    """A command gives the `prefix` of its options."""
    if not one_of({"time": False, "people": True}, split, f"{prefix}split"):
        if folds is not None or seed:
            raise GlucoscopeError(f"{prefix}folds and {prefix}seed need {prefix}split to be people.")
        return None
    if not isinstance(seed, Integral) or seed < 0:
        raise GlucoscopeError(f"{prefix}seed takes a whole number, 0 or more.")
    if isinstance(folds, pd.DataFrame | os.PathLike):
        return FoldPlan(_folds_in(folds, people))
    if folds is None:
        return FoldPlan(None, int(seed))
    if str(folds).casefold() == EACH:
        return FoldPlan(EACH)
    if isinstance(folds, str) and not _NUMBER.fullmatch(folds):
        return FoldPlan(_folds_in(folds, people))
    if not str(folds).isdecimal() or int(folds) < FEWEST_FOLDS:
        raise GlucoscopeError(
            f"{prefix}folds takes a number from {FEWEST_FOLDS}, {EACH}, or a table of person and fold."
        )
    return FoldPlan(int(folds), int(seed))


def windows_of(people: Selection, shape: WindowShape, every: int) -> Windows:
    require_count(every, "every")
    records = [(member, _training(member.load().record, every)) for member in people.cohort.members]
    trainings = list(people.answered(records))
    if not trainings:
        raise Unavailable(Reason.NO_READINGS)
    return shape.for_training(trainings)


def _training(record: Record, every: int) -> Training | Unavailable:
    if not len(record.sensor):
        return Unavailable(Reason.SENSORS_ONLY if len(record.meter) else Reason.NO_READINGS)
    try:
        refuse_to_score(find_faults(record.sensor))
    except Unavailable as refusal:
        return refusal
    whole = whole_record(record)
    return Training(whole.task.take(slice(None, None, every)), whole.known)


def _folds_in(table: TableOrPath, people: Selection) -> dict[str, str]:
    roster = read_roster(sheet(table), people.cohort.members)
    for row in roster.skipped:
        people.messages.warn(skipped_line(row))
    if not all(_FOLD in cells for cells in roster.attributes.values()):
        raise Unavailable(BadSheet.MISSING_COLUMN, column=_FOLD, needed=f"{PERSON}, {_FOLD}")
    return {person_id: cells[_FOLD] for person_id, cells in roster.attributes.items()}
