"""The shape of the readings' distribution, raw or as logarithms."""

from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.readings import Readings
from glucoscope.core.units import MGDL_PER_MMOL, Unit
from glucoscope.review.glucose.variability import weighted_sd
from glucoscope.review.reasons import Reason

SYMMETRIC_SKEWNESS = 0.3

_FEWEST_READINGS = 20
_FEWEST_BINS = 8
_MOST_BINS = 36
_CURVE_POINTS = 80
_QUANTILE_POINTS = 49
_LEVELS_PER_MGDL = 100


class Scale(StrEnum):
    RAW = "raw"
    LOG = "log"

    def apply(self, values: Array) -> Array:
        return np.log(values) if self is Scale.LOG else values

    def undo(self, values: Array) -> Array:
        return np.exp(values) if self is Scale.LOG else values


@dataclass(frozen=True)
class Distribution:
    """Positions are mg/dL also for logarithms, whose bins are simply wider towards the top."""

    scale: Scale
    count: int
    edges: Array
    percent: Array  # that each bin holds
    heights: Array  # the same, had every bin the mean width
    normal_at: Array
    normal_percent: Array
    skewness: float
    expected: Array  # the fitted normal's quantiles
    observed: Array

    @property
    def misfit_mgdl(self) -> float:
        return float(np.abs(self.expected - self.observed).mean())


def distribution(readings: Readings, scale: Scale, source_unit: Unit = Unit.MGDL) -> Distribution:
    if len(readings) < _FEWEST_READINGS:
        raise Unavailable(Reason.FEW_READINGS_FOR_DISTRIBUTION, needed=_FEWEST_READINGS, readings=len(readings))
    levels, weights = _distinct_levels(readings)
    if len(levels) == 1:
        raise Unavailable(Reason.ALL_READINGS_ALIKE)

    mean = float(weights @ scale.apply(levels))
    deviations = scale.apply(levels) - mean
    normal = NormalDist(mean, weighted_sd(scale.apply(readings.mgdl), readings.weight_min))

    bins = int(np.clip(round(1.5 * len(readings) ** 0.4), _FEWEST_BINS, _MOST_BINS))
    edges = _edges(levels, bins, scale, source_unit)
    scaled_edges = scale.apply(edges)
    widths = np.diff(scaled_edges)
    in_bin, _ = np.histogram(levels, edges, weights=weights)
    curve_at = np.linspace(scaled_edges[0], scaled_edges[-1], _CURVE_POINTS)

    points = min(_QUANTILE_POINTS, len(readings))
    chances = (np.arange(points) + 0.5) / points
    return Distribution(
        scale=scale,
        count=len(readings),
        edges=edges,
        percent=100 * in_bin,
        heights=100 * in_bin * widths.mean() / widths,
        normal_at=scale.undo(curve_at),
        normal_percent=100 * widths.mean() * np.array([normal.pdf(value) for value in curve_at]),
        skewness=float(weights @ deviations**3 / (weights @ deviations**2) ** 1.5),
        expected=scale.undo(np.array([normal.inv_cdf(chance) for chance in chances])),
        observed=np.quantile(levels, chances, weights=weights, method="inverted_cdf"),
    )


def _distinct_levels(readings: Readings) -> tuple[Array, Array]:
    """Devices report few distinct values, so the work is done on those, each with its share of the weight."""
    weights = np.bincount((readings.mgdl * _LEVELS_PER_MGDL).round().astype(int), readings.weight_min)
    present = np.flatnonzero(weights)
    return present / _LEVELS_PER_MGDL, weights[present] / weights.sum()


def _edges(levels: Array, bins: int, scale: Scale, source_unit: Unit) -> Array:
    """Edges fall between the values that the device can report, or some bars would hold one value more than others."""
    device_step = MGDL_PER_MMOL / 10 if source_unit is Unit.MMOL else 1
    lowest = np.round(levels[0] / device_step)
    past_highest = np.round(levels[-1] / device_step) + 1
    if scale is Scale.LOG:
        steps = np.unique(np.round(np.geomspace(lowest, past_highest, bins + 1)))
    else:
        width = np.ceil((past_highest - lowest) / bins)
        steps = np.arange(lowest, past_highest + width, width)
    return (steps - 0.5) * device_step
