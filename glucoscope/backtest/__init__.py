"""Any models on the same moments of one person's record. These names are what a model of one's own is written with."""

from glucoscope.backtest.across.model import AcrossModel
from glucoscope.backtest.across.window_model import window_model
from glucoscope.backtest.model import Forecast, Model
from glucoscope.backtest.task import Task, Training
from glucoscope.backtest.windows import Windows

__all__ = ["AcrossModel", "Forecast", "Model", "Task", "Training", "Windows", "window_model"]
