"""Glucose is mg/dL inside. Other units exist only when reading and when showing."""

from enum import Enum
from typing import Any

import numpy as np

from glucoscope.model.arrays import Array

MGDL_PER_MMOL = 18.01559

# The cut-offs of the two units are conventional pairs, not conversions.
_LOWER_CUT_OFFS = {3.0: 54, 3.5: 63, 3.9: 70}
_UPPER_CUT_OFFS = {7.8: 140, 10.0: 180, 13.9: 250}


class Unit(Enum):
    MGDL = "mg/dL"
    MMOL = "mmol/L"

    def __str__(self) -> str:
        return self.value

    @classmethod
    def named_in(cls, text: str) -> "Unit | None":
        squeezed = text.lower().translate(str.maketrans("", "", " /_-"))
        if "mmol" in squeezed or "ммоль" in squeezed:
            return cls.MMOL
        return cls.MGDL if "mgdl" in squeezed or "мгдл" in squeezed else None

    @property
    def decimals(self) -> int:
        return 1 if self is Unit.MMOL else 0

    def convert(self, mgdl: Any) -> Any:
        return mgdl / MGDL_PER_MMOL if self is Unit.MMOL else mgdl

    def to_mgdl(self, value: float) -> float:
        return float(mmol_to_mgdl(np.array(value)) if self is Unit.MMOL else value)

    def number(self, mgdl: float, signed: bool = False) -> str:
        text = f"{self.convert(mgdl):{'+' if signed else ''}z.{self.decimals}f}"
        return "–" if np.isnan(mgdl) else text.replace("-", "−")

    def format(self, mgdl: float, signed: bool = False) -> str:
        return f"{self.number(mgdl, signed)} {self}"


def mmol_to_mgdl(mmol: Array) -> Array:
    """Convert, keeping a value that shows as a mmol/L cut-off on the inner side of its mg/dL twin.

    10.0 mmol/L is in range although it is 180.16 mg/dL, so it becomes 180. An unrounded value within 0.01 of a
    whole mg/dL number was measured in mg/dL (Tidepool stores those), and becomes that number.
    """
    exact, shown = mmol * MGDL_PER_MMOL, np.round(mmol, 1)
    mgdl = np.round(exact, 2)
    for cut_off, twin in _LOWER_CUT_OFFS.items():
        mgdl = np.where(shown == cut_off, np.maximum(mgdl, twin), mgdl)
    for cut_off, twin in _UPPER_CUT_OFFS.items():
        mgdl = np.where(shown == cut_off, np.minimum(mgdl, twin), mgdl)
    measured_in_mgdl = (np.abs(exact - np.round(exact)) <= 0.01) & (np.abs(mmol - shown) > 1e-9)
    return np.where(measured_in_mgdl, np.round(exact), mgdl)
