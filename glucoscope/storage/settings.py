"""A person's own settings."""

from collections.abc import Mapping

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.core.limits import STANDARD, TARGETS, VERY_HIGH, VERY_LOW, Target
from glucoscope.core.units import Unit
from glucoscope.storage.library import Library

CUSTOM = "custom"

TARGET = "target"
STREAM = "stream"


def target_in(settings: Mapping[str, str]) -> Target:
    name, *edges = settings.get(TARGET, "").split(":")
    if name == CUSTOM:
        low, high = map(float, edges)
        # Translators: a target range that the user typed in.
        return Target(Message("Custom"), low, high)
    return TARGETS.get(name, STANDARD)


def set_target(library: Library, person_id: str, name: str, low: float, high: float, unit: Unit) -> None:
    """A preset by its name, or a custom range in the unit that it was typed in."""
    stored = _custom_target(unit.to_mgdl(low), unit.to_mgdl(high), unit) if name == CUSTOM else name
    with library.changing() as change:
        change.set(person_id, TARGET, stored)


def _custom_target(low_mgdl: float, high_mgdl: float, unit: Unit) -> str:
    if not VERY_LOW < low_mgdl < high_mgdl < VERY_HIGH:
        raise GlucoscopeError(
            Message(
                "A custom range runs from low to high, between {lowest} and {highest}.",
                lowest=unit.number(VERY_LOW),
                highest=unit.format(VERY_HIGH),
            )
        )
    return f"{CUSTOM}:{low_mgdl}:{high_mgdl}"
