"""The carbs among Nightscout's treatments that were really eaten."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array, epoch_minutes
from glucoscope.core.kinds import EXTENDED, Kind
from glucoscope.core.language.message import Message
from glucoscope.readers.draft import Collector
from glucoscope.readers.formats import nightscout_records as records
from glucoscope.readers.formats.pump_rows import MS_PER_MIN, labelled
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table

FIELDS = ("carbs", "fat", "protein", "id", "fpuID", "isFPU", "foodType")

_CALCULATIONS = "bolus with wizard|programmed bolus|food estimate"  # in the notes that OpenAPS writes
_TAKES_BACK_WITHIN_MIN = 12 * 60
# Trio's setting for how long after a meal its fat and protein begin to count.
_EQUIVALENT_DELAYS_MIN = range(15, 121, 5)
_USUAL_DELAY_MIN = 60


def read(rows: Collector, table: Table, is_in_force: Array, duration_min: Array, notes: Column) -> Array:
    """Gives the rows whose note became the food's words."""
    is_equivalent = is_in_force & _is_fat_and_protein(rows, table)
    rows.skip(is_equivalent, Message("A meal's fat and protein, which the loop enters as later carbs"))
    # Through the first API, AndroidAPS gives this one duration in milliseconds.
    spread_min = np.where(duration_min > DAY_MIN, duration_min / MS_PER_MIN, duration_min)
    is_spread = (spread_min > 0) & table["eventtype"].matches("^(Carb Correction|Meal Bolus)$")
    is_spread &= ~(table["insulin"].numbers > 0)
    words = table["foodtype"].or_else(notes.only(notes.filled & ~notes.matches(_CALCULATIONS)))
    fields = {
        "note": words,
        "duration_min": np.where(is_spread, spread_min, np.nan),
        "detail": labelled(len(table), {EXTENDED: is_spread}),
    }

    written = np.where(is_in_force & ~is_equivalent, table["carbs"].numbers, np.nan)
    grams = _less_what_was_taken_back(written, epoch_minutes(rows.stamps.day_first))
    was_changed = (written > 0) & (grams != written)
    rows.amount(Kind.CARBS, table["carbs"], ~(written < 0) & ~was_changed, **fields)
    rows.event(Kind.CARBS, was_changed & (grams > 0), value=grams, **fields)
    reason = Message("Carbs below zero. They were subtracted from the meal before")
    rows.draft.left_out.add(table.source, table.lines[written < 0], reason, place=table.place)
    rows.used |= written < 0
    is_meal = table["foodtype"].filled & ~(np.abs(table["carbs"].numbers) > 0)
    rows.event(Kind.MEAL, is_meal, note=words)
    return ((grams > 0) | is_meal) & (words.text == notes.text)


def _less_what_was_taken_back(written: Array, minutes: Array) -> Array:
    """AndroidAPS takes carbs back with an entry below zero, which comes off the meals before it, the latest first."""
    grams = written.copy()
    for entry in np.flatnonzero(written < 0):
        age_min = minutes[entry] - minutes
        meals = np.flatnonzero((grams > 0) & (age_min >= 0) & (age_min <= _TAKES_BACK_WITHIN_MIN))
        for meal in meals[np.argsort(age_min[meals])]:
            taken = min(grams[meal], -grams[entry])
            grams[meal] -= taken
            grams[entry] += taken
    return grams


def _is_fat_and_protein(rows: Collector, table: Table) -> Array:
    """Trio does not mark them. Those of one meal share an id, and the first follows it by a set delay exactly."""
    by_trio = records.is_written_by(table, records.TRIO)
    is_meal = by_trio & ((table["fat"].numbers > 0) | (table["protein"].numbers > 0))
    may_be = by_trio & (table["carbs"].numbers > 0) & ~is_meal & ~table["notes"].filled
    if not may_be.any():
        return may_be
    time = rows.stamps.day_first
    ids = table["fpuid"].or_else(table["id"])
    has_id = (may_be | is_meal) & ids.filled
    shares_id = np.zeros(len(table), bool)
    shares_id[has_id] = pd.Series(time[has_id]).groupby(ids.text[has_id]).transform("nunique") > 1

    seconds = table["createdat"].extract(r":\d\d:([\d.]+)").numbers
    meals = pd.MultiIndex.from_arrays([time[is_meal], seconds[is_meal]])
    follows_meal = np.zeros(len(table), bool)
    for delay_min in _EQUIVALENT_DELAYS_MIN:
        earlier = pd.MultiIndex.from_arrays([time[may_be] - np.timedelta64(delay_min, "m"), seconds[may_be]])
        # Times that were chosen by hand have no seconds, and match by chance.
        follows_meal[may_be] |= earlier.isin(meals) & ((seconds[may_be] > 0) | (delay_min == _USUAL_DELAY_MIN))
    return may_be & (table["isfpu"].matches("^true$") | shares_id | follows_meal)
