"""Scores as the cells of a table. What is missing is a dash."""

import math

from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import true_minus

MISSING = "–"


def number(value: float, spec: str) -> str:
    return MISSING if math.isnan(value) else true_minus(format_number(value, spec))


def size(mgdl: float, unit: Unit, signed: bool = False) -> str:
    """With one decimal more than a reading has."""
    return number(unit.convert(mgdl), f"{'+' if signed else ''}z.{unit.decimals + 1}f")


def share(percent: float) -> str:
    return MISSING if math.isnan(percent) else true_minus(format_percent(percent, "z.1f"))
