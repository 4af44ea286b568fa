"""Glucose is mg/dL inside. Other units exist only when reading and when showing."""

from enum import Enum
from typing import Any

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import HIGH, LOW, PREGNANCY_LOW, TIGHT_HIGH, VERY_HIGH, VERY_LOW

MGDL_PER_MMOL = 18.01559

# The cut-offs of the two units are conventional pairs, not conversions.
_LOWER_CUT_OFFS = {3.0: VERY_LOW, 3.5: PREGNANCY_LOW, 3.9: LOW}
_UPPER_CUT_OFFS = {7.8: TIGHT_HIGH, 10.0: HIGH, 13.9: VERY_HIGH}
_WHOLE_WITHIN_MGDL = 0.01
_SEPARATORS = str.maketrans("", "", " /_-")


class Unit(Enum):
    MGDL = "mg/dL"
    MMOL = "mmol/L"

    def __str__(self) -> str:
        return self.value

    @classmethod
    def named_in(cls, text: str) -> "Unit | None":
        squeezed = text.lower().translate(_SEPARATORS)
        if "mmol" in squeezed or "ммоль" in squeezed:
            return cls.MMOL
        if "mgdl" in squeezed or "мгдл" in squeezed:
            return cls.MGDL
        return None

    @property
    def decimals(self) -> int:
        return 1 if self is Unit.MMOL else 0

    def convert(self, mgdl: Any) -> Any:
        return mgdl / MGDL_PER_MMOL if self is Unit.MMOL else mgdl

    def to_mgdl(self, value: float) -> float:
        return float(mmol_to_mgdl(np.array(value)) if self is Unit.MMOL else value)

    def rounded(self, mgdl: float) -> float:
        """The value that `number` shows."""
        return round(float(self.convert(mgdl)), self.decimals)

    def number(self, mgdl: float, signed: bool = False) -> str:
        if np.isnan(mgdl):
            return "–"
        sign = "+" if signed else ""
        text = format_number(self.convert(mgdl), f"{sign}z.{self.decimals}f")
        return text.replace("-", "−")

    def format(self, mgdl: float, signed: bool = False) -> str:
        return f"{self.number(mgdl, signed)} {self}"


def mmol_to_mgdl(mmol: Array) -> Array:
    """Convert, keeping a value that shows as a mmol/L cut-off on the inner side of its mg/dL twin.

    10.0 mmol/L is in range although it is 180.16 mg/dL, so it becomes 180. An unrounded value within 0.01 of a
    whole mg/dL number was measured in mg/dL (Tidepool stores those), and becomes that number.
    """
    exact = mmol * MGDL_PER_MMOL
    shown = np.round(mmol, 1)
    mgdl = np.round(exact, 2)
    for cut_off, twin in _LOWER_CUT_OFFS.items():
        mgdl = np.where(shown == cut_off, np.maximum(mgdl, twin), mgdl)
    for cut_off, twin in _UPPER_CUT_OFFS.items():
        mgdl = np.where(shown == cut_off, np.minimum(mgdl, twin), mgdl)
    is_unrounded = np.abs(mmol - shown) > 1e-9
    return np.where(is_unrounded & is_nearly_whole(exact), np.round(exact), mgdl)


def is_nearly_whole(mgdl: Array) -> Array:
    """A whole number that has been to mmol/L and back."""
    return np.abs(mgdl - np.round(mgdl)) <= _WHOLE_WITHIN_MGDL
