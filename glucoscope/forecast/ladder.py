"""Every model, in the order in which they run: the quick ones first, so that they can show first."""

from glucoscope.forecast.models import (
    any_regressor,
    arima,
    boosted_trees,
    default,
    insulin_carbs,
    last_value,
    nightscout_ar2,
    prophet_curve,
    running_median,
    smooth_ar,
    window_trees,
)
from glucoscope.forecast.task import Model
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.record import Record

BASELINE, DEFAULT, EXPLAINABLE, PROPHET = last_value.MODEL, default.MODEL, insulin_carbs.MODEL, prophet_curve.MODEL
LADDER = (
    BASELINE,
    running_median.MODEL,
    nightscout_ar2.MODEL,
    smooth_ar.MODEL,
    DEFAULT,
    EXPLAINABLE,
    arima.MODEL,
    PROPHET,
    boosted_trees.MODEL,
    window_trees.MODEL,
)


def models_for(record: Record) -> list[Model]:
    return [model for model in LADDER if model.suits(record)]


def model_named(name: str) -> Model:
    """A name on the ladder, or the import path of a regressor. For the command line only: it can import anything."""
    for model in LADDER:
        if model.name == name:
            return model
    if "." in name:
        return any_regressor.from_import_path(name)
    raise GlucoscopeError(
        f"There is no model called “{name}”. Choose from: {', '.join(model.name for model in LADDER)}."
    )
