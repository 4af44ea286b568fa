"""Every model of ours."""

from dataclasses import replace

from glucoscope.backtest.model import Model
from glucoscope.backtest.models import (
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

_OURS = "ours"


def is_ours(model: Model) -> bool:
    return model.version == _OURS


def _ours(*models: Model) -> tuple[Model, ...]:
    """These change only with our code, so their results can be kept from one run to the next."""
    return tuple(replace(model, version=_OURS) for model in models)


REGISTRY = _ours(
    last_value.MODEL,
    default.MODEL,
    running_median.MODEL,
    nightscout_ar2.MODEL,
    smooth_ar.MODEL,
    insulin_carbs.MODEL,
    arima.MODEL,
    prophet_curve.MODEL,
    boosted_trees.MODEL,
    window_trees.MODEL,
)

BASELINE = last_value.MODEL.name
DEFAULT = default.MODEL.name
EXPLAINABLE = insulin_carbs.MODEL.name
PROPHET = prophet_curve.MODEL.name
