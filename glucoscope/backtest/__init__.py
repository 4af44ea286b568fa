"""Any models on the same moments of one person's record, with scores and a verdict."""

from glucoscope.backtest.backtest import USUAL_HORIZON_MIN, Backtest, recorded_in
from glucoscope.backtest.choosing import ModelChoice, models_in_table, resolve_models
from glucoscope.backtest.live import Ahead, Live, settled
from glucoscope.backtest.tables import NEXT_READING
from glucoscope.backtest.training import Teaching
from glucoscope.forecast.agreement import Distributions, Zoning
from glucoscope.forecast.bands import FEWEST_FINGERSTICKS, FEWEST_HOURS, LEVELS, WINDOW_DAYS
from glucoscope.forecast.day_ahead import Components, DayAhead
from glucoscope.forecast.features.earlier_nights import NIGHT_MIN
from glucoscope.forecast.grids import GRIDS, ZONES
from glucoscope.forecast.ladder import BASELINE, DEFAULT, EXPLAINABLE, LADDER, PROPHET
from glucoscope.forecast.low_warnings import SAME_WARNING_MIN, USUAL_THRESHOLD_PERCENT, ChanceBin, Warnings
from glucoscope.forecast.model import SENSORS, SENSORS_AND_LOGS, Forecast, Model, ModelLook, Part, Rule
from glucoscope.forecast.night_scores import FEWEST_OF_EACH, Contrast, NightScores, Trait
from glucoscope.forecast.nights import BEDTIME_MIN, COVERED_SHARE
from glucoscope.forecast.reasons import Note, Reason, Remark
from glucoscope.forecast.replay import Moment, Said
from glucoscope.forecast.results import Failure, Result
from glucoscope.forecast.scores import Score
from glucoscope.forecast.situations import Situation
from glucoscope.forecast.slices import (
    FEWEST_IN_SLICE,
    HOURS_A_SLICE,
    MEAL_EDGES_MIN,
    Cut,
    Miss,
    SituationScore,
    SlicedErrors,
)
from glucoscope.forecast.split import SensorSplit
from glucoscope.forecast.task import Task, Training
from glucoscope.forecast.verdict import Lead, Verdict

__all__ = [
    "BASELINE",
    "BEDTIME_MIN",
    "COVERED_SHARE",
    "DEFAULT",
    "EXPLAINABLE",
    "FEWEST_FINGERSTICKS",
    "FEWEST_HOURS",
    "FEWEST_IN_SLICE",
    "FEWEST_OF_EACH",
    "GRIDS",
    "HOURS_A_SLICE",
    "LADDER",
    "LEVELS",
    "MEAL_EDGES_MIN",
    "NEXT_READING",
    "NIGHT_MIN",
    "PROPHET",
    "SAME_WARNING_MIN",
    "SENSORS",
    "SENSORS_AND_LOGS",
    "USUAL_HORIZON_MIN",
    "USUAL_THRESHOLD_PERCENT",
    "WINDOW_DAYS",
    "ZONES",
    "Ahead",
    "Backtest",
    "ChanceBin",
    "Components",
    "Contrast",
    "Cut",
    "DayAhead",
    "Distributions",
    "Failure",
    "Forecast",
    "Lead",
    "Live",
    "Miss",
    "Model",
    "ModelChoice",
    "ModelLook",
    "Moment",
    "NightScores",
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
    "Teaching",
    "Training",
    "Trait",
    "Verdict",
    "Warnings",
    "Zoning",
    "models_in_table",
    "recorded_in",
    "resolve_models",
    "settled",
]
