"""Boosted trees on all the features, from this person's data alone."""

from functools import partial

from glucoscope.forecast.model import Model
from glucoscope.forecast.regression import OnFeatures
from glucoscope.forecast.trees import personal_trees

MODEL = Model(
    name="boosted-trees",
    label="Boosted trees",
    about="XGBoost on recent glucose, doses, meals, basal and what happened at this time on earlier days.",
    fit=partial(OnFeatures.fit, personal_trees),
    colour="#7a9a1f",
    symbol="pentagon",
)
