"""How well the sensor agrees with the meter, and how rough it is around gaps. These describe; they predict nothing."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from glucoscope.core.arrays import Array, nearest
from glucoscope.core.cache import Cache
from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.core.readings import Readings
from glucoscope.core.record import Record
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.quality.reasons import NoInspection
from glucoscope.review.quality.stretches import bends

LONG_GAP_MIN = 120
PAIRED_WITHIN_MIN = 8
FEWEST_PAIRS = 5
AGREEMENT_SDS = 1.96

_HOUR_EDGES = (0, 2, 6, 12, 24, 48)
_FEWEST_READINGS = 12


@dataclass(frozen=True)
class Agreement:
    """Pairs of a sensor's reading and a reference, in mg/dL."""

    time: Array
    sensor: Array
    reference: Array

    @property
    def level(self) -> Array:
        return (self.sensor + self.reference) / 2

    @property
    def difference(self) -> Array:
        return self.sensor - self.reference

    @property
    def mard(self) -> float:
        """The mean of |sensor − reference| / reference, in percent."""
        return float(100 * np.mean(np.abs(self.difference) / self.reference))

    @property
    def bias(self) -> float:
        return float(self.difference.mean())

    @property
    def limits(self) -> tuple[float, float]:
        """Bland and Altman's limits of agreement."""
        reach = AGREEMENT_SDS * float(self.difference.std(ddof=1))
        return self.bias - reach, self.bias + reach


@dataclass(frozen=True)
class Roughness:
    """The mean bend as a multiple of the period's, in each span of hours from a long gap. NaN if readings are few."""

    hours: tuple[tuple[int, int], ...]
    since: Array
    until: Array
    gaps: int


@dataclass(frozen=True)
class RawSignal:
    time: Array
    isig: Array  # nA
    segment: Array


@dataclass(frozen=True)
class SensorHealth:
    person: Person
    period: Period

    @property
    def cache(self) -> Cache:
        return self.person.cache

    @cached_in_memory
    def agreement_with_meter(self) -> Agreement:
        record = self.person.record
        fingersticks, readings = meter_pairs(record)
        is_inside = self.period.holds(record.meter.time[fingersticks])
        pairs = int(is_inside.sum())
        if pairs < FEWEST_PAIRS:
            raise Unavailable(NoInspection.FEW_PAIRS, needed=FEWEST_PAIRS, pairs=pairs)
        meter = record.meter.take(fingersticks[is_inside])
        return Agreement(meter.time, record.sensor.mgdl[readings[is_inside]], meter.mgdl)

    @cached_in_memory
    def agreement_of_streams(self) -> tuple[str, str, Agreement]:
        """With their names. Of several, it is the two that come first among those with readings in the period."""
        streams = self.person.record.streams
        first, second = sorted(streams, key=lambda stream: not len(stream.readings.within(self.period)))[:2]
        return first.name, second.name, agreement_of_traces(first.readings, second.readings, self.period)

    @cached_in_memory
    def roughness(self) -> Roughness:
        """Before exclusions, since a hole that one leaves is no gap of the sensor's."""
        trace = self.person.original.sensor.within(self.period)
        minutes = trace.elapsed_min
        before_gaps = np.flatnonzero(np.diff(minutes) >= LONG_GAP_MIN)
        if not len(before_gaps):
            raise Unavailable(NoInspection.NO_LONG_GAP, hours=LONG_GAP_MIN / 60)
        gaps_passed = np.searchsorted(before_gaps, np.arange(len(trace)))
        last_gap_ended = np.insert(minutes[before_gaps + 1], 0, -np.inf)[gaps_passed]
        next_gap_begins = np.append(minutes[before_gaps], np.inf)[gaps_passed]
        bend = np.abs(bends(trace))
        return Roughness(
            hours=tuple(pairwise(_HOUR_EDGES)),
            since=_times_the_mean(bend, hours=(minutes - last_gap_ended) / 60),
            until=_times_the_mean(bend, hours=(next_gap_begins - minutes) / 60),
            gaps=len(before_gaps),
        )

    @cached_in_memory
    def has_raw_signal(self) -> bool:
        return bool(self.person.original.rows.isig.notna().any())

    @cached_in_memory
    def raw_signal(self) -> RawSignal:
        record = self.person.record
        trace = record.sensor.within(self.period)
        isig = record.rows.isig.to_numpy()[trace.row]
        is_known = np.isfinite(isig)
        if not is_known.any():
            raise Unavailable(NoInspection.NO_RAW_SIGNAL)
        return RawSignal(trace.time[is_known], isig[is_known], trace.segment[is_known])


def meter_pairs(record: Record) -> tuple[Array, Array]:
    """The fingersticks that have a sensor reading beside them, and those readings, as indices."""
    match = nearest(record.sensor.elapsed_min, record.meter.elapsed_min, PAIRED_WITHIN_MIN)
    return np.flatnonzero(match >= 0), match[match >= 0]


def agreement_of_traces(first: Readings, second: Readings, period: Period) -> Agreement:
    """Each reading of the sparser is paired with the nearest of the other, so that none counts twice."""
    is_first_sparser = first.interval_min > second.interval_min
    sparser, denser = (first, second) if is_first_sparser else (second, first)
    inside = sparser.within(period)
    beside_mgdl = denser.mgdl_at(inside.elapsed_min, denser.interval_min / 2)
    is_paired = np.isfinite(beside_mgdl)
    if is_paired.sum() < FEWEST_PAIRS:
        raise Unavailable(NoInspection.FEW_SHARED_READINGS, needed=FEWEST_PAIRS, pairs=int(is_paired.sum()))
    paired = inside.take(is_paired)
    if is_first_sparser:
        return Agreement(paired.time, sensor=paired.mgdl, reference=beside_mgdl[is_paired])
    return Agreement(paired.time, sensor=beside_mgdl[is_paired], reference=paired.mgdl)


def _times_the_mean(bend: Array, hours: Array) -> Array:
    counts, _ = np.histogram(hours, _HOUR_EDGES)
    totals, _ = np.histogram(hours, _HOUR_EDGES, weights=bend)
    is_known = (counts >= _FEWEST_READINGS) & bend.any()
    return totals / np.where(is_known, counts * bend.mean(), np.nan)
