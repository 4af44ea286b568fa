"""The difference between arms from `follow-up ~ baseline + arm + covariates`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.review.bootstrap import bootstrap_interval

RESAMPLES = 1_000

_NO_RESIDUAL = 1e-12  # as a share of the outcomes' sum of squares


@dataclass(frozen=True)
class Difference:
    """An arm less the reference, with its 95% t interval."""

    difference: float = np.nan
    low95: float = np.nan
    high95: float = np.nan
    p: float = np.nan


@dataclass(frozen=True)
class Design:
    """A row for each person. The columns of the arms come first."""

    matrix: Array
    arms: list[str]  # all but the reference

    @classmethod
    def of(cls, arm_of_person: Array, arms: list[str], adjusters: Array) -> "Design":
        in_arm = [arm_of_person == arm for arm in arms]
        with_constant = np.column_stack([np.ones(len(adjusters)), adjusters])
        return cls(np.column_stack([*in_arm, _independent(with_constant)]), arms)

    @cached_property
    def is_estimable(self) -> bool:
        """Not where the adjusters together give away the arm, or leave no freedom to judge the error by."""
        people, columns = self.matrix.shape
        return bool(np.linalg.matrix_rank(self.matrix) == columns < people)


def differences(design: Design, outcome: Array) -> dict[str, Difference]:
    """Where the model leaves no error, as when nobody was ever very low, there is no interval."""
    from statsmodels.regression.linear_model import OLS

    if not design.is_estimable:
        return dict.fromkeys(design.arms, Difference())
    fit = OLS(outcome, design.matrix).fit()
    if fit.ssr <= _NO_RESIDUAL * (outcome @ outcome):
        return {arm: Difference(round(fit.params[index], 9)) for index, arm in enumerate(design.arms)}
    low, high = fit.conf_int().T
    return {
        arm: Difference(fit.params[index], low[index], high[index], fit.pvalues[index])
        for index, arm in enumerate(design.arms)
    }


def resampled_intervals(design: Design, outcome: Array) -> dict[str, tuple[float, float]]:
    """95% percentile intervals, from drawing people again within each arm."""
    matrix = design.matrix
    _, arm_numbers = np.unique(matrix[:, : len(design.arms)], axis=0, return_inverse=True)

    def slopes(times_drawn: Array) -> Array:
        """From the normal equations of every resample at once."""
        products = np.tensordot(times_drawn, matrix[:, :, None] * matrix[:, None, :], axes=1)
        moments = times_drawn @ (matrix * outcome[:, None])
        return (np.linalg.pinv(products, hermitian=True) @ moments[:, :, None])[:, :, 0]

    low, high = bootstrap_interval(slopes, arm_numbers, RESAMPLES)
    return {arm: (low[index], high[index]) for index, arm in enumerate(design.arms)}


def _independent(columns: Array) -> Array:
    """Without those that add nothing, such as a baseline at which nobody was very low."""
    from scipy.linalg import qr

    _, most_telling_first = qr(columns, mode="r", pivoting=True)
    return columns[:, most_telling_first[: np.linalg.matrix_rank(columns)]]
