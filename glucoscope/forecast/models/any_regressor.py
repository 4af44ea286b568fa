"""Any regressor with scikit-learn's fit and predict, as a model on the ladder."""

import pkgutil
from collections.abc import Callable

from glucoscope.forecast.models.window_trees import on_windows
from glucoscope.forecast.regression import Regressor, on_full_features
from glucoscope.forecast.task import Forecast, Model, Task
from glucoscope.model.errors import GlucoscopeError


def from_regressor(name: str, make: Callable[[], Regressor]) -> Model:
    """It gets all the features of sensor data, or the last three readings of a fingerstick log."""

    def forecast(task: Task) -> Forecast:
        return Forecast((on_windows if task.is_log else on_full_features)(task, make))

    return Model(name, name.rpartition(".")[2], "A regressor of your own.", forecast, for_logs=True)


def from_import_path(path: str) -> Model:
    try:
        make = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise GlucoscopeError(f"The regressor {path} cannot be imported: {error}.") from None
    if not (hasattr(make, "fit") and hasattr(make, "predict")):
        raise GlucoscopeError(f"{path} is not a regressor: it has no fit and predict.")
    return from_regressor(path, make)
