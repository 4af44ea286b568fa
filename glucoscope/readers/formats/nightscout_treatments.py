"""What Loop, Trio, AndroidAPS, xDrip+ and Nightscout's own forms write as treatments."""

import numpy as np

from glucoscope.model.arrays import Array, epoch_minutes
from glucoscope.model.kinds import AUTOMATIC, DOSE_KINDS, EXTENDED, Delivery, Kind
from glucoscope.readers.column import Column
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.formats import nightscout_profiles
from glucoscope.readers.formats.pump_rows import (
    HIGHEST_MMOL,
    MS_PER_MIN,
    SAME_CHANGE_S,
    UNUSABLE_RATE,
    as_number,
    first_number,
    labelled,
    nested,
    objects_in,
    read_settings,
    read_split_bolus,
    setting_in_mgdl,
)
from glucoscope.readers.insulins import is_insulin, kind_of_insulin
from glucoscope.readers.table import Table

FIELDS = (
    *("eventType", "created_at", "timestamp", "enteredBy", "app", "notes", "duration", "durationInMilliseconds"),
    *("insulin", "automatic", "isSMB", "isBasalInsulin", "insulinType", "insulinInjections"),
    *("enteredinsulin", "relative", "carbs", "glucose", "glucoseType", "units"),
    *("absolute", "rate", "percent", "amount", "reason", "targetTop", "targetBottom", "correctionRange"),
    *("percentage", "timeshift", "profileJson"),
)

_LOOPS = "loop|trio|iaps|freeaps|openaps|aaps|androidaps"
_TWO_UPLOADERS_S = 2
_WRITTEN_TWICE = (*DOSE_KINDS, Kind.CARBS, Kind.METER, Kind.NOTE, Kind.EXERCISE, Kind.TEMPORARY_TARGET)
_TAKES_BACK_WITHIN_MIN = 12 * 60
_MS_PER_HOUR = 60 * MS_PER_MIN
_ROUNDING_UNITS = 0.011


def read(table: Table, draft: Draft) -> None:
    draft.repeats_s = dict.fromkeys(_WRITTEN_TWICE, _TWO_UPLOADERS_S) | SAME_CHANGE_S | draft.repeats_s
    event = table["eventtype"]
    rows = _collect(table, draft)
    rows.name_rest_by(event)
    skip_deleted(rows)
    is_priming = table["type"].matches("^PRIMING$")
    rows.skip(is_priming, "Priming, which never enters the body")
    is_standing = ~_is_deleted(table) & ~is_priming
    duration_min = first_number(table["durationinmilliseconds"].numbers / MS_PER_MIN, table["duration"].numbers)
    _read_doses(rows, table, is_standing, duration_min)
    _read_carbs(rows, table, is_standing)
    _read_basal(rows, table, duration_min)
    _read_targets(rows, table, duration_min)
    _read_profile_switches(rows, table, is_standing, duration_min)
    source = table["glucosetype"]
    is_fingerstick = source.matches("^Finger$") | (event.matches("^BG Check$") & ~source.matches("^Sensor$"))
    rows.glucose(Kind.METER, table["glucose"], is_fingerstick, table["units"])
    rows.event(Kind.SITE_CHANGE, event.matches("^(Site|Pod) Change$"))
    rows.event(Kind.RESERVOIR_CHANGE, event.matches("^Insulin Change$"))
    rows.event(Kind.SENSOR_CHANGE, event.matches("^Sensor (Start|Change)$"))
    # Trio files its overrides as exercise.
    is_exercise = event.matches("^Exercise$") & ~table["enteredby"].matches("trio|iaps")
    rows.event(Kind.EXERCISE, is_exercise, duration_min=duration_min)
    rows.notes(table["notes"], ~table["notes"].matches("^Pump(Suspend|Resume)$"))


def skip_deleted(rows: Collector) -> None:
    rows.skip(_is_deleted(rows.table), "Deleted in Nightscout")


def _is_deleted(table: Table) -> Array:
    return table["isvalid"].matches("^false$")


def _collect(table: Table, draft: Draft) -> Collector:
    time = table["createdat"].or_else(table["date"]).or_else(table["timestamp"])
    rows = draft.collect(table, time, device=table["enteredby"])
    # An uploader's own offset cannot be relied on, so the zone is the profile's or the person's answer.
    rows.assume_utc()
    return rows


def _read_doses(rows: Collector, table: Table, is_standing: Array, duration_min: Array) -> None:
    insulin = table["insulin"]
    is_combo = table["eventtype"].matches("^Combo Bolus$")
    immediate = np.nan_to_num(insulin.numbers)
    extended = first_number(table["enteredinsulin"].numbers - immediate, table["relative"].numbers * duration_min / 60)
    read_split_bolus(rows, is_combo, immediate, extended, duration_min)
    is_plain = ~is_combo & ~_read_named_injections(rows, table, is_standing & ~is_combo)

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
        each_alone = _collect(table.take(np.array(indices)), rows.draft)
        kinds = names.map(kind_of_insulin)
        for kind in DOSE_KINDS:
            each_alone.event(kind, kinds == kind, value=units, detail=names)
    return np.isin(np.arange(len(table)), indices)


def _read_carbs(rows: Collector, table: Table, is_standing: Array) -> None:
    """AndroidAPS takes carbs back with an entry below zero, which comes off the meals before it, the latest first."""
    written = table["carbs"].numbers
    takes_back = is_standing & (written < 0)
    if not takes_back.any():
        rows.amount(Kind.CARBS, table["carbs"])
        return
    grams = np.where(is_standing, written, np.nan)
    minutes = epoch_minutes(rows.stamps.day_first)
    for entry in np.flatnonzero(takes_back):
        age_min = minutes[entry] - minutes
        meals = np.flatnonzero((grams > 0) & (age_min >= 0) & (age_min <= _TAKES_BACK_WITHIN_MIN))
        for meal in meals[np.argsort(age_min[meals])]:
            taken = min(grams[meal], -grams[entry])
            grams[meal] -= taken
            grams[entry] += taken
    was_changed = (written > 0) & (grams != written)
    rows.amount(Kind.CARBS, table["carbs"], ~takes_back & ~was_changed)
    rows.event(Kind.CARBS, was_changed & (grams > 0), value=grams)
    rows.draft.left_out.add(
        table.source,
        table.lines[takes_back],
        "Carbs below zero, which were taken off the meal before",
        place=table.place,
    )
    rows.used |= takes_back


def _read_basal(rows: Collector, table: Table, duration_min: Array) -> None:
    event = table["eventtype"]
    is_temporary = event.matches("^Temp Basal( Start)?$")
    has_length = duration_min > 0
    is_suspension = table["reason"].matches("^suspend$") | table["type"].matches("PUMP_SUSPEND")
    is_running = is_temporary & has_length & ~is_suspension
    uploader = table["enteredby"].or_else(table["app"])
    said = table["automatic"]
    is_automatic = said.matches("^true$") | (uploader.matches(_LOOPS) & ~said.matches("^false$"))
    detail = labelled(len(table), {Delivery.AUTOMATIC: is_automatic, Delivery.TEMPORARY: ~is_automatic})
    # Loop says what was delivered, which is less than the rate implies when the pump had no time for a pulse.
    delivered_rate = np.round(60 * table["amount"].numbers / np.where(has_length, duration_min, np.nan), 4)
    rate = first_number(delivered_rate, table["absolute"].numbers, table["rate"].numbers)
    percent = 100 + table["percent"].numbers
    rows.event(Kind.BASAL_RATE, is_running & (rate >= 0), value=rate, duration_min=duration_min, detail=detail)
    rows.skip(is_running & ~(rate >= 0) & ~(percent >= 0), UNUSABLE_RATE, fault=True)
    is_relative = is_running & np.isnan(rate) & (percent >= 0)
    rows.event(Kind.BASAL_PERCENT, is_relative, value=percent, duration_min=duration_min, detail=detail)
    cancels = (is_temporary & ~has_length & ~is_suspension) | event.matches("^Temp Basal End$")
    rows.event(Kind.BASAL_RESUME, cancels, detail=Delivery.TEMPORARY)

    stops = event.matches("^(Suspend Pump|Pump Suspend|Basal Suspension)$") | table["notes"].matches("^PumpSuspend$")
    stops |= is_temporary & is_suspension
    resumes = event.matches("^(Resume Pump|Pump Resume|Basal Resume)$") | table["notes"].matches("^PumpResume$")
    stopped_min = np.where(has_length, duration_min, np.nan)
    rows.event(Kind.BASAL_RATE, stops, value=0.0, duration_min=stopped_min, detail=Delivery.SUSPENDED)
    rows.event(Kind.BASAL_RESUME, resumes, detail=Delivery.SUSPENDED)


def _read_targets(rows: Collector, table: Table, duration_min: Array) -> None:
    """A range is given as its middle."""
    event = table["eventtype"]
    override = table["correctionrange"]
    low = first_number(table["targetbottom"].numbers, override.extract(r"\[\s*([\d.]+)").numbers)
    high = first_number(table["targettop"].numbers, override.extract(r"([\d.]+)\s*\]").numbers)
    middle = (np.fmin(low, high) + np.fmax(low, high)) / 2
    is_set = event.matches("^Temporary (Target|Override)$") & (middle > 0) & (duration_min > 0)
    mgdl = setting_in_mgdl(middle, middle < HIGHEST_MMOL)
    rows.event(Kind.TEMPORARY_TARGET, is_set, value=mgdl, duration_min=duration_min)
    rows.event(Kind.TEMPORARY_TARGET, event.matches("^Temporary Target( Cancel)?$") & ~(duration_min > 0))


def _read_profile_switches(rows: Collector, table: Table, is_standing: Array, duration_min: Array) -> None:
    """Every switch scales the schedule until it ends. A lasting one that carries a profile also replaces it."""
    is_switch = is_standing & table["eventtype"].matches("^Profile Switch$")
    percent = np.nan_to_num(table["percentage"].numbers, nan=100)
    is_lasting = ~(duration_min > 0)
    length_min = np.where(is_lasting, np.nan, duration_min)
    rows.event(Kind.BASAL_PERCENT, is_switch & (percent > 0), value=percent, duration_min=length_min)
    # AndroidAPS gave the shift in hours, and later in milliseconds.
    shift = np.nan_to_num(table["timeshift"].numbers)
    shift_min = 60 * np.where(np.abs(shift) > 24, shift / _MS_PER_HOUR, shift)
    profiles = table["profilejson"]
    parts = []
    for index in np.flatnonzero(is_switch & is_lasting & profiles.filled).tolist():
        parts += nightscout_profiles.parts_of(index, nested(profiles.cell(index)), shift_min[index])
    read_settings(table, parts, lambda repeated: _collect(repeated, rows.draft))
