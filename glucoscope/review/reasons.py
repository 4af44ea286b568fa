"""Why an analysis has no answer."""

from enum import Enum, auto


class Reason(Enum):
    NO_READINGS = auto()
    NEEDS_SENSOR = auto()
    UNLIKE_READINGS = auto()
    NO_FINGERSTICKS = auto()
    FEW_DAYS_FOR_PROFILE = auto()
    FEW_READINGS_FOR_DISTRIBUTION = auto()
    ALL_READINGS_ALIKE = auto()
    FEW_PAIRS_AT_ANY_LAG = auto()
    FEW_PAIRS_AT_LAG = auto()
    NO_MEALS = auto()
    NO_USABLE_MEALS = auto()
    NO_FULL_NIGHTS = auto()
    NO_FULL_DAYS = auto()
    NO_WHOLE_DAY = auto()
    NO_INSULIN = auto()
    NO_BASAL = auto()
    NO_CARBS = auto()
    NO_BOLUSES = auto()
    NO_SETTINGS = auto()
    NO_SITE_CHANGES = auto()
    NO_TAGS = auto()
