"""Sensor health, and unusual stretches by day."""

import numpy as np

from glucoscope.core.units import Unit
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.presentation.messages.words import duration
from glucoscope.review.quality.sensor_health import (
    AGREEMENT_SDS,
    LONG_GAP_MIN,
    PAIRED_WITHIN_MIN,
    Agreement,
    RawSignal,
    Roughness,
)
from glucoscope.review.quality.unusual_days import UnusualDays


def agreement_method() -> str:
    return _(
        "Each fingerstick is paired with a sensor reading within {minutes} minutes. MARD is their mean difference as a "
        "share of the fingerstick. The lines are Bland and Altman's: the mean difference and {sds} SD to either side.",
        minutes=PAIRED_WITHIN_MIN,
        sds=AGREEMENT_SDS,
    )


def agreement_text(agreement: Agreement, unit: Unit) -> str:
    return ngettext(
        "The MARD of {n} pair. The sensor's bias is {bias}, within {low} to {high}.",
        "The MARD of {n} pairs. The sensor's bias is {bias}, within {low} to {high}.",
        len(agreement.time),
        **_bias_and_limits(agreement, unit),
    )


def streams_method() -> str:
    return _(
        "Each reading of the sparser sensor is paired with the other's nearest. The difference is the mean distance "
        "between them as a share of the second; neither is a true reference. The lines are the mean difference and "
        "{sds} SD to either side.",
        sds=AGREEMENT_SDS,
    )


def streams_text(agreement: Agreement, first: str, second: str, unit: Unit) -> str:
    return ngettext(
        "Over {n} pair, the first ({first}) reads {bias} against the second ({second}), within {low} to {high}.",
        "Over {n} pairs, the first ({first}) reads {bias} against the second ({second}), within {low} to {high}.",
        len(agreement.time),
        first=first,
        second=second,
        **_bias_and_limits(agreement, unit),
    )


def hour_spans(roughness: Roughness) -> list[str]:
    return [_("{start}–{end} h", start=start, end=end) for start, end in roughness.hours]


def roughness_method() -> str:
    return _(
        "Roughness is how far readings lie off the line between their neighbours. "
        "Before a gap, it hardly predicts a failing sensor."
    )


def roughness_title(roughness: Roughness) -> str:
    for span, times in zip(hour_spans(roughness), roughness.since, strict=True):
        if np.isfinite(times):
            return _("{times:.1f} times as rough {hours} after a gap", times=times, hours=span)
    return _("Few readings follow a gap")


def roughness_text(roughness: Roughness) -> str:
    return ngettext(
        "Around {n} gap of {length} or more, before any exclusion.",
        "Around {n} gaps of {length} or more, before any exclusion.",
        roughness.gaps,
        length=duration(LONG_GAP_MIN),
    )


def raw_signal_text(signal: RawSignal) -> str:
    return ngettext(
        "Over {n} reading. Its drift is shown for inspection; it hardly predicts a failing sensor.",
        "Over {n} readings. Its drift is shown for inspection; it hardly predicts a failing sensor.",
        len(signal.time),
    )


def unusual_title(days: UnusualDays) -> str:
    return ngettext(
        "{share:.1%} of {n} reading are unusual for their day",
        "{share:.1%} of {n} readings are unusual for their day",
        len(days.readings),
        share=days.share,
    )


def unusual_text(days: UnusualDays, k: float, unit: Unit) -> str:
    return _(
        "The band is each day's median ± {k:g} SD ({glucose}). "
        "What lies outside it is usually a real high or low, not an error, and is never excluded.",
        k=k,
        glucose=unit.format(days.reach_mgdl),
    )


def _bias_and_limits(agreement: Agreement, unit: Unit) -> dict[str, str]:
    low, high = (unit.number(limit, signed=True) for limit in agreement.limits)
    return {"bias": unit.format(agreement.bias, signed=True), "low": low, "high": high}
