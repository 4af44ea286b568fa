"""A pump's settings in Tidepool. The platform nests them in one record, and the exporter gives each part a row."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from glucoscope.core.kinds import Kind
from glucoscope.readers.durations import minutes_in
from glucoscope.readers.formats.pump_rows import (
    HIGHEST_MMOL,
    MS_PER_MIN,
    SettingPart,
    as_number,
    nested,
    objects_in,
    setting_in_mgdl,
)
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table

FIELDS = (
    *("activeSchedule", "basalSchedules", "carbRatio", "carbRatios", "bgTarget", "bgTargets"),
    *("insulinSensitivity", "insulinSensitivities", "scheduleName", "units.bg", "units.carb"),
    *("basalSchedule.start", "basalSchedule.rate", "carbRatio.start", "carbRatio.amount"),
    *("insulinSensitivity.start", "insulinSensitivity.amount"),
    *("bgTarget.start", "bgTarget.low", "bgTarget.high", "bgTarget.target", "bgTarget.range"),
)

# The columns that hold each setting whole, for one schedule or by the schedules' names.
_NESTED = {
    Kind.BASAL_SCHEDULE: ("basalschedules",),
    Kind.CARB_RATIO: ("carbratio", "carbratios"),
    Kind.SENSITIVITY: ("insulinsensitivity", "insulinsensitivities"),
    Kind.TARGET_LOW: ("bgtarget", "bgtargets"),
}
# The exporter's column for each key of a part.
_EXPORTED = {
    Kind.BASAL_SCHEDULE: {"start": "basalschedulestart", "rate": "basalschedulerate"},
    Kind.CARB_RATIO: {"start": "carbratiostart", "amount": "carbratioamount"},
    Kind.SENSITIVITY: {"start": "insulinsensitivitystart", "amount": "insulinsensitivityamount"},
    Kind.TARGET_LOW: {
        "start": "bgtargetstart",
        "low": "bgtargetlow|bglowtargetsetting",
        "high": "bgtargethigh|bghightargetsetting",
        "target": "bgtargettarget|bgtargetsetting",
        "range": "bgtargetrange(setting)?",
    },
}


def parts_in(table: Table, types: Column) -> list[SettingPart]:
    """Of the active schedule only."""
    parts: list[SettingPart] = []
    for index in np.flatnonzero(types.matches("^pumpSettings$")).tolist():
        parts += _nested_parts(table, index)
    for index in np.flatnonzero(types.matches(r"^pumpSettings\.")).tolist():
        parts += _exported_parts(table, index)
    return parts


def _nested_parts(table: Table, index: int) -> Iterator[SettingPart]:
    active = table["activeschedule"].cell(index)
    steps: dict[Kind, list[dict[str, Any]]] = {}
    for kind, names in _NESTED.items():
        setting = nested(max((table[name].cell(index) for name in names), key=len))
        steps[kind] = objects_in(setting.get(active) if isinstance(setting, dict) else setting)
    # The platform stores mmol/L whatever `units` says the pump showed.
    is_mmol = not any(_target_range(step)[0] > HIGHEST_MMOL for step in steps[Kind.TARGET_LOW])
    for kind, of_kind in steps.items():
        for step in of_kind:
            yield from _parts_of(table, index, kind, step, is_mmol)


def _exported_parts(table: Table, index: int) -> Iterator[SettingPart]:
    if table["schedulename"].cell(index) not in ("", table["activeschedule"].cell(index)):
        return
    is_mmol = "mmol" in table["unitsbg"].cell(index) + table["units"].cell(index)
    for kind, names in _EXPORTED.items():
        step = {key: table[name].cell(index) for key, name in names.items()}
        if step["start"]:
            yield from _parts_of(table, index, kind, step, is_mmol)


def _parts_of(table: Table, index: int, kind: Kind, step: dict[str, Any], is_mmol: bool) -> Iterator[SettingPart]:
    from_min = _start_min(step.get("start"))
    amount = as_number(step.get("amount", step.get("rate")))
    if kind is Kind.TARGET_LOW:
        low, high = _target_range(step)
        yield SettingPart(index, Kind.TARGET_LOW, from_min, float(setting_in_mgdl(low, is_mmol)))
        yield SettingPart(index, Kind.TARGET_HIGH, from_min, float(setting_in_mgdl(high, is_mmol)))
    elif kind is Kind.SENSITIVITY:
        yield SettingPart(index, kind, from_min, float(setting_in_mgdl(amount, is_mmol)))
    elif kind is Kind.BASAL_SCHEDULE or "exchanges" not in table["unitscarb"].cell(index) + table["units"].cell(index):
        yield SettingPart(index, kind, from_min, amount)


def _target_range(step: dict[str, Any]) -> tuple[float, float]:
    """Makers give two ends, one target, a target and a margin, or a target and an upper end."""
    target = as_number(step.get("target"))
    margin = np.nan_to_num(as_number(step.get("range")))
    low = np.fmin(as_number(step.get("low")), target - margin)
    high = np.fmax(as_number(step.get("high")), target + margin)
    return low, high


def _start_min(start: Any) -> float:
    """Milliseconds from midnight, which the exporter writes as a time on 1 January 1970."""
    text = str(start)
    if ":" in text:
        return minutes_in(text)
    if text.startswith("1970-"):
        return 0
    return as_number(start) / MS_PER_MIN
