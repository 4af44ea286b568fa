"""A response-time study under one rule: every guard and every cached answer."""

from glucoscope.response_times.densities import Curve, ResponseTimes
from glucoscope.response_times.distraction import MAD_TO_SD, Rule, Spread
from glucoscope.response_times.reasons import NoStudyAnswer
from glucoscope.response_times.separation import Line, Roc
from glucoscope.study.results import Counts, Direction, Scores, ScoresAgainstPoints, Selection, Separation
from glucoscope.study.study import Study

__all__ = [
    "MAD_TO_SD",
    "Counts",
    "Curve",
    "Direction",
    "Line",
    "NoStudyAnswer",
    "ResponseTimes",
    "Roc",
    "Rule",
    "Scores",
    "ScoresAgainstPoints",
    "Selection",
    "Separation",
    "Spread",
    "Study",
]
