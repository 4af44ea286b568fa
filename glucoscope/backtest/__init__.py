"""Any models on the same moments of one person's record, with scores and a verdict."""

from glucoscope.backtest.backtest import USUAL_HORIZON_MIN, Backtest
from glucoscope.backtest.choosing import ModelChoice, resolve_models
from glucoscope.backtest.training import course_for
from glucoscope.forecast.agreement import Distributions, Zoning
from glucoscope.forecast.bands import LEVELS, WINDOW_DAYS
from glucoscope.forecast.day_ahead import Components, DayAhead
from glucoscope.forecast.grids import GRIDS, ZONES
from glucoscope.forecast.ladder import BASELINE, DEFAULT, EXPLAINABLE, LADDER, PROPHET
from glucoscope.forecast.low_warnings import SAME_WARNING_MIN, USUAL_THRESHOLD_PERCENT, ChanceBin, Warnings
from glucoscope.forecast.model import SENSORS, SENSORS_AND_LOGS, Forecast, Model, ModelLook, Part, Rule
from glucoscope.forecast.reasons import Note, Reason, Remark
from glucoscope.forecast.replay import Moment, Said
from glucoscope.forecast.results import Failure, Result
from glucoscope.forecast.scores import Score
from glucoscope.forecast.slices import (
    FEWEST_IN_SLICE,
    HOURS_A_SLICE,
    MEAL_EDGES_MIN,
    Cut,
    Miss,
    Situation,
    SituationScore,
    SlicedErrors,
)
from glucoscope.forecast.split import SensorSplit
from glucoscope.forecast.task import Task, Training
from glucoscope.forecast.teaching import MEMBERS
from glucoscope.forecast.verdict import Lead, Verdict

__all__ = [
    "BASELINE",
    "DEFAULT",
    "EXPLAINABLE",
    "FEWEST_IN_SLICE",
    "GRIDS",
    "HOURS_A_SLICE",
    "LADDER",
    "LEVELS",
    "MEAL_EDGES_MIN",
    "MEMBERS",
    "PROPHET",
    "SAME_WARNING_MIN",
    "SENSORS",
    "SENSORS_AND_LOGS",
    "USUAL_HORIZON_MIN",
    "USUAL_THRESHOLD_PERCENT",
    "WINDOW_DAYS",
    "ZONES",
    "Backtest",
    "ChanceBin",
    "Components",
    "Cut",
    "DayAhead",
    "Distributions",
    "Failure",
    "Forecast",
    "Lead",
    "Miss",
    "Model",
    "ModelChoice",
    "ModelLook",
    "Moment",
    "Note",
    "Part",
    "Reason",
    "Remark",
    "Result",
    "Rule",
    "Said",
    "Score",
    "SensorSplit",
    "Situation",
    "SituationScore",
    "SlicedErrors",
    "Task",
    "Training",
    "Verdict",
    "Warnings",
    "Zoning",
    "course_for",
    "resolve_models",
]
