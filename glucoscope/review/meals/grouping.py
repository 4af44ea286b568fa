"""Entries of food joined into meals, each with its words and its doses."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from itertools import pairwise

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, nearest
from glucoscope.core.kinds import Kind
from glucoscope.core.period import DAY
from glucoscope.core.person import NoteKind, Person
from glucoscope.core.record import Record
from glucoscope.review.insulin.doses import OWN_MEALTIME, Intake, entries_of

SAME_MEAL_MIN = 60
NOTE_WITHIN_MIN = 15
DOSE_WITHIN_MIN = 60
WITH_MEAL_MIN = 5
SMALLEST_MEAL_G = 20  # less is a snack, or the treatment of a low
ROUNDING_MIN = 1e-6  # elapsed times are seconds over 60, so a difference of whole minutes is not exact


class Timing(StrEnum):
    BEFORE = "before"
    WITH = "with"
    AFTER = "after"
    NO_DOSE = "none"


def recorded_meals(record: Record) -> pd.DataFrame:
    """Of the whole record, so that a period's edge cuts no meal in two.

    Entries within 60 minutes of the first are one meal, whatever their size. The columns are `time`, `elapsed_min`,
    `carbs`, which is missing where no entry has an amount, and `words`, those of each entry.
    """
    entries = record.events(Kind.CARBS, Kind.MEAL)
    # A bolus calculator writes 0 g for a correction.
    entries = entries[~(entries.value <= 0) | (entries.note != "")]
    elapsed_min = entries.elapsed_min.to_numpy()
    firsts = _firsts(elapsed_min)
    grams = entries.value.to_numpy()
    has_amount = np.logical_or.reduceat(np.isfinite(grams), firsts)
    carbs = np.where(has_amount, np.add.reduceat(np.nan_to_num(grams), firsts), np.nan)
    notes = entries.note.tolist()
    edges = [*firsts, len(notes)]
    words = [notes[first:stop] for first, stop in pairwise(edges)]
    return _meals(record, entries.time.to_numpy()[firsts], elapsed_min[firsts], carbs, words)


def meals_from_doses(record: Record) -> pd.DataFrame:
    """The same columns, with the person's own boluses standing in for meals."""
    boluses = entries_of(record, Intake.BOLUS)
    firsts = boluses.take(_firsts(boluses.elapsed_min))
    return _meals(record, firsts.time, firsts.elapsed_min, np.full(len(firsts), np.nan), [[]] * len(firsts))


def labels_of(meals: pd.DataFrame, person: Person) -> list[str]:
    """Each meal's own words, then those of any note within 15 minutes, whether from a file or typed in."""
    record = person.record
    in_files = record.events(Kind.NOTE)
    typed = [note for note in person.notes_of(NoteKind.NOTE) if note.period.end - note.period.start < DAY]
    typed_at = np.array([note.period.start for note in typed], "datetime64[s]")
    noted_min = np.r_[in_files.elapsed_min, record.clock.elapsed_at(typed_at)]
    texts = [*in_files.note, *(note.text for note in typed)]

    noted = defaultdict(list)
    owners = nearest(meals.elapsed_min.to_numpy(), noted_min, NOTE_WITHIN_MIN + ROUNDING_MIN)
    for owner, text in zip(owners.tolist(), texts, strict=True):
        noted[owner].append(text)
    return [_joined([*words, *noted[place]]) for place, words in enumerate(meals.words)]


def _firsts(elapsed_min: Array) -> Array:
    """The place of each meal's first entry."""
    next_meal = np.searchsorted(elapsed_min, elapsed_min + SAME_MEAL_MIN + ROUNDING_MIN, "right").tolist()
    firsts = []
    place = 0
    while place < len(next_meal):
        firsts.append(place)
        place = next_meal[place]
    return np.array(firsts, int)


def _meals(record: Record, time: Array, elapsed_min: Array, carbs: Array, words: list[list[str]]) -> pd.DataFrame:
    columns = {"time": time, "elapsed_min": elapsed_min, "carbs": carbs, "words": pd.Series(words, dtype=object)}
    return pd.DataFrame(columns | _doses(record, time, elapsed_min))


def _doses(record: Record, time: Array, eaten_min: Array) -> dict[str, Array]:
    """Each dose counts for one meal, the nearest within 60 minutes. A meal's timing is that of its nearest dose.

    `timing` is empty on a day with no dose at all, since that day's doses were not recorded.
    """
    doses = entries_of(record, *OWN_MEALTIME)
    owners = nearest(eaten_min, doses.elapsed_min, DOSE_WITHIN_MIN + ROUNDING_MIN)
    owned = doses.take(owners >= 0)
    owners = owners[owners >= 0]
    units = np.bincount(owners, owned.amount, minlength=len(time))

    offsets_min = (owned.elapsed_min - eaten_min[owners]).round(3)
    nearest_first = np.argsort(np.abs(offsets_min), kind="stable")
    dosed_meals, first = np.unique(owners[nearest_first], return_index=True)
    after_min = np.full(len(time), np.nan)
    after_min[dosed_meals] = offsets_min[nearest_first][first]

    on_dosed_day = np.isin(time.astype("datetime64[D]"), doses.time.astype("datetime64[D]"))
    timing = np.select(
        [after_min < -WITH_MEAL_MIN, after_min > WITH_MEAL_MIN, np.isfinite(after_min), on_dosed_day],
        [Timing.BEFORE, Timing.AFTER, Timing.WITH, Timing.NO_DOSE],
        "",
    )
    return {"bolus": np.where(units > 0, units, np.nan), "dose_after_min": after_min, "timing": timing}


def _joined(texts: Iterable[str]) -> str:
    tidied = (" ".join(text.split()) for text in texts)
    return ", ".join(dict.fromkeys(text for text in tidied if text))
