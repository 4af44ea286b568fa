"""Any models on the same moments of one person's record, with scores and a verdict."""

from glucoscope.backtest.backtest import Backtest, ModelChoice, resolve_models
from glucoscope.forecast.ladder import LADDER
from glucoscope.forecast.population import model_path
from glucoscope.forecast.task import Model

__all__ = ["LADDER", "Backtest", "Model", "ModelChoice", "model_path", "resolve_models"]
