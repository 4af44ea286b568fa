"""From Nightscout's profiles and profile switches to the settings that the pump followed at each moment.

A switch may name a profile that another file holds, so readers only list them, as rows of the kind PROFILE. Merging
replaces those rows with ordinary settings.
"""

import json
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array, as_timedelta
from glucoscope.core.kinds import PROFILE, TEMPORARY, Kind
from glucoscope.core.offsets import Offsets, offsets_at_minutes, utc_minutes
from glucoscope.core.rows import is_one_of, join_rows, make_rows_like

_SECOND_MIN = 1 / 60
_ZONES_CHANGE_ON_MIN = 30  # summer time begins and ends on a half hour of UTC
_FIXED_OFFSETS = ("Etc/", "GMT")


class ProfileRole(StrEnum):
    """The `detail` of a PROFILE row. Its `note` is the profile."""

    STORED = "stored"  # a switch may name it
    DEFAULT = "default"  # holds unless a switch does
    LOOP_DEFAULT = "loop default"  # from a loop that knows no switches, so it ends them
    SWITCH = "switch"  # lasting, or for `duration_min`
    EFFECTIVE = "effective"  # what AndroidAPS set on the pump; stands in for a switch from before the files


class ProfileEntry(NamedTuple):
    kind: str
    from_min: float
    value: float


@dataclass(frozen=True)
class PumpProfile:
    name: str
    zone: str = ""  # of its times of day; empty for the person's own clock
    shift_min: float = 0
    parts: tuple[ProfileEntry, ...] = ()  # none where a switch only names it

    def as_text(self) -> str:
        return json.dumps(astuple(self))

    @classmethod
    def from_text(cls, text: str) -> "PumpProfile":
        name, zone, shift_min, parts = json.loads(text)
        return cls(name, zone, shift_min, tuple(ProfileEntry(*part) for part in parts))

    def shifted_parts(self, later_min: float = 0) -> tuple[ProfileEntry, ...]:
        shift_min = self.shift_min + later_min
        return tuple(sorted(part._replace(from_min=(part.from_min + shift_min) % DAY_MIN) for part in self.parts))

    def basal(self, later_min: float = 0) -> tuple[ProfileEntry, ...]:
        return tuple(part for part in self.shifted_parts(later_min) if part.kind == Kind.BASAL_SCHEDULE)


_UNKNOWN = PumpProfile("")
_UNKNOWN_BASAL = (ProfileEntry(Kind.BASAL_SCHEDULE, 0, np.nan),)
_FULL_PERCENT = ProfileEntry(Kind.BASAL_PERCENT, np.nan, 100)


class _Step(NamedTuple):
    """What holds from a moment on."""

    utc_min: float
    row: int  # that brought it about
    lasting: PumpProfile
    followed: PumpProfile
    ends_scaling: bool = False


def with_settings_followed(rows: pd.DataFrame) -> pd.DataFrame:
    """For one person's rows, on one clock.

    A lasting profile becomes settings. Wherever the pump's basal left them, for a timed switch or because its clock is
    not the person's, there is a temporary basal schedule as well.
    """
    is_profile = is_one_of(rows.kind, PROFILE)
    if not is_profile.any():
        return rows
    clock = Offsets.leading(rows) or Offsets.of(rows, is_profile)
    steps = _in_their_zones(list(_steps(rows, np.flatnonzero(is_profile))), Offsets.own(rows))
    found = list(_settings(steps, clock))
    if not found:
        return rows[~is_profile]
    moments, causing_rows, details, parts = zip(*found, strict=True)
    utc_min = np.array(moments)
    offset_min = _offsets_after(clock, utc_min)
    causes = rows.take(list(causing_rows))
    columns = {name: causes[name].array for name in ("zone", "device", "file", "line", "place")}
    columns |= dict(zip(ProfileEntry._fields, zip(*parts, strict=True), strict=True))
    columns |= {"detail": details, "offset_min": offset_min}
    time = np.datetime64(0, "s") + as_timedelta(utc_min + offset_min)
    return join_rows([rows[~is_profile], make_rows_like(causes, {"time": time, **columns})])


def _steps(rows: pd.DataFrame, listed: Array) -> Iterator[_Step]:
    utc_min = utc_minutes(rows)
    listed = listed[np.argsort(utc_min[listed], kind="stable")]
    table = rows.take(listed)
    by_text = {text: PumpProfile.from_text(text) for text in table.note.unique()}
    profiles = [by_text[text] for text in table.note]
    events = list(zip(listed.tolist(), table.detail, profiles, table.duration_min, strict=True))
    # A switch can be older than the first document in the files that holds its profile.
    pump = _Pump({profile.name: profile for _, role, profile, _ in reversed(events) if role != ProfileRole.SWITCH})
    timed_row = 0
    for row, role, profile, duration_min in events:
        if pump.timed_until_min <= utc_min[row]:
            yield pump.end_timed_switch(timed_row)
        ends_scaling = role == ProfileRole.LOOP_DEFAULT and pump.switch is not None
        pump.take(ProfileRole(role), profile, utc_min[row] + duration_min)
        if role == ProfileRole.SWITCH:
            timed_row = row
        yield _Step(utc_min[row], row, pump.lasting, pump.followed, ends_scaling)
    if np.isfinite(pump.timed_until_min):
        yield pump.end_timed_switch(timed_row)


@dataclass
class _Pump:
    """What has been chosen so far."""

    store: dict[str, PumpProfile]
    default: PumpProfile = _UNKNOWN
    switch: PumpProfile | None = None  # the last lasting one
    effective: PumpProfile | None = None
    timed_switch: PumpProfile | None = None
    timed_until_min: float = np.inf

    @property
    def lasting(self) -> PumpProfile:
        if self.switch:
            return self._resolved(self.switch, self.default)
        return self.effective or self.default

    @property
    def followed(self) -> PumpProfile:
        return self._resolved(self.timed_switch, self.lasting) if self.timed_switch else self.lasting

    def take(self, role: ProfileRole, profile: PumpProfile, until_min: float) -> None:
        if role is ProfileRole.SWITCH:
            self._switch_to(profile, until_min)
        elif role is ProfileRole.EFFECTIVE:
            self.effective = profile
        else:
            self.store[profile.name] = profile
        if role is ProfileRole.LOOP_DEFAULT:
            self.switch = self.effective = None
        # Choosing another default overrules a switch by name. AndroidAPS, whose switches carry their profile, goes on.
        is_new_choice = role is ProfileRole.DEFAULT and self.default.name not in ("", profile.name)
        if is_new_choice and self.switch and not self.switch.parts:
            self.switch = None
        if role in (ProfileRole.DEFAULT, ProfileRole.LOOP_DEFAULT):
            self.default = profile

    def end_timed_switch(self, row: int) -> _Step:
        step = _Step(self.timed_until_min, row, self.lasting, self.lasting)
        self.timed_switch = None
        self.timed_until_min = np.inf
        return step

    def _switch_to(self, profile: PumpProfile, until_min: float) -> None:
        if np.isnan(until_min):
            self.switch = profile
            self.timed_switch = None
            self.timed_until_min = np.inf
        else:
            self.timed_switch = profile
            self.timed_until_min = until_min

    def _resolved(self, switch: PumpProfile, unnamed: PumpProfile) -> PumpProfile:
        if switch.parts:
            return switch
        named = self.store.get(switch.name, _UNKNOWN) if switch.name else unnamed
        return replace(named, shift_min=switch.shift_min)


def _in_their_zones(steps: list[_Step], own: Offsets) -> list[_Step]:
    """A place that no record's own offset bears out was named wrongly, and the pump kept the person's clock."""
    places = {step.followed.zone for step in steps if step.followed.zone}
    places = {zone for zone in places if not zone.startswith(_FIXED_OFFSETS)}
    wrong = {zone for zone in places if len(own) and not own.agree_with(zone).any()}
    return [
        step._replace(followed=replace(step.followed, zone="")) if step.followed.zone in wrong else step
        for step in steps
    ]


def _settings(steps: list[_Step], clock: Offsets) -> Iterator[tuple[float, int, str, ProfileEntry]]:
    """For each new row: its moment, the row of its cause, its detail, and its Part."""
    steps_min = np.array([step.utc_min for step in steps])
    zones = {step.followed.zone for step in steps} - {""}
    moments_min = np.unique(np.r_[steps_min, _changes_min(clock, zones)])
    moments_min = moments_min[moments_min >= steps_min[0]]
    in_record_min = np.clip(moments_min, clock.utc_min[0], clock.utc_min[-1])
    person_min = _offsets_after(clock, in_record_min)
    ahead_min = {zone: person_min - offsets_at_minutes(in_record_min, zone) for zone in zones}

    settings: tuple[ProfileEntry, ...] = ()
    basal: tuple[ProfileEntry, ...] = ()
    for index, utc_min in enumerate(moments_min.tolist()):
        step = steps[np.searchsorted(steps_min, utc_min, "right") - 1]
        new_settings = step.lasting.shifted_parts()
        new_basal = step.followed.basal(ahead_min[step.followed.zone][index] if step.followed.zone else 0)
        is_new_setting = bool(new_settings) and new_settings != settings
        if is_new_setting:
            yield from ((utc_min, step.row, "", part) for part in new_settings)
            settings = new_settings
            basal = step.lasting.basal()
        if new_basal != basal:
            detail = "" if new_basal and new_basal == step.lasting.basal() else TEMPORARY
            yield from ((utc_min, step.row, detail, part) for part in new_basal or _UNKNOWN_BASAL)
            basal = new_basal
    yield from ((step.utc_min, step.row, "", _FULL_PERCENT) for step in steps if step.ends_scaling)


def _changes_min(clock: Offsets, zones: set[str]) -> Array:
    """When the person's clock changed, or that of one of the zones."""
    changes_min = [clock.utc_min[:-1][np.diff(clock.offset_min) != 0] + _SECOND_MIN]
    first_min = clock.utc_min[0] - clock.utc_min[0] % _ZONES_CHANGE_ON_MIN
    grid_min = np.arange(first_min, clock.utc_min[-1], _ZONES_CHANGE_ON_MIN)
    for zone in zones:
        changes_min.append(grid_min[1:][np.diff(offsets_at_minutes(grid_min, zone)) != 0])
    return np.concatenate(changes_min)


def _offsets_after(clock: Offsets, utc_min: Array) -> Array:
    """A record's clock changes just after its last row on the old one."""
    return clock.offset_min[np.minimum(np.searchsorted(clock.utc_min, utc_min), len(clock) - 1)]
