"""XGBoost, which cannot load on a Mac that lacks OpenMP."""

from functools import cache
from importlib import import_module
from typing import Any, Self

from glucoscope.backtest.reasons import Reason
from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable


@cache
def trees_load() -> bool:
    try:
        import_module("xgboost")
    except (ImportError, OSError, ValueError):  # its own error for a missing library is a ValueError
        return False
    return True


class Trees:
    """A Regressor. XGBoost's own wrapper would need scikit-learn to be installed."""

    def __init__(self, rounds: int, max_bin: int, **settings: Any) -> None:
        self.rounds = rounds
        self.settings = {"nthread": 1, "seed": 0, "max_bin": max_bin, **settings}

    def fit(self, inputs: Array, targets: Array) -> Self:
        if not trees_load():
            raise Unavailable(Reason.NO_TREES)
        import xgboost

        examples = xgboost.QuantileDMatrix(inputs, targets, max_bin=self.settings["max_bin"], nthread=1)
        self.booster = xgboost.train(self.settings, examples, self.rounds)
        return self

    def predict(self, inputs: Array) -> Array:
        return self.booster.inplace_predict(inputs)
