"""What this person's own past would forecast, by ridge regressions and by likeness. The networks weigh them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glucoscope.backtest.features.history import STEP_MIN, Columns, FeatureGroup, History, usual_change_mgdl
from glucoscope.backtest.features.own_examples import (
    BLOCK_MIN,
    OWN_HORIZONS_MIN,
    OwnExamples,
    is_first_of,
    runs_of,
    window_of,
)
from glucoscope.backtest.features.own_terms import PENALTIES, PLAIN_TERMS, Descriptions
from glucoscope.core.arrays import Array

_MISSED_AT_MIN = (30, 60)
_MOST_STEPS_AN_EXAMPLE = 3
_LIKENESS_DAYS = 28
_LIKENESS_APART_MIN = 15


@dataclass(frozen=True)
class _Regression:
    name: str
    days: int
    terms: int  # it uses the first so many
    penalty_share: float = 1

    @cached_property
    def penalties(self) -> Array:
        return np.diag(self.penalty_share * PENALTIES[: self.terms])


_FULL = _Regression("own_full", days=60, terms=len(PENALTIES))
_REGRESSIONS = (
    _FULL,
    _Regression("own_plain", days=30, terms=PLAIN_TERMS),
    _Regression("own_lately", days=3, terms=PLAIN_TERMS, penalty_share=0.5),
)


class OwnFitFeatures:
    def __init__(self, history: History, groups: Sequence[FeatureGroup]) -> None:
        """Moments are described by those groups' columns. Each origin is such a moment, so they are passed on."""
        self.history = history
        self._groups = groups

    def columns(self, origins: Array) -> Columns:
        history = self.history
        earlier = {lag: history.reading_before(origins, lag) for lag in _MISSED_AT_MIN}
        wanted = np.unique(np.concatenate([origins, *earlier.values()]))
        examples = OwnExamples.before(history, history.minutes[wanted] // BLOCK_MIN, _FULL.days)
        described = Descriptions(history, self._groups, np.union1d(examples.readings, wanted))
        yield from described.columns(origins)

        at_origins = np.searchsorted(wanted, origins)
        forecasts = self._by_regressions(wanted, examples, described)
        for regression, changes in forecasts.items():
            yield from _by_horizon(regression.name, changes[at_origins])
        for lag, then in earlier.items():
            happened = (history.mgdl[origins] - history.mgdl[then]) / history.pace[origins] / usual_change_mgdl(lag)
            expected = forecasts[_FULL][np.searchsorted(wanted, then), np.searchsorted(OWN_HORIZONS_MIN, lag)]
            yield f"own_miss_{lag}m", np.where(history.since_gap_min[origins] >= lag, happened - expected, 0)

        changes, like_moments = self._by_likeness(wanted, examples, described)
        yield from _by_horizon("own_alike", changes[at_origins])
        yield "own_alike_count", np.log(like_moments[at_origins] + 0.5) - 1.5

    def _by_regressions(
        self, wanted: Array, examples: OwnExamples, described: Descriptions
    ) -> dict[_Regression, Array]:
        weight = np.clip(self.history.spacing_min[examples.readings] / STEP_MIN, 1, _MOST_STEPS_AN_EXAMPLE)
        totals = _Totals.of(examples, described, weight)
        blocks, rows_by_block = zip(*self._blocks_of(wanted), strict=True)
        terms = described.terms_at(wanted)
        forecasts = {}
        for regression in _REGRESSIONS:
            fits = zip(rows_by_block, totals.coefficients(regression, np.array(blocks)), strict=True)
            forecasts[regression] = np.vstack([terms[rows, : regression.terms] @ fit for rows, fit in fits])
        return forecasts

    def _by_likeness(self, wanted: Array, examples: OwnExamples, described: Descriptions) -> tuple[Array, Array]:
        """The mean change after like moments, and their count. Each counts by a Gaussian kernel on its traits."""
        examples = examples.take(is_first_of(self.history.minutes[examples.readings] // _LIKENESS_APART_MIN))
        now, then = _kernel_factors(described.traits_at(wanted), described.traits_at(examples.readings))
        changes_and_one = np.column_stack([examples.changes, np.ones(len(then))]).astype(np.float32)
        sums = np.empty((len(wanted), len(OWN_HORIZONS_MIN) + 1))
        for block, rows in self._blocks_of(wanted):
            window = slice(*window_of(examples.usable_from, block, _LIKENESS_DAYS))
            exponents = now[rows] @ then[window].T
            sums[rows] = np.exp(exponents, out=exponents) @ changes_and_one[window]
        total_changes = sums[:, :-1]
        like_moments = sums[:, -1]
        # One more moment, which brought no change, keeps a mean of very few near zero.
        return total_changes / (like_moments[:, None] + 1), like_moments

    def _blocks_of(self, readings: Array) -> Iterator[tuple[float, slice]]:
        block = self.history.minutes[readings] // BLOCK_MIN
        return ((block[rows.start], rows) for rows in runs_of(block))


@dataclass(frozen=True)
class _Totals:
    """Running totals, by block, of each term times each term and each change."""

    blocks: Array
    products: Array  # with a leading zero

    @classmethod
    def of(cls, examples: OwnExamples, described: Descriptions, weight: Array) -> "_Totals":
        runs = runs_of(examples.usable_from)
        products = np.zeros((len(runs) + 1, _FULL.terms, _FULL.terms + len(OWN_HORIZONS_MIN)))
        for number, rows in enumerate(runs):
            terms = described.terms_at(examples.readings[rows])
            weighted = terms.T * weight[rows]
            products[number + 1] = products[number] + weighted @ np.hstack([terms, examples.changes[rows]])
        return cls(np.unique(examples.usable_from), products)

    def coefficients(self, regression: _Regression, blocks: Array) -> Array:
        """As blocks × terms × horizons."""
        start, stop = window_of(self.blocks, blocks, regression.days)
        count = regression.terms
        products = self.products[stop, :count] - self.products[start, :count]
        return np.linalg.solve(products[..., :count] + regression.penalties, products[..., -len(OWN_HORIZONS_MIN) :])


def _kernel_factors(left: Array, right: Array) -> tuple[Array, Array]:
    """With two more columns each, so that a left row times a right row is minus half their squared distance."""
    left = np.column_stack([left, -(left**2).sum(axis=1) / 2, np.ones(len(left))])
    right = np.column_stack([right, np.ones(len(right)), -(right**2).sum(axis=1) / 2])
    return left.astype(np.float32), right.astype(np.float32)


def _by_horizon(name: str, changes: Array) -> Columns:
    for horizon, change in zip(OWN_HORIZONS_MIN, changes.T, strict=True):
        yield f"{name}_{horizon}m", 2 * change
