"""Nightscout's profiles and switches. A loop's treatments leave out the scheduled basal, so it is found only here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from glucoscope.core.arrays import DAY_MIN, Array, epoch_minutes
from glucoscope.core.kinds import PROFILE, Kind
from glucoscope.core.pump.profiles import ProfileEntry, ProfileRole, PumpProfile
from glucoscope.readers.draft import Collector, Draft
from glucoscope.readers.durations import minutes_in
from glucoscope.readers.formats import nightscout_records as records
from glucoscope.readers.formats.pump_rows import (
    HIGHEST_MMOL,
    MS_PER_MIN,
    as_number,
    nested,
    objects_in,
    setting_in_mgdl,
)
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table
from glucoscope.readers.zones import zone_named

FIELDS = (
    *("startDate", "mills", "defaultProfile", "store"),
    *("profile", "percentage", "timeshift", "profileJson", "originalProfileName", "originalDuration"),
)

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
_EDITORS_DEFAULT_ZONE = "UTC"
_NOT_A_PLACE = re.compile("etc/|utc|gmt", re.IGNORECASE)  # a fixed offset knows no summer time
_PERCENT_IN_NAME = re.compile(r" ?\(\d+%.*\)$")  # AndroidAPS's "Usual (130%,2h)"
_LOOPS_WITHOUT_SWITCHES = f"loop|{records.TRIO}"
_LARGEST_SHIFT_HOURS = 24
_UNTIL_THE_NEXT_SWITCH_MIN = 366 * DAY_MIN


@dataclass(frozen=True)
class _Listed:
    """A profile in the table's row at `index`."""

    index: int
    role: ProfileRole
    profile: PumpProfile
    place: str = ""  # the zone that it names, if that may be the person's


def read(table: Table, draft: Draft) -> None:
    # Through the first API, AndroidAPS does not name itself, but it alone gives a `date` and no `mills`.
    is_unsigned = table["date"].filled & ~table["mills"].filled & ~table["enteredby"].filled
    is_android = records.is_written_by(table, records.ANDROID_APS) | is_unsigned
    is_loop = records.is_written_by(table, _LOOPS_WITHOUT_SWITCHES)
    listed: list[_Listed] = []
    for index in np.flatnonzero(~records.is_deleted(table)).tolist():
        role = ProfileRole.LOOP_DEFAULT if is_loop[index] else ProfileRole.DEFAULT
        listed += _in_store(table, index, role, is_android[index])
    if not listed:
        return
    documents = table.take(np.array([item.index for item in listed]))
    start = documents["startdate"].or_else(documents["createdat"])
    start = start.rewrite(lambda text: _SINCE_ALWAYS if text.startswith("19") else text)
    rows = draft.collect(documents, start)
    rows.assume_utc()
    _take(rows, listed)
    is_default = np.array([item.profile.name for item in listed]) == documents["defaultprofile"].text
    _state_zones(rows, listed, is_default)


def read_switches(rows: Collector, table: Table, duration_min: Array) -> None:
    """Every switch also scales the schedule until it ends."""
    is_standing = ~records.is_deleted(table)
    is_switch = is_standing & table["eventtype"].matches("^Profile Switch$")
    is_effective = is_standing & is_effective_switch(table) & ~(table["originalduration"].numbers > 0)
    percent = np.nan_to_num(table["percentage"].numbers, nan=100)
    rows.event(Kind.BASAL_PERCENT, is_switch & (percent > 0), value=percent, duration_min=duration_min)
    chosen = np.flatnonzero(is_switch | is_effective)
    if not len(chosen):
        return
    switches = table.take(chosen)
    names = switches["originalprofilename"].or_else(switches["profile"].rewrite(_without_percent)).text
    shifts_min = _shifts_min(switches)
    listed = []
    for index, text in enumerate(switches["profilejson"].text):
        role = ProfileRole.SWITCH if is_switch[chosen[index]] else ProfileRole.EFFECTIVE
        listed.append(_Listed(index, role, PumpProfile(names[index], "", shifts_min[index], _parts(nested(text)))))
    # The 600-series uploader switches to a profile of zeros while its pump is automated. That is no new setting.
    is_auto_mode = names == "Auto Mode"
    lengths_min = np.where(is_auto_mode, _UNTIL_THE_NEXT_SWITCH_MIN, duration_min[chosen])
    _take(records.collect_treatments(switches, rows.draft), listed, lengths_min)


def is_effective_switch(table: Table) -> Array:
    """AndroidAPS notes each profile that it sets on the pump, with any percentage and shift already in it."""
    return table["eventtype"].matches("^Note$") & table["originalprofilename"].filled


def _in_store(table: Table, index: int, role: ProfileRole, is_android: bool) -> Iterator[_Listed]:
    store = nested(table["store"].cell(index))
    if not isinstance(store, dict):
        return
    parts_by_name = {name: parts for name, profile in store.items() if (parts := _parts(profile))}
    # AndroidAPS calls whichever profile is open in its editor the default, and keeps its pump on the phone's clock.
    is_default_meant = not is_android or len(set(parts_by_name.values())) == 1
    for name, parts in parts_by_name.items():
        named_zone = zone_named(str(store[name].get("timezone", "")))
        zone = named_zone.key if named_zone else ""
        pump_zone = "" if is_android or zone == _EDITORS_DEFAULT_ZONE else zone
        is_default = is_default_meant and name == table["defaultprofile"].cell(index)
        place = "" if _NOT_A_PLACE.match(zone) else zone
        yield _Listed(index, role if is_default else ProfileRole.STORED, PumpProfile(name, pump_zone, 0, parts), place)


def _take(rows: Collector, listed: list[_Listed], duration_min: Any = np.nan) -> None:
    roles = Column.of(item.role for item in listed)
    profiles = Column.of(item.profile.as_text() for item in listed)
    rows.event(PROFILE, np.ones(len(listed), bool), detail=roles, note=profiles, duration_min=duration_min)


def _state_zones(rows: Collector, listed: list[_Listed], is_default: Array) -> None:
    """Each document's place holds from its start, provided that the newest names one."""
    starts_min = epoch_minutes(rows.stamps.day_first)
    places = {starts_min[index]: listed[index].place for index in np.flatnonzero(is_default & ~np.isnan(starts_min))}
    if places and places[max(places)]:
        rows.draft.stated_zones |= {start_min: place for start_min, place in places.items() if place}


def _shifts_min(switches: Table) -> Array:
    """AndroidAPS gave the shift in hours, and later in milliseconds."""
    shift = np.nan_to_num(switches["timeshift"].numbers)
    return np.where(np.abs(shift) > _LARGEST_SHIFT_HOURS, shift / MS_PER_MIN, 60 * shift)


def _without_percent(name: str) -> str:
    return _PERCENT_IN_NAME.sub("", name)


def _parts(profile: Any) -> tuple[ProfileEntry, ...]:
    if not isinstance(profile, dict):
        return ()
    is_mmol = _is_mmol(profile)
    parts = []
    for key, kind in _KIND_BY_KEY.items():
        for step in _steps(profile, key):
            value = as_number(step.get("value"))
            if kind in _IN_GLUCOSE_UNITS:
                value = float(setting_in_mgdl(value, is_mmol))
            parts.append(ProfileEntry(kind, _start_min(step), value))
    return tuple(part for part in parts if 0 <= part.from_min < DAY_MIN and 0 <= part.value < np.inf)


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
