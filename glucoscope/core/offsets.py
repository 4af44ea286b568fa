"""Which clock a row is shown on, where its file gives an instant and not the wall clock.

A record's own offset from UTC outranks a zone's name, and a row without one takes the clock of its neighbours.
"""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, MINUTE, Array, as_timedelta, epoch_minutes, nearest
from glucoscope.core.kinds import UNDATED_KINDS, Kind
from glucoscope.core.rows import is_one_of

# The `zone` of a row is one of these, or the name of the zone that gave it its offset.
WALL_CLOCK = ""  # as its device showed it, so it is never moved
OWN_OFFSET = "own offset"

NEIGHBOUR_MIN = DAY_MIN


@dataclass(frozen=True)
class Offsets:
    """The offsets from UTC that some rows show, in true order, and from one device at a time."""

    row: Array
    utc_min: Array
    offset_min: Array

    @classmethod
    def of(cls, rows: pd.DataFrame, among: Array) -> "Offsets":
        """Devices can disagree. A sensor goes first, then the device with more rows, and others only fill its gaps."""
        offset_min = rows.offset_min.to_numpy(float)
        utc_min = utc_minutes(rows)
        candidates = np.flatnonzero(among & ~np.isnan(offset_min))
        all_agree = not len(candidates) or np.ptp(offset_min[candidates]) == 0
        kept = candidates[:0]
        for source in [candidates] if all_agree else _sources(rows, candidates):
            fills_a_gap = nearest(utc_min[kept], utc_min[source], NEIGHBOUR_MIN) < 0
            kept = np.r_[kept, source[fills_a_gap]]
            kept = kept[np.argsort(utc_min[kept], kind="stable")]
        return cls(kept, utc_min[kept], offset_min[kept])

    @classmethod
    def own(cls, rows: pd.DataFrame) -> "Offsets":
        """Those that the records state themselves."""
        return cls.of(rows, is_one_of(rows.zone, WALL_CLOCK, OWN_OFFSET) & ~is_one_of(rows.kind, *UNDATED_KINDS))

    @classmethod
    def leading(cls, rows: pd.DataFrame) -> "Offsets":
        """Those that make the record's clock: the sensor's, if it has any."""
        is_sensor = is_one_of(rows.kind, Kind.SENSOR)
        return cls.of(rows, is_sensor if is_sensor.any() else ~is_one_of(rows.kind, *UNDATED_KINDS))

    def __len__(self) -> int:
        return len(self.row)

    def agree_with(self, zone: str) -> Array:
        return offsets_at_minutes(self.utc_min, zone) == self.offset_min


def on_neighbours_clock(rows: pd.DataFrame) -> pd.DataFrame:
    """For one person's rows. Doses thereby stay beside their readings, whichever app wrote them."""
    is_instant = ~is_one_of(rows.zone, WALL_CLOCK)
    if not is_instant.any() or not len(own := Offsets.own(rows)):
        return rows
    neighbour = nearest(own.utc_min, utc_minutes(rows), NEIGHBOUR_MIN)
    moves = is_instant & (neighbour >= 0)
    # A zone that the neighbours bear out knows better than they do when summer time begins.
    for zone in set(rows.zone.unique()) - {WALL_CLOCK, OWN_OFFSET}:
        moves &= ~(is_one_of(rows.zone, zone) & own.agree_with(zone)[neighbour])
    old_min = rows.offset_min.to_numpy(float)
    new_min = np.where(moves, own.offset_min[neighbour], old_min)
    time = rows.time.to_numpy() + as_timedelta(np.where(moves, new_min - old_min, 0))
    return rows.assign(time=time, offset_min=new_min.astype(np.float32))


def utc_minutes(rows: pd.DataFrame) -> Array:
    return epoch_minutes(rows.time.to_numpy()) - rows.offset_min.to_numpy(float)


def offsets_at(utc: Array, zone: ZoneInfo) -> Array:
    """By how many minutes the zone's clock is ahead at each of some UTC times."""
    times = pd.DatetimeIndex(utc)
    local = times.tz_localize("UTC").tz_convert(zone).tz_localize(None)
    return (local - times).to_numpy() / MINUTE


def offsets_at_minutes(utc_min: Array, zone: str) -> Array:
    return offsets_at(np.datetime64(0, "s") + as_timedelta(utc_min), ZoneInfo(zone))


def _sources(rows: pd.DataFrame, candidates: Array) -> list[Array]:
    is_sensor = is_one_of(rows.kind, Kind.SENSOR)
    groups = pd.Series(candidates).groupby([is_sensor[candidates], rows.device.array.codes[candidates]])
    sources = [source.to_numpy() for _, source in groups]
    return sorted(sources, key=lambda source: (not is_sensor[source[0]], -len(source)))
