"""Any regressor with scikit-learn's fit and predict, as a model."""

import pkgutil
from copy import deepcopy
from functools import partial

from glucoscope.backtest.across.model import AcrossModel
from glucoscope.backtest.across.regressors import AcrossRegressor
from glucoscope.backtest.estimators.regression import MakeRegressor, OnFeatures, fit_on_windows
from glucoscope.backtest.model import SENSORS_AND_LOGS, Fitted, Model
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.task import LogTask, Training
from glucoscope.core.errors import Unavailable
from glucoscope.core.language.message import Message


def from_regressor(regressor: object, name: str = "") -> Model:
    """A regressor or its class. Only copies are fitted, so the caller's own object stays as it is."""
    kind = regressor if isinstance(regressor, type) else type(regressor)
    name = name or kind.__name__
    if not (hasattr(regressor, "fit") and hasattr(regressor, "predict")):
        raise Unavailable(Reason.NOT_A_REGRESSOR, name=name)
    make = regressor if isinstance(regressor, type) else partial(deepcopy, regressor)
    label = name.rpartition(".")[2]
    about = Message("A regressor of your own.")
    return AcrossModel(name, label, about, partial(_fit, make), SENSORS_AND_LOGS, fit_across=AcrossRegressor(make).fit)


def from_import_path(path: str) -> Model:
    """This can import anything, so the path must come from the user's own command or program."""
    try:
        regressor = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise Unavailable(Reason.NOT_IMPORTABLE, name=path, cause=str(error)) from None
    return regressor if isinstance(regressor, Model) else from_regressor(regressor, path)


def _fit(make: MakeRegressor, training: Training) -> Fitted:
    """It gets all the features of sensor data, or the last three readings of a fingerstick log."""
    if isinstance(training.task, LogTask):
        return fit_on_windows(make, training)
    return OnFeatures.fit(make, training)
