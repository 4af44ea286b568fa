"""What was taken from a file, in figures that a person can check against their device."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from glucoscope.core.kinds import AUTOMATIC, DAY_TOTAL_KINDS, DOSE_KINDS, GLUCOSE_KINDS, SETTING_KINDS, Kind
from glucoscope.core.language.numbers import format_number
from glucoscope.core.period import DAY, Period
from glucoscope.core.record import happenings
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.paths import merge_subjects

# How to say a number of rows, by their kinds.
Counted = dict[tuple[Kind, ...], Callable[[int], str]]

_READING_NAMES: Counted = {
    (Kind.SENSOR,): lambda n: ngettext("{n} sensor reading", "{n} sensor readings", n),
    (Kind.SCAN,): lambda n: ngettext("{n} scan", "{n} scans", n),
    (Kind.METER,): lambda n: ngettext("{n} fingerstick", "{n} fingersticks", n),
}
_DIARY_NAMES: Counted = {
    (Kind.MEAL,): lambda n: ngettext("{n} meal with no amount", "{n} meals with no amount", n),
    (Kind.EXERCISE,): lambda n: ngettext("{n} entry of exercise", "{n} entries of exercise", n),
    (Kind.NOTE,): lambda n: ngettext("{n} note", "{n} notes", n),
}
_PUMP_NAMES: Counted = {
    (Kind.BASAL_RATE, Kind.BASAL_PERCENT): lambda n: ngettext("{n} basal rate", "{n} basal rates", n),
    (Kind.AUTO_BASAL,): lambda n: ngettext("{n} micro-dose", "{n} micro-doses", n),
    DAY_TOTAL_KINDS: lambda n: ngettext("{n} daily total", "{n} daily totals", n),
    SETTING_KINDS: lambda n: ngettext("{n} setting", "{n} settings", n),
    (Kind.SITE_CHANGE,): lambda n: ngettext("{n} site change", "{n} site changes", n),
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


@dataclass(frozen=True)
class Receipt:
    file: str
    facts: dict[str, str]
    left_out: dict[str, int]  # rows by reason, for the whole file
    faults: int
    notes: list[str]  # whole sentences: columns and sheets that were not read, and how the file was understood


def receipt_of(contents: FileContents, subject: Subject, known_before: Counter[str] | None = None) -> Receipt:
    """`known_before` is this file's entry in its person's `Record.known_before`."""
    facts = {_("Format"): ", ".join(contents.formats)}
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
        _("Dates"): str(Period(pd.Timestamp(time.min()).normalize(), pd.Timestamp(time.max()).normalize() + DAY)),
        _("Unit"): ", ".join(units) or _("no glucose"),
        _("Readings"): _listed(by_kind, _READING_NAMES) or _("none"),
        _("Insulin"): _insulin(rows[rows.kind.isin(DOSE_KINDS)]),
        _("Carbs"): _carbs(rows[rows.kind == Kind.CARBS]),
        _("Diary"): _listed(by_kind, _DIARY_NAMES),
        _("Pump and sensor"): _listed(by_kind, _PUMP_NAMES),
        _("From two devices, counted once"): _listed(merged.doubled_within[0], _DOUBLED_NAMES),
        _("Also in an earlier file, counted once"): _listed(known_before, _DOUBLED_NAMES),
    }
    return {name: text for name, text in facts.items() if text}


def _listed(by_kind: Counter[str], names: Counted) -> str:
    numbers = {kinds: sum(by_kind[kind] for kind in kinds) for kinds in names}
    return ", ".join(names[kinds](number) for kinds, number in numbers.items() if number)


def _insulin(doses: pd.DataFrame) -> str:
    if not len(doses):
        return _("not recorded")
    automatic = int((doses.detail == AUTOMATIC).sum())
    if automatic:
        return ngettext(
            "{units} U in {n} dose, {automatic:,} of them automatic",
            "{units} U in {n} doses, {automatic:,} of them automatic",
            len(doses),
            units=_total(doses),
            automatic=automatic,
        )
    return ngettext("{units} U in {n} dose", "{units} U in {n} doses", len(doses), units=_total(doses))


def _carbs(meals: pd.DataFrame) -> str:
    if not len(meals):
        return _("not recorded")
    return ngettext("{grams} g in {n} meal", "{grams} g in {n} meals", len(meals), grams=_total(meals))


def _total(rows: pd.DataFrame) -> str:
    return format_number(rows.value.sum(), ",.1f").removesuffix(".0")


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
