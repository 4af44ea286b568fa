"""Why a point is flagged, and why a question about odd points has no answer."""

from enum import Enum, StrEnum, auto


class FlagReason(StrEnum):
    """The values are the `reason` column of the `flags` command."""

    SPIKE = "spike"
    COMPRESSION = "compression"
    STUCK = "stuck"
    NOISE = "noise"
    UNSTEADY = "unsteady"
    AFTER_GAP = "after_gap"
    AT_LIMIT = "at_limit"
    METER_DISAGREES = "meter_disagrees"
    TWO_TRACES = "two_traces"
    CLOCK_CHANGE = "clock_change"
    IMPLAUSIBLE_DOSE = "implausible_dose"
    IMPLAUSIBLE_MEAL = "implausible_meal"

    @property
    def can_be_excluded(self) -> bool:
        return self is not FlagReason.CLOCK_CHANGE

    @property
    def can_be_excluded_together(self) -> bool:
        """Readings at a limit are nearly always the worst real lows and highs, so each is judged on its own."""
        return self.can_be_excluded and self is not FlagReason.AT_LIMIT


ARTEFACTS = (FlagReason.SPIKE, FlagReason.COMPRESSION, FlagReason.STUCK, FlagReason.NOISE)
IMPLAUSIBLE = (FlagReason.IMPLAUSIBLE_DOSE, FlagReason.IMPLAUSIBLE_MEAL)


class NoInspection(Enum):
    NO_READINGS = auto()  # period
    NO_SPREAD = auto()
    FEW_PAIRS = auto()  # needed, pairs
    FEW_SHARED_READINGS = auto()  # needed, pairs
    NO_LONG_GAP = auto()  # hours
    NO_RAW_SIGNAL = auto()
    NO_SUCH_POINT = auto()
    NO_SUCH_FLAG = auto()
    ALREADY_EXCLUDED = auto()
    NOTHING_WOULD_REMAIN = auto()
