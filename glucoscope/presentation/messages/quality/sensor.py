"""Sensor health, and unusual stretches by day."""

import numpy as np

from glucoscope.core.units import Unit
from glucoscope.presentation.messages.words import count, duration
from glucoscope.review.quality.sensor_health import (
    AGREEMENT_SDS,
    LONG_GAP_MIN,
    PAIRED_WITHIN_MIN,
    Agreement,
    RawSignal,
    Roughness,
)
from glucoscope.review.quality.unusual_days import UnusualDays

AGREEMENT_METHOD = (
    f"Each fingerstick is paired with a sensor reading within {PAIRED_WITHIN_MIN} minutes. MARD is their mean "
    "difference as a share of the fingerstick. The lines are Bland and Altman's: the mean difference and "
    f"{AGREEMENT_SDS} SD to either side."
)
STREAMS_METHOD = (
    "Each reading of the sparser sensor is paired with the other's nearest. The difference is the mean distance "
    "between them as a share of the second; neither is a true reference. The lines are the mean difference and "
    f"{AGREEMENT_SDS} SD to either side."
)
ROUGHNESS_METHOD = (
    "Roughness is how far readings lie off the line between their neighbours. "
    "Before a gap, it hardly predicts a failing sensor."
)


def agreement_title(agreement: Agreement) -> str:
    return f"Sensor and meter differ by {agreement.mard:.1f}%"


def agreement_text(agreement: Agreement, unit: Unit) -> str:
    low, high = (unit.number(limit, signed=True) for limit in agreement.limits)
    bias = unit.format(agreement.bias, signed=True)
    return f"The MARD of {count(len(agreement.time), 'pair')}. The sensor's bias is {bias}, within {low} to {high}."


def streams_title(agreement: Agreement) -> str:
    return f"The two sensors differ by {agreement.mard:.1f}%"


def streams_text(agreement: Agreement, first: str, second: str, unit: Unit) -> str:
    low, high = (unit.number(limit, signed=True) for limit in agreement.limits)
    bias = unit.format(agreement.bias, signed=True)
    pairs = count(len(agreement.time), "pair")
    return f"Over {pairs}, the first ({first}) reads {bias} against the second ({second}), within {low} to {high}."


def hour_spans(roughness: Roughness) -> list[str]:
    return [f"{start}–{end} h" for start, end in roughness.hours]


def roughness_title(roughness: Roughness) -> str:
    for span, times in zip(hour_spans(roughness), roughness.since, strict=True):
        if np.isfinite(times):
            return f"{times:.1f} times as rough {span} after a gap"
    return "Few readings follow a gap"


def roughness_text(roughness: Roughness) -> str:
    return f"Around {count(roughness.gaps, 'gap')} of {duration(LONG_GAP_MIN)} or more, before any exclusion."


def raw_signal_title(signal: RawSignal) -> str:
    lowest, highest = signal.extremes
    return f"ISIG ran from {lowest:.0f} to {highest:.0f} nA"


def raw_signal_text(signal: RawSignal) -> str:
    readings = count(len(signal.time), "reading")
    return f"Over {readings}. Its drift is shown for inspection; it hardly predicts a failing sensor."


def unusual_title(days: UnusualDays) -> str:
    return f"{days.share:.1%} of {count(len(days.readings), 'reading')} are unusual for their day"


def unusual_text(days: UnusualDays, k: float, unit: Unit) -> str:
    return (
        f"The band is each day's median ± {k:g} SD ({unit.format(days.reach_mgdl)}). "
        "What lies outside it is usually a real high or low, not an error, and is never excluded."
    )
