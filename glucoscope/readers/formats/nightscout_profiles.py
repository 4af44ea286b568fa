"""Nightscout's profiles. A loop's treatments leave out the scheduled basal, so it is found only here."""

import re
from typing import Any

import numpy as np

from glucoscope.model.arrays import DAY_MIN
from glucoscope.model.kinds import Kind
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.formats.pump_rows import (
    HIGHEST_MMOL,
    SettingPart,
    as_number,
    minutes_in,
    nested,
    objects_in,
    read_settings,
    setting_in_mgdl,
)
from glucoscope.readers.table import Table
from glucoscope.readers.zones import zone_named

FIELDS = ("startDate", "defaultProfile", "store")

_KIND_BY_KEY = {
    "basal": Kind.BASAL_SCHEDULE,
    "carbratio": Kind.CARB_RATIO,
    "sens": Kind.SENSITIVITY,
    "target_low": Kind.TARGET_LOW,
    "target_high": Kind.TARGET_HIGH,
}
_IN_GLUCOSE_UNITS = (Kind.SENSITIVITY, Kind.TARGET_LOW, Kind.TARGET_HIGH)
# A profile that has always held starts in 1970, which is no date that a reader believes.
_SINCE_ALWAYS = "2000-01-01T00:00:00Z"
# A fixed offset knows no summer time, and UTC is only the default.
_NOT_A_PLACE = re.compile("etc/|utc|gmt", re.IGNORECASE)


def read(table: Table, draft: Draft) -> None:
    parts = []
    zone_by_start = {}
    for index in np.flatnonzero(~table["isvalid"].matches("^false$")).tolist():
        store = nested(table["store"].cell(index))
        profile = store.get(table["defaultprofile"].cell(index)) if isinstance(store, dict) else None
        if isinstance(profile, dict):
            parts += parts_of(index, profile)
            zone_by_start[table["startdate"].cell(index)] = str(profile.get("timezone", ""))
    if zone_by_start:
        newest_zone = zone_by_start[max(zone_by_start)]
        if not _NOT_A_PLACE.match(newest_zone) and (zone := zone_named(newest_zone)):
            draft.stated_zone = zone.key
    read_settings(table, parts, lambda repeated: _collect(repeated, draft))


def parts_of(index: int, profile: Any, shift_min: float = 0) -> list[SettingPart]:
    if not isinstance(profile, dict):
        return []
    is_mmol = _is_mmol(profile)
    parts = []
    for key, kind in _KIND_BY_KEY.items():
        for step in _steps(profile, key):
            value = as_number(step.get("value"))
            if kind in _IN_GLUCOSE_UNITS:
                value = float(setting_in_mgdl(value, is_mmol))
            parts.append(SettingPart(index, kind, (_start_min(step) + shift_min) % DAY_MIN, value))
    return parts


def _steps(profile: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """A setting that is the same all day may be one bare number."""
    setting = profile.get(key)
    if isinstance(setting, list):
        return objects_in(setting)
    return [{"time": "00:00", "value": setting}]


def _is_mmol(profile: dict[str, Any]) -> bool:
    """The targets tell, where the unit is missing or wrong."""
    for step in _steps(profile, "target_high"):
        if (target := as_number(step.get("value"))) > 0:
            return target < HIGHEST_MMOL
    return "mmol" in str(profile.get("units", "")).lower()


def _start_min(step: dict[str, Any]) -> float:
    from_min = minutes_in(str(step.get("time", "")))
    return as_number(step.get("timeAsSeconds")) / 60 if np.isnan(from_min) else from_min


def _collect(table: Table, draft: Draft) -> Collector:
    start = table["startdate"].or_else(table["createdat"])
    rows = draft.collect(table, start.rewrite(lambda text: _SINCE_ALWAYS if text.startswith("19") else text))
    rows.assume_utc()
    return rows
