"""Any models on the same moments of one person's record. These names are what a model of one's own is written with."""

from glucoscope.backtest.model import Forecast, Model
from glucoscope.backtest.task import Task, Training

__all__ = ["Forecast", "Model", "Task", "Training"]
