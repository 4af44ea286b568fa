"""Boosted trees on all the features, from this person's data alone."""

from glucoscope.forecast.model import Model
from glucoscope.forecast.regression import OnFeatures
from glucoscope.forecast.task import Training
from glucoscope.forecast.trees import MOST_EXAMPLES, personal_trees


def fit(training: Training) -> OnFeatures:
    return OnFeatures.fit(personal_trees, training.thinned(MOST_EXAMPLES))


MODEL = Model(
    name="boosted-trees",
    label="Boosted trees",
    about="XGBoost on recent glucose, doses, meals, basal and what happened at this time on earlier days.",
    fit=fit,
    colour="#7a9a1f",
    symbol="pentagon",
    seconds=5,
)
