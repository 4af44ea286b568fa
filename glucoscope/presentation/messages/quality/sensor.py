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
        "Each fingerstick is paired with a sensor reading within {minutes} minutes. The title gives their mean "
        "difference as a share of the fingerstick (MARD). The lines show the mean difference and {sds} standard "
        "deviations (SD) to either side, as in a Bland–Altman plot.",
        minutes=PAIRED_WITHIN_MIN,
        sds=AGREEMENT_SDS,
    )


def agreement_text(agreement: Agreement, unit: Unit) -> str:
    return ngettext(
        "In {n} pair, the sensor minus the meter is {bias} on average. The usual range is {low} to {high}.",
        "In {n} pairs, the sensor minus the meter is {bias} on average. The usual range is {low} to {high}.",
        len(agreement.time),
        **_bias_and_limits(agreement, unit),
    )


def streams_method() -> str:
    return _(
        "Each reading of the sensor with fewer readings is paired with the nearest one of the other. The title gives "
        "their mean difference as a share of the second. Either sensor may be wrong. The lines show the mean "
        "difference and {sds} standard deviations (SD) to either side.",
        sds=AGREEMENT_SDS,
    )


def streams_text(agreement: Agreement, first: str, second: str, unit: Unit) -> str:
    return ngettext(
        "In {n} pair, the first ({first}) minus the second ({second}) is {bias} on average. "
        "The usual range is {low} to {high}.",
        "In {n} pairs, the first ({first}) minus the second ({second}) is {bias} on average. "
        "The usual range is {low} to {high}.",
        len(agreement.time),
        first=first,
        second=second,
        **_bias_and_limits(agreement, unit),
    )


def hour_spans(roughness: Roughness) -> list[str]:
    return [_("{start}–{end} h", start=start, end=end) for start, end in roughness.hours]


def roughness_method() -> str:
    return _(
        "Readings are uneven when they lie far from the line between the one before and the one after. "
        "Before a gap, this says little about whether a sensor will fail."
    )


def roughness_title(roughness: Roughness) -> str:
    for span, times in zip(hour_spans(roughness), roughness.since, strict=True):
        if np.isfinite(times):
            return _("Readings are {times:.1f} times as uneven as usual {hours} after a gap", times=times, hours=span)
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
        "Over {n} reading. Slow changes in it say little about whether a sensor will fail.",
        "Over {n} readings. Slow changes in it say little about whether a sensor will fail.",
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
        "The grey band reaches {glucose} ({k:g} SD) above and below each day's middle value. "
        "A reading outside it is usually a real high or low, not an error. It is not excluded for that.",
        k=k,
        glucose=unit.format(days.reach_mgdl),
    )


def _bias_and_limits(agreement: Agreement, unit: Unit) -> dict[str, str]:
    low, high = (unit.number(limit, signed=True) for limit in agreement.limits)
    return {"bias": unit.format(agreement.bias, signed=True), "low": low, "high": high}
