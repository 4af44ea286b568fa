"""What was taken from a file, in figures that a person can check against their device."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import (
    AUTOMATIC,
    DAY_TOTAL_KINDS,
    DOSE_KINDS,
    GLUCOSE_KINDS,
    SETTING_KINDS,
    Kind,
)
from glucoscope.core.language.numbers import format_number
from glucoscope.core.merging.merge import Merged
from glucoscope.core.period import DAY, Period
from glucoscope.core.pump.pump_log import BASAL_KINDS
from glucoscope.core.record import happenings
from glucoscope.core.rows import is_one_of, names_in
from glucoscope.presentation.messages.quality.cautions import Caution, receipt_cautions
from glucoscope.presentation.messages.translation import _, ngettext, translated
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.left_out import Omission
from glucoscope.readers.paths import merge_subjects, record_of
from glucoscope.readers.source_labels import source_label

# How to say a number of rows, by their kinds.
Counted = dict[tuple[Kind, ...], Callable[[int], str]]

_READING_NAMES: Counted = {
    (Kind.SENSOR,): lambda n: ngettext("{n} sensor reading", "{n} sensor readings", n),
    (Kind.SCAN,): lambda n: ngettext("{n} sensor scan", "{n} sensor scans", n),
    (Kind.METER,): lambda n: ngettext("{n} fingerstick", "{n} fingersticks", n),
}
_DIARY_NAMES: Counted = {
    (Kind.MEAL,): lambda n: ngettext("{n} meal with no amount", "{n} meals with no amount", n),
    (Kind.EXERCISE,): lambda n: ngettext("{n} exercise entry", "{n} exercise entries", n),
    (Kind.NOTE,): lambda n: ngettext("{n} note", "{n} notes", n),
}
_PUMP_NAMES: Counted = {
    (Kind.BASAL_RATE, Kind.BASAL_PERCENT): lambda n: ngettext("{n} basal rate", "{n} basal rates", n),
    (Kind.AUTO_BASAL,): lambda n: ngettext("{n} small automatic basal dose", "{n} small automatic basal doses", n),
    DAY_TOTAL_KINDS: lambda n: ngettext("{n} daily total", "{n} daily totals", n),
    SETTING_KINDS: lambda n: ngettext("{n} setting", "{n} settings", n),
    (Kind.SITE_CHANGE,): lambda n: ngettext("{n} infusion site change", "{n} infusion site changes", n),
    (Kind.SENSOR_CHANGE,): lambda n: ngettext("{n} sensor change", "{n} sensor changes", n),
    (Kind.TEMPORARY_TARGET,): lambda n: ngettext("{n} temporary target", "{n} temporary targets", n),
    (Kind.ALARM,): lambda n: ngettext("{n} alarm", "{n} alarms", n),
}
_MAIN_NAMES: Counted = {
    GLUCOSE_KINDS: lambda n: ngettext("{n} reading", "{n} readings", n),
    DOSE_KINDS: lambda n: ngettext("{n} dose", "{n} doses", n),
    (Kind.CARBS, Kind.MEAL): lambda n: ngettext("{n} meal", "{n} meals", n),
}
_OTHER_KINDS = tuple(kind for kind in Kind if not any(kind in kinds for kinds in _MAIN_NAMES))
_DOUBLED_NAMES = _MAIN_NAMES | {_OTHER_KINDS: lambda n: ngettext("{n} other row", "{n} other rows", n)}

_INSULIN_KINDS = (*DOSE_KINDS, *BASAL_KINDS, *DAY_TOTAL_KINDS)
# By whether there is glucose, insulin and carbs. Each is a whole sentence, since other languages inflect the list.
_HEADLINES: dict[tuple[bool, bool, bool], Callable[[int], str]] = {
    (True, True, True): lambda n: ngettext(
        "Imported {n} day of glucose, insulin and carbs.", "Imported {n} days of glucose, insulin and carbs.", n
    ),
    (True, True, False): lambda n: ngettext(
        "Imported {n} day of glucose and insulin.", "Imported {n} days of glucose and insulin.", n
    ),
    (True, False, True): lambda n: ngettext(
        "Imported {n} day of glucose and carbs.", "Imported {n} days of glucose and carbs.", n
    ),
    (True, False, False): lambda n: ngettext("Imported {n} day of glucose.", "Imported {n} days of glucose.", n),
    (False, True, True): lambda n: ngettext(
        "Imported {n} day of insulin and carbs.", "Imported {n} days of insulin and carbs.", n
    ),
    (False, True, False): lambda n: ngettext("Imported {n} day of insulin.", "Imported {n} days of insulin.", n),
    (False, False, True): lambda n: ngettext("Imported {n} day of carbs.", "Imported {n} days of carbs.", n),
    (False, False, False): lambda _days: _("Imported, but with no glucose, insulin or carbs."),
}


@dataclass(frozen=True)
class Receipt:
    file: str
    facts: dict[str, str]
    left_out: dict[str, int]  # rows by reason, for the whole file
    faults: int
    notes: list[str]  # whole sentences: columns and sheets that were not read, and how the file was understood
    cautions: list[Caution]
    has_clash: bool  # two of its sensors cannot be one person's


def receipt_of(contents: FileContents, subject: Subject, known_before: Counter[str] | None = None) -> Receipt:
    """`known_before` is this file's entry in its person's `Record.known_before`."""
    facts = {_("Format"): formats_text(contents.formats)}
    if subject.is_study:
        facts |= _study_facts(subject.rows)
        cautions, has_clash = [], False
    else:
        merged = merge_subjects([subject])
        record = record_of(subject.name, [subject], merged)
        facts |= _person_facts(merged, known_before or Counter())
        cautions, has_clash = receipt_cautions(record), bool(record.clashes)
    left_out = contents.left_out
    faults = sum(len(omission.lines) for omission in left_out.faults)
    counts = {translated(reason): rows for reason, rows in left_out.counts().items()}
    notes = list(map(translated, left_out.notes()))
    return Receipt(contents.name, facts, counts, faults, notes, cautions, has_clash)


def formats_text(names: Iterable[str]) -> str:
    return ", ".join(translated(source_label(name)) for name in names)


def headline(subject: Subject) -> str:
    """It counts the dates that have data, and not those in between."""
    rows = subject.rows
    if subject.is_study:
        return ngettext("Imported {n} response time.", "Imported {n} response times.", len(rows))
    held = [is_one_of(rows.kind, *kinds) for kinds in (GLUCOSE_KINDS, _INSULIN_KINDS, (Kind.CARBS,))]
    time = rows.time.to_numpy()[np.any(held, axis=0)]
    days = len(np.unique(time.astype("datetime64[D]")))
    has_glucose, has_insulin, has_carbs = (bool(is_held.any()) for is_held in held)
    return _HEADLINES[has_glucose, has_insulin, has_carbs](days)


def dates_text(rows: pd.DataFrame) -> str:
    time = happenings(rows)
    return str(Period(pd.Timestamp(time.min()).normalize(), pd.Timestamp(time.max()).normalize() + DAY))


def rows_by_reason(omissions: Iterable[Omission]) -> list[str]:
    """A line for each reason, and for each sheet or inner file that was left out whole."""
    rows: Counter[str] = Counter()
    wholes = []
    for omission in omissions:
        if omission.is_whole:
            wholes.append(_(omission.with_source))
        else:
            rows[translated(omission.reason)] += len(omission.lines)
    return [*(f"{format_number(number, ',')} × {reason}" for reason, number in rows.items()), *wholes]


def fault_title(faults: Sequence[Omission]) -> str:
    if any(fault.is_whole for fault in faults):
        return _("Part of this file could not be used.")
    return ngettext("{n} row could not be used.", "{n} rows could not be used.", count_rows(faults))


def count_rows(omissions: Iterable[Omission]) -> int:
    return sum(len(omission.lines) for omission in omissions if not omission.is_whole)


def _person_facts(merged: Merged, known_before: Counter[str]) -> dict[str, str]:
    rows = merged.rows
    kinds = rows.kind.array
    by_kind = Counter(dict(zip(kinds.categories.tolist(), np.bincount(kinds.codes).tolist(), strict=False)))
    units = filter(None, names_in(rows.source_unit))
    amounts = rows.value.to_numpy()
    is_dose = is_one_of(rows.kind, *DOSE_KINDS)
    facts = {
        _("Dates"): dates_text(rows),
        _("Unit"): ", ".join(units) or _("no glucose"),
        _("Readings"): _listed(by_kind, _READING_NAMES) or _("none"),
        _("Insulin"): _insulin(amounts[is_dose], is_one_of(rows.detail, AUTOMATIC)[is_dose]),
        _("Carbs"): _carbs(amounts[is_one_of(rows.kind, Kind.CARBS)]),
        _("Diary"): _listed(by_kind, _DIARY_NAMES),
        _("Pump and sensor"): _listed(by_kind, _PUMP_NAMES),
        _("From two devices, counted once"): _listed(merged.doubled_within[0], _DOUBLED_NAMES),
        _("Also in an earlier file, counted once"): _listed(known_before, _DOUBLED_NAMES),
    }
    return {name: text for name, text in facts.items() if text}


def _listed(by_kind: Counter[str], names: Counted) -> str:
    numbers = {kinds: sum(by_kind[kind] for kind in kinds) for kinds in names}
    return ", ".join(names[kinds](number) for kinds, number in numbers.items() if number)


def _insulin(doses: Array, is_automatic: Array) -> str:
    if not len(doses):
        return _("not recorded")
    automatic = int(is_automatic.sum())
    if automatic:
        return ngettext(
            "{units} U in {n} dose, {automatic:,} of them automatic",
            "{units} U in {n} doses, {automatic:,} of them automatic",
            len(doses),
            units=_total(doses),
            automatic=automatic,
        )
    return ngettext("{units} U in {n} dose", "{units} U in {n} doses", len(doses), units=_total(doses))


def _carbs(meals: Array) -> str:
    if not len(meals):
        return _("not recorded")
    return ngettext("{grams} g in {n} meal", "{grams} g in {n} meals", len(meals), grams=_total(meals))


def _total(amounts: Array) -> str:
    return format_number(round(float(np.nansum(amounts)), 1), ",.12g")


def _study_facts(rows: pd.DataFrame) -> dict[str, str]:
    return {
        _("Participants"): ngettext(
            "{people:,} in {n} group",
            "{people:,} in {n} groups",
            rows.group.nunique(),
            people=rows.participant.nunique(),
        ),
        _("Tests"): format_number(len(rows[["participant", "test"]].drop_duplicates()), ","),
        _("Trials"): format_number(len(rows), ","),
    }
