"""Amounts of insulin and carbs in the reader's units. What is stored, downloaded or computed stays in U and grams."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from typing import TypeVar

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import UNIT_OF_KIND, Kind
from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.messages.translation import N_, _

Grams = TypeVar("Grams", float, Array)


class CarbUnit(StrEnum):
    GRAMS = "g"
    KE = "KE"  # Kohlenhydrateinheit
    BE = "BE"  # Broteinheit


GRAMS_IN = {CarbUnit.GRAMS: 1, CarbUnit.KE: 10, CarbUnit.BE: 12}

_CARB_UNIT_NAMES = {
    # Translators: grams.
    CarbUnit.GRAMS: N_("g"),
    # Translators: a portion of 10 g of carbs (Kohlenhydrateinheit). Keep it as it is.
    CarbUnit.KE: N_("KE"),
    # Translators: a portion of 12 g of carbs (Broteinheit). Keep it as it is.
    CarbUnit.BE: N_("BE"),
}

# Of whoever is being answered, as the language is.
carb_unit: ContextVar[CarbUnit] = ContextVar("carb_unit", default=CarbUnit.GRAMS)


@contextmanager
def in_carb_unit(unit: CarbUnit) -> Iterator[None]:
    token = carb_unit.set(unit)
    try:
        yield
    finally:
        carb_unit.reset(token)


def carb_unit_name(unit: CarbUnit | None = None) -> str:
    return _(_CARB_UNIT_NAMES[unit or carb_unit.get()])


def carb_value(grams: Grams) -> Grams:
    """In the reader's unit, unrounded, as for a plot's axis."""
    return grams / GRAMS_IN[carb_unit.get()]


def carb_decimals(gram_decimals: int) -> int:
    """A portion is about ten grams, so it takes one more decimal to say as much."""
    return gram_decimals + (carb_unit.get() is not CarbUnit.GRAMS)


def carb_number(grams: float, decimals: int = 1) -> str:
    """Only for where `carb_unit_name()` stands beside it. `decimals` are those of grams."""
    return _trimmed(carb_value(grams), carb_decimals(decimals))


def carbs(grams: float, decimals: int = 1) -> str:
    """Such as "45 g", "4.5 KE" or "3.75 BE"."""
    return f"{carb_number(grams, decimals)} {carb_unit_name()}"


def insulin_unit() -> str:
    # Translators: units of insulin, as pens and pumps write it: IE in German, UI in Spanish and French.
    return _("U")


def rate_unit() -> str:
    # Translators: units of insulin an hour. {unit} is IE or UI.
    return _("{unit}/h", unit=insulin_unit())


def insulin(units: float, spec: str = "") -> str:
    """Such as "4.5 U". Without a `spec`, to one decimal, or to two for a dose under one unit."""
    number = format_number(units, spec) if spec else _trimmed(units, 2 if units < 1 else 1)
    return f"{number} {insulin_unit()}"


def insulin_rate(units_an_hour: float, spec: str = ".2f") -> str:
    return f"{format_number(units_an_hour, spec)} {rate_unit()}"


def carb_ratio_unit() -> str:
    """Those who count in portions say how much insulin goes with one, which is the other way round."""
    if carb_unit.get() is CarbUnit.GRAMS:
        return f"{carb_unit_name()}/{insulin_unit()}"
    return f"{insulin_unit()}/{carb_unit_name()}"


def carb_ratio_number(grams_a_unit: float) -> str:
    """In `carb_ratio_unit()`: 8 g/U is 1.25 U/KE and 1.5 U/BE."""
    if carb_unit.get() is CarbUnit.GRAMS:
        return _trimmed(grams_a_unit, 3)
    return _trimmed(1 / carb_value(grams_a_unit), 2) if grams_a_unit else "–"


def amount_of_kind(kind: Kind, value: float) -> str:
    """A row's value with its unit, to two decimals. Glucose is `Notation`'s."""
    match UNIT_OF_KIND[kind]:
        case "g":
            return carbs(value)
        case "g/U":
            return f"{carb_ratio_number(value)} {carb_ratio_unit()}"
        case "U":
            unit = insulin_unit()
        case "U/h":
            unit = rate_unit()
        case other:
            unit = other
    return f"{_trimmed(value, 2)} {unit}".rstrip()


def _trimmed(value: float, decimals: int) -> str:
    return format_number(round(float(value), decimals), ",.12g")
