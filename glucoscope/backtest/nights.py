"""At bedtime, the chance of a low before morning. Nothing is fitted to the person, so every night is a test."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from glucoscope.backtest.estimators import network
from glucoscope.backtest.estimators.model_file import load_night_networks
from glucoscope.backtest.features import BedtimeFeatures
from glucoscope.backtest.features.earlier_nights import BEDTIME_MIN, NIGHT_MIN
from glucoscope.backtest.reasons import Reason
from glucoscope.core.arrays import MINUTE, Array, running_total
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import GAP_MIN, LOW
from glucoscope.core.readings import Readings
from glucoscope.core.record import Record

COVERED_SHARE = 0.8

# The yardstick is the person's own share of nights with a low so far, which starts as 0.2 and counts as two nights.
_PRIOR_LOWS = 0.4
_PRIOR_NIGHTS = 2


@dataclass(frozen=True)
class Nights:
    """Those that have a reading at bedtime, and do not begin low."""

    bedtime: Array
    origin: Array  # the last reading by then
    p_low: Array
    had_low: Array  # among the readings that there are
    covered: Array  # whether those are enough to say that there was none
    own_rate: Array

    @classmethod
    def of(cls, record: Record) -> Self:
        trace = record.sensor
        bedtime = np.unique(trace.day) + BEDTIME_MIN * MINUTE
        start_min = record.clock.elapsed_at(bedtime)
        origin = np.searchsorted(trace.elapsed_min, start_min, "right") - 1
        usable = (origin >= 0) & (start_min - trace.elapsed_min[origin] <= GAP_MIN) & (trace.mgdl[origin] >= LOW)
        if not usable.any():
            raise Unavailable(Reason.NO_NIGHTS)
        bedtime = bedtime[usable]
        origin = origin[usable]
        start_min = start_min[usable]
        end_min = record.clock.elapsed_at(bedtime + NIGHT_MIN * MINUTE)
        had_low = total_between(trace, trace.mgdl < LOW, start_min, end_min) > 0
        covered = is_covered(trace, start_min, end_min)
        earlier_lows = running_total(had_low & covered)[:-1]
        earlier_nights = running_total(covered)[:-1]
        own_rate = (earlier_lows + _PRIOR_LOWS) / (earlier_nights + _PRIOR_NIGHTS)
        return cls(bedtime, origin, _chances(record, origin), had_low, covered, own_rate)

    def __len__(self) -> int:
        return len(self.bedtime)

    def take(self, which: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))


def is_covered(trace: Readings, start_min: Array, end_min: Array) -> Array:
    return total_between(trace, trace.weight_min, start_min, end_min) >= COVERED_SHARE * (end_min - start_min)


def total_between(trace: Readings, values: Array, start_min: Array, end_min: Array) -> Array:
    """Of one value a reading, after each start and up to its end."""
    total = running_total(values)
    first, last = np.searchsorted(trace.elapsed_min, [start_min, end_min], "right")
    return total[last] - total[first]


def _chances(record: Record, origins: Array) -> Array:
    features = BedtimeFeatures(record)
    networks = load_night_networks(features.names)
    outputs = network.run_all(networks.members, features.at(origins, networks.feature_names))
    return network.chance(outputs.log_odds[:, -1])
