"""The shape of the readings' distribution, raw or as logarithms."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from glucoscope.analysis.soundness import require_one_trace
from glucoscope.analysis.variability import weighted_sd
from glucoscope.model.arrays import Array
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.readings import Readings
from glucoscope.model.units import MGDL_PER_MMOL, Unit

_FEWEST = 20
_QUANTILE_POINTS = 49


@dataclass(frozen=True)
class Distribution:
    """Positions are mg/dL also for logarithms, whose bins are simply wider towards the top."""

    logarithmic: bool
    count: int
    edges: Array
    percent: Array
    normal_at: Array
    normal_percent: Array
    skewness: float
    expected: Array  # the fitted normal's quantiles
    observed: Array

    @property
    def misfit_mgdl(self) -> float:
        return float(np.abs(self.expected - self.observed).mean())


def distribution(readings: Readings, logarithmic: bool, source_unit: Unit = Unit.MGDL) -> Distribution:
    require_one_trace(readings)
    if len(readings) < _FEWEST or not np.ptp(readings.mgdl):
        raise TooLittleDataError(f"A distribution needs {_FEWEST} readings that differ, and there are {len(readings)}.")
    # Sensors report few distinct values, so everything is worked out on those.
    weights = np.bincount((readings.mgdl * 100).round().astype(int), readings.weight_min)
    levels = np.flatnonzero(weights) / 100
    weights = weights[weights > 0] / weights.sum()
    forward, back = (np.log, np.exp) if logarithmic else (np.positive, np.positive)
    values = forward(levels)
    mean = weights @ values
    normal = NormalDist(mean, weighted_sd(forward(readings.mgdl), readings.weight_min))
    edges = _edges(levels, min(36, max(8, round(1.5 * len(readings) ** 0.4))), logarithmic, source_unit)
    width = np.diff(forward(edges))
    grid = np.linspace(forward(edges[0]), forward(edges[-1]), 80)
    chances = (np.arange(points := min(_QUANTILE_POINTS, len(readings))) + 0.5) / points
    return Distribution(
        logarithmic,
        len(readings),
        edges,
        100 * np.histogram(levels, edges, weights=weights)[0] * width.mean() / width,
        back(grid),
        100 * width.mean() * np.array([normal.pdf(x) for x in grid]),
        float(weights @ (values - mean) ** 3 / (weights @ (values - mean) ** 2) ** 1.5),
        back(np.array([normal.inv_cdf(chance) for chance in chances])),
        np.quantile(levels, chances, weights=weights, method="inverted_cdf"),
    )


def _edges(levels: Array, bins: int, logarithmic: bool, source_unit: Unit) -> Array:
    """Edges fall between the values that the device can report, or some bars would hold one value more than others."""
    step = MGDL_PER_MMOL / 10 if source_unit is Unit.MMOL else 1
    lowest, highest = np.round(levels[0] / step), np.round(levels[-1] / step) + 1
    if logarithmic:
        steps = np.unique(np.round(np.geomspace(lowest, highest, bins + 1)))
    else:
        width = np.ceil((highest - lowest) / bins)
        steps = np.arange(lowest, highest + width, width)
    return (steps - 0.5) * step
