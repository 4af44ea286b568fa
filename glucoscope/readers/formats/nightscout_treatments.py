"""What Loop, Trio, AndroidAPS, xDrip+ and Nightscout's own forms write as treatments."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import AUTOMATIC, DOSE_KINDS, EXTENDED, Kind
from glucoscope.core.language.message import Message
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.formats import nightscout_basal, nightscout_carbs, nightscout_profiles
from glucoscope.readers.formats import nightscout_records as records
from glucoscope.readers.formats.pump_rows import (
    HIGHEST_MMOL,
    SAME_CHANGE_S,
    as_number,
    first_number,
    nested,
    objects_in,
    read_split_bolus,
    setting_in_mgdl,
)
from glucoscope.readers.insulins import is_insulin, kind_of_insulin
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table

FIELDS = (
    *("eventType", "notes", "insulin", "automatic", "isSMB", "isBasalInsulin", "insulinType", "insulinInjections"),
    *("enteredinsulin", "relative", "glucose", "glucoseType", "units"),
    *("targetTop", "targetBottom", "correctionRange", "durationType"),
    *nightscout_basal.FIELDS,
    *nightscout_carbs.FIELDS,
)

_TWO_UPLOADERS_S = 2
_WRITTEN_TWICE = (*DOSE_KINDS, Kind.CARBS, Kind.METER, Kind.NOTE, Kind.EXERCISE, Kind.TEMPORARY_TARGET)
_ROUNDING_UNITS = 0.011
_APP_STARTED = "^(AAPS|AndroidAPS) .* - "  # in any language, followed by the phone's make


def read(table: Table, draft: Draft) -> None:
    draft.repeats_s = dict.fromkeys(_WRITTEN_TWICE, _TWO_UPLOADERS_S) | SAME_CHANGE_S | draft.repeats_s
    event = table["eventtype"]
    rows = records.collect_treatments(table, draft)
    rows.name_rest_by(event)
    records.skip_deleted(rows)
    is_priming = table["type"].matches("^PRIMING$")
    rows.skip(is_priming, Message("Priming: insulin that fills the tube and does not enter the body"))
    is_in_force = ~records.is_deleted(table) & ~is_priming
    duration_min = records.durations_min(table)
    _read_doses(rows, table, is_in_force, duration_min)
    notes = table["notes"].only(~_is_bookkeeping(table))
    names_food = nightscout_carbs.read(rows, table, is_in_force, duration_min, notes)
    nightscout_basal.read(rows, table, duration_min)
    nightscout_profiles.read_switches(rows, table, duration_min)
    _read_targets(rows, table, duration_min)
    source = table["glucosetype"]
    is_fingerstick = source.matches("^Finger$") | (event.matches("^BG Check$") & ~source.matches("^Sensor$"))
    rows.glucose(Kind.METER, table["glucose"], is_fingerstick, table["units"])
    rows.event(Kind.SITE_CHANGE, event.matches("^(Site|Pod) Change$"))
    rows.event(Kind.RESERVOIR_CHANGE, event.matches("^Insulin Change$"))
    rows.event(Kind.SENSOR_CHANGE, event.matches("^Sensor (Start|Change)$"))
    # Trio files its overrides as exercise.
    is_exercise = event.matches("^Exercise$") & ~records.is_written_by(table, records.TRIO)
    rows.event(Kind.EXERCISE, is_exercise, duration_min=duration_min, note=notes)
    rows.notes(notes, ~names_food & ~is_exercise)


def _is_bookkeeping(table: Table) -> Array:
    """Notes that an app wrote for itself. The 600-series uploader writes no others."""
    by_android = nightscout_profiles.is_effective_switch(table) | table["notes"].matches(_APP_STARTED)
    return by_android | table["key600"].filled | nightscout_basal.is_bookkeeping(table)


def _read_doses(rows: Collector, table: Table, is_in_force: Array, duration_min: Array) -> None:
    insulin = table["insulin"]
    is_combo = table["eventtype"].matches("^Combo Bolus$")
    immediate = np.nan_to_num(insulin.numbers)
    extended = first_number(table["enteredinsulin"].numbers - immediate, table["relative"].numbers * duration_min / 60)
    read_split_bolus(rows, is_combo, immediate, extended, duration_min)
    is_plain = ~is_combo & ~_read_named_injections(rows, table, is_in_force & ~is_combo)

    is_automatic = table["automatic"].matches("^true$") | table["issmb"].matches("^true$")
    is_automatic |= table["type"].matches("^SMB$") | table["eventtype"].matches("^(SMB|Automatic Bolus)$")
    rows.amount(Kind.BOLUS, insulin, is_plain & is_automatic, detail=AUTOMATIC)
    is_own = is_plain & ~is_automatic
    is_square = table["type"].matches("^square$") & (duration_min > 0)
    rows.amount(Kind.BOLUS, insulin, is_own & is_square, detail=EXTENDED, duration_min=duration_min)
    is_own &= ~is_square
    is_basal = table["isbasalinsulin"].matches("^true$")
    rows.amount(Kind.LONG_ACTING, insulin, is_own & is_basal)
    is_own &= ~is_basal
    product = table["insulintype"]
    is_named = product.map(is_insulin, bool)
    rows.doses(insulin, product, is_own & is_named, detail=product)
    rows.amount(Kind.BOLUS, insulin, is_own & ~is_named)


def _read_named_injections(rows: Collector, table: Table, where: Array) -> Array:
    """xDrip+ lists the insulins that make up a dose. Gives the rows whose list adds up to it, and was read."""
    listed = table["insulininjections"]
    totals = table["insulin"].numbers
    indices: list[int] = []
    injections = []
    for index in np.flatnonzero(where & listed.filled).tolist():
        parts = [part for part in objects_in(nested(listed.cell(index))) if as_number(part.get("units")) > 0]
        if not abs(sum(float(part["units"]) for part in parts) - totals[index]) > _ROUNDING_UNITS:
            indices += [index] * len(parts)
            injections += parts
    if injections:
        names = Column.of(str(part.get("insulin", "")) for part in injections)
        units = np.array([float(part["units"]) for part in injections])
        each_alone = records.collect_treatments(table.take(np.array(indices)), rows.draft)
        kinds = names.map(kind_of_insulin)
        for kind in DOSE_KINDS:
            each_alone.event(kind, kinds == kind, value=units, detail=names)
    return np.isin(np.arange(len(table)), indices)


def _read_targets(rows: Collector, table: Table, duration_min: Array) -> None:
    """A range is given as its middle."""
    event = table["eventtype"]
    override = table["correctionrange"]
    low = first_number(table["targetbottom"].numbers, override.extract(r"\[\s*([\d.]+)").numbers)
    high = first_number(table["targettop"].numbers, override.extract(r"([\d.]+)\s*\]").numbers)
    middle = (np.fmin(low, high) + np.fmax(low, high)) / 2
    is_running = (duration_min > 0) | table["durationtype"].matches("^indefinite$")
    is_set = event.matches("^Temporary (Target|Override)$") & (middle > 0) & is_running
    mgdl = setting_in_mgdl(middle, middle < HIGHEST_MMOL)
    rows.event(Kind.TEMPORARY_TARGET, is_set, value=mgdl, duration_min=duration_min)
    rows.event(Kind.TEMPORARY_TARGET, event.matches("^Temporary Target( Cancel)?$") & ~is_running)
