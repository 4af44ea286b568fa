"""Each endpoint's name, and how its numbers are shown."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import HIGH, LOW, TIGHT_HIGH, VERY_HIGH, VERY_LOW
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review.notation import NOTHING
from glucoscope.presentation.messages.translation import N_, _

_LIMITS = {"very_low": VERY_LOW, "low": LOW, "tight": TIGHT_HIGH, "high": HIGH, "very_high": VERY_HIGH}


@dataclass(frozen=True)
class _Endpoint:
    label: str
    decimals: int = 1
    is_glucose: bool = False


_ENDPOINTS = {
    "in_70_180": _Endpoint(N_("Time in {low}–{high} (TIR), %")),
    "in_70_140": _Endpoint(N_("Time in {low}–{tight} (TITR), %")),
    "below_70": _Endpoint(N_("Time under {low} (TBR), %"), decimals=2),
    "below_54": _Endpoint(N_("Time under {very_low}, %"), decimals=2),
    "above_180": _Endpoint(N_("Time over {high} (TAR), %")),
    "above_250": _Endpoint(N_("Time over {very_high}, %")),
    "mean": _Endpoint(N_("Mean glucose, {unit}"), is_glucose=True),
    "cv": _Endpoint(N_("CV, %")),
    "gmi": _Endpoint(N_("GMI, %"), decimals=2),
    "low_level_1_per_week": _Endpoint(N_("Level 1 lows per week")),
    "low_level_2_per_week": _Endpoint(N_("Level 2 lows per week")),
    "low_extended_per_week": _Endpoint(N_("Extended lows per week")),
    "high_level_1_per_week": _Endpoint(N_("Level 1 highs per week")),
    "high_level_2_per_week": _Endpoint(N_("Level 2 highs per week")),
    "high_extended_per_week": _Endpoint(N_("Extended highs per week")),
    "sd": _Endpoint(N_("SD, {unit}"), is_glucose=True),
    "gri": _Endpoint(N_("GRI")),
    "lbgi": _Endpoint(N_("LBGI"), decimals=2),
    "hbgi": _Endpoint(N_("HBGI"), decimals=2),
    "mage": _Endpoint(N_("MAGE, {unit}"), is_glucose=True),
    "modd": _Endpoint(N_("MODD, {unit}"), is_glucose=True),
    "conga_24": _Endpoint(N_("CONGA-24, {unit}"), is_glucose=True),
    "adrr": _Endpoint(N_("ADRR")),
    "grade": _Endpoint(N_("GRADE"), decimals=2),
    "j_index": _Endpoint(N_("J-index")),
    "mag": _Endpoint(N_("MAG, {unit} per hour"), is_glucose=True),
    "auc": _Endpoint(N_("AUC per hour, {unit}"), is_glucose=True),
    "conga_1": _Endpoint(N_("CONGA-1, {unit}"), is_glucose=True),
    "conga_2": _Endpoint(N_("CONGA-2, {unit}"), is_glucose=True),
    "conga_4": _Endpoint(N_("CONGA-4, {unit}"), is_glucose=True),
    "iqr": _Endpoint(N_("IQR, {unit}"), is_glucose=True),
}
# For a plot whose axis has the unit.
_SHARES = {
    "in_70_180": N_("Time in {low}–{high} (TIR)"),
    "in_70_140": N_("Time in {low}–{tight} (TITR)"),
    "below_70": N_("Time under {low} (TBR)"),
    "below_54": N_("Time under {very_low}"),
    "above_180": N_("Time over {high} (TAR)"),
    "above_250": N_("Time over {very_high}"),
}


def share_label(endpoint: str, unit: Unit) -> str:
    return _(_SHARES[endpoint], **limits_in(unit))


def label(endpoint: str, unit: Unit) -> str:
    return _(_ENDPOINTS[endpoint].label, unit=unit, **limits_in(unit))


def limits_in(unit: Unit) -> dict[str, str]:
    return {name: unit.number(mgdl) for name, mgdl in _LIMITS.items()}


def number(endpoint: str, value: float, unit: Unit, signed: bool = False) -> str:
    if pd.isna(value):
        return NOTHING
    shown = _ENDPOINTS[endpoint]
    decimals = shown.decimals
    if shown.is_glucose:
        value = unit.convert(value)
        decimals += unit.decimals
    sign = "+" if signed else ""
    return format_number(value, f"{sign}z.{decimals}f").replace("-", "−")
