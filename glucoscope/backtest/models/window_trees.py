"""The next value from the last three readings, by 500 boosted trees of depth 2."""

from functools import partial

from glucoscope.backtest.estimators.regression import fit_on_windows
from glucoscope.backtest.estimators.trees import Trees
from glucoscope.backtest.model import SENSORS_AND_LOGS, Model
from glucoscope.core.language.message import Message

TREES = 500
DEPTH = 2

make_trees = partial(Trees, rounds=TREES, max_bin=256, max_depth=DEPTH)

MODEL = Model(
    name="window-trees",
    # Translators: the name of a model: decision trees that see only the last few readings.
    label=Message("Window trees"),
    about=Message("500 shallow XGBoost trees on the last 3 readings."),
    fit=partial(fit_on_windows, make_trees),
    suits=SENSORS_AND_LOGS,
    colour="#3f9e83",
    symbol="hexagon",
    seconds=2,
)
