"""Boosted trees on all the features, from this person's data alone."""

from glucoscope.backtest.estimators.regression import OnFeatures
from glucoscope.backtest.estimators.trees import Trees
from glucoscope.backtest.model import Model
from glucoscope.backtest.task import Training
from glucoscope.core.language.message import Message

_MOST_EXAMPLES = 6_000  # more would mostly be neighbours of these, and take longer


def make_trees() -> Trees:
    return Trees(
        rounds=60,
        max_bin=24,
        max_depth=4,
        eta=0.11,
        min_child_weight=20,
        reg_lambda=10,
        subsample=0.7,
        colsample_bytree=0.25,
    )


def fit(training: Training) -> OnFeatures:
    return OnFeatures.fit(make_trees, training.thinned(_MOST_EXAMPLES))


MODEL = Model(
    name="boosted-trees",
    # Translators: the name of a model: gradient-boosted decision trees.
    label=Message("Boosted trees"),
    about=Message("XGBoost on recent glucose, doses, meals, basal and what happened at this time on earlier days."),
    fit=fit,
    colour="#7a9a1f",
    symbol="pentagon",
    seconds=2.5,
)
