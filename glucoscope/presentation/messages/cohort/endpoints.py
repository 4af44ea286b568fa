"""Each endpoint's name, and how its numbers are shown."""

from dataclasses import dataclass

import pandas as pd

from glucoscope.core.limits import HIGH, LOW, TIGHT_HIGH, VERY_HIGH, VERY_LOW
from glucoscope.core.units import Unit

_LIMITS = {"very_low": VERY_LOW, "low": LOW, "tight": TIGHT_HIGH, "high": HIGH, "very_high": VERY_HIGH}


@dataclass(frozen=True)
class _Endpoint:
    label: str
    decimals: int = 1
    is_glucose: bool = False


_ENDPOINTS = {
    "in_70_180": _Endpoint("Time in {low}–{high} (TIR), %"),
    "in_70_140": _Endpoint("Time in {low}–{tight} (TITR), %"),
    "below_70": _Endpoint("Time under {low} (TBR), %", decimals=2),
    "below_54": _Endpoint("Time under {very_low}, %", decimals=2),
    "above_180": _Endpoint("Time over {high} (TAR), %"),
    "above_250": _Endpoint("Time over {very_high}, %"),
    "mean": _Endpoint("Mean glucose, {unit}", is_glucose=True),
    "cv": _Endpoint("CV, %"),
    "gmi": _Endpoint("GMI, %", decimals=2),
    "low_level_1_per_week": _Endpoint("Level 1 lows a week"),
    "low_level_2_per_week": _Endpoint("Level 2 lows a week"),
    "low_extended_per_week": _Endpoint("Extended lows a week"),
    "high_level_1_per_week": _Endpoint("Level 1 highs a week"),
    "high_level_2_per_week": _Endpoint("Level 2 highs a week"),
    "high_extended_per_week": _Endpoint("Extended highs a week"),
    "sd": _Endpoint("SD, {unit}", is_glucose=True),
    "gri": _Endpoint("GRI"),
    "lbgi": _Endpoint("LBGI", decimals=2),
    "hbgi": _Endpoint("HBGI", decimals=2),
    "mage": _Endpoint("MAGE, {unit}", is_glucose=True),
    "modd": _Endpoint("MODD, {unit}", is_glucose=True),
    "conga_24": _Endpoint("CONGA-24, {unit}", is_glucose=True),
    "adrr": _Endpoint("ADRR"),
    "grade": _Endpoint("GRADE", decimals=2),
    "j_index": _Endpoint("J-index"),
    "mag": _Endpoint("MAG, {unit} an hour", is_glucose=True),
    "auc": _Endpoint("AUC an hour, {unit}", is_glucose=True),
    "conga_1": _Endpoint("CONGA-1, {unit}", is_glucose=True),
    "conga_2": _Endpoint("CONGA-2, {unit}", is_glucose=True),
    "conga_4": _Endpoint("CONGA-4, {unit}", is_glucose=True),
    "iqr": _Endpoint("IQR, {unit}", is_glucose=True),
}


def label(endpoint: str, unit: Unit) -> str:
    return _ENDPOINTS[endpoint].label.format(unit=unit, **limits_in(unit))


def limits_in(unit: Unit) -> dict[str, str]:
    return {name: unit.number(mgdl) for name, mgdl in _LIMITS.items()}


def number(endpoint: str, value: float, unit: Unit, signed: bool = False) -> str:
    if pd.isna(value):
        return "–"
    shown = _ENDPOINTS[endpoint]
    decimals = shown.decimals
    if shown.is_glucose:
        value = unit.convert(value)
        decimals += unit.decimals
    sign = "+" if signed else ""
    return f"{value:{sign}z.{decimals}f}".replace("-", "−")
