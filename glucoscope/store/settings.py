"""A person's own settings."""

from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.limits import STANDARD, TARGETS, VERY_HIGH, VERY_LOW, Target
from glucoscope.model.units import Unit
from glucoscope.store.library import Library

CUSTOM = "custom"


def target_of(library: Library, person_id: str) -> Target:
    name, *edges = library.settings(person_id).get("target", "").split(":")
    return Target("Custom", float(edges[0]), float(edges[1])) if name == CUSTOM else TARGETS.get(name, STANDARD)


def set_target(library: Library, person_id: str, name: str, low: float, high: float, unit: Unit) -> None:
    """A preset by its name, or a custom range in the unit that it was typed in."""
    if name == CUSTOM:
        low, high = unit.to_mgdl(low), unit.to_mgdl(high)
        if not VERY_LOW < low < high < VERY_HIGH:
            raise GlucoscopeError(
                f"A custom range runs from low to high, between {unit.number(VERY_LOW)} and {unit.format(VERY_HIGH)}."
            )
        name = f"{CUSTOM}:{low}:{high}"
    with library.changing() as change:
        change.set(person_id, "target", name)
