"""The odd points of one person, with the types and numbers that pictures, sentences and pages need."""

from glucoscope.analysis.soundness import REAL_ON_A_LINE_SHARE, Fault, FaultKind, has_two_traces
from glucoscope.quality.artefacts.unsteady import MOST_UNSTEADY_PERCENT, USUAL_UNSTEADY_PERCENT
from glucoscope.quality.confirmation import (
    ANY_READING,
    CONFIRMATIONS,
    CONFIRMED_ON_PEOPLE,
    CONTRADICTED_MGDL,
    Confirmation,
)
from glucoscope.quality.exclusions import Proposal
from glucoscope.quality.flags import NOT_A_READING, Flag
from glucoscope.quality.reasons import ARTEFACTS, IMPLAUSIBLE, FlagReason, NoInspection
from glucoscope.quality.sensor_health import (
    AGREEMENT_SDS,
    LONG_GAP_MIN,
    PAIRED_WITHIN_MIN,
    Agreement,
    RawSignal,
    Roughness,
)
from glucoscope.quality.unusual_days import UnusualDay, UnusualDays
from glucoscope.review.inspection.inspection import DoubtedEntry, Excluded, Inspection, Point, Tally

__all__ = [
    "AGREEMENT_SDS",
    "ANY_READING",
    "ARTEFACTS",
    "CONFIRMATIONS",
    "CONFIRMED_ON_PEOPLE",
    "CONTRADICTED_MGDL",
    "IMPLAUSIBLE",
    "LONG_GAP_MIN",
    "MOST_UNSTEADY_PERCENT",
    "NOT_A_READING",
    "PAIRED_WITHIN_MIN",
    "REAL_ON_A_LINE_SHARE",
    "USUAL_UNSTEADY_PERCENT",
    "Agreement",
    "Confirmation",
    "DoubtedEntry",
    "Excluded",
    "Fault",
    "FaultKind",
    "Flag",
    "FlagReason",
    "Inspection",
    "NoInspection",
    "Point",
    "Proposal",
    "RawSignal",
    "Roughness",
    "Tally",
    "UnusualDay",
    "UnusualDays",
    "has_two_traces",
]
