"""Boosted trees on all the features, from this person's data alone."""

from glucoscope.forecast.regression import Trees, on_full_features
from glucoscope.forecast.task import Forecast, Model, Task


def personal_trees() -> Trees:
    settings = {"max_depth": 6, "eta": 0.1, "min_child_weight": 20, "lambda": 10, "max_bin": 48}
    return Trees(80, subsample=0.7, colsample_bytree=0.3, **settings)


def forecast(task: Task) -> Forecast:
    return Forecast(on_full_features(task, personal_trees))


ABOUT = "XGBoost on recent glucose, doses, meals, basal and what happened at this time on earlier days."
MODEL = Model("boosted-trees", "Boosted trees", ABOUT, forecast)
