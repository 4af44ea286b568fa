"""Why there is no forecast or no score, and what a model remarks about its own fit."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any


class Reason(Enum):
    NO_READINGS = auto()
    TOO_FEW_READINGS = auto()
    TOO_FEW_BEFORE_TEST = auto()
    NOTHING_TO_TEST = auto()
    NONE_READY = auto()
    NONE_WORKED = auto()
    NOBODY_SCORED = auto()
    NOBODY_AT_HORIZON = auto()

    UNKNOWN_MODEL = auto()
    NOT_IMPORTABLE = auto()
    NOT_A_REGRESSOR = auto()
    NOT_FOR_SENSORS = auto()
    NOT_FOR_FINGERSTICKS = auto()
    TOO_FEW_EXAMPLES = auto()
    TOO_FEW_DAYS = auto()
    NO_TREES = auto()
    FIT_FAILED = auto()
    NOT_NUMBERS = auto()
    BAD_UNCERTAINTY = auto()
    LOOKS_AHEAD = auto()
    FAILS_WHEN_CUT = auto()
    NOT_RUN = auto()

    MODEL_FILE_UNREADABLE = auto()
    MODEL_FILE_FEATURES = auto()
    NOBODY_TO_TRAIN_ON = auto()

    OUTSIDE_TEST_PART = auto()
    TOO_FEW_MOMENTS = auto()
    TOO_FEW_SHARED_MOMENTS = auto()
    NOT_AT_HORIZON = auto()
    NO_MEALS = auto()
    NO_LARGE_SLICE = auto()
    SENSORS_ONLY = auto()
    NO_BAND = auto()
    CURVE_RUNS_AWAY = auto()
    NO_NIGHTS = auto()
    TOO_FEW_FOR_NOW = auto()

    NOT_A_TABLE = auto()
    NOT_IN_TABLE = auto()
    NONE_IN_TEST_PART = auto()


class Remark(Enum):
    EFFECTIVE_PARAMETERS = auto()
    PERSONAL_SHARE = auto()
    NO_INSULIN = auto()
    NO_CARBS = auto()
    ACTS_ON_ITSELF = auto()


@dataclass(frozen=True)
class FitNote:
    remark: Remark
    facts: dict[str, Any] = field(default_factory=dict)
