"""Figures that show in a notebook."""

from typing import TYPE_CHECKING

from glucoscope.api.keywords import one_of
from glucoscope.core.person import Person
from glucoscope.core.units import Unit
from glucoscope.presentation.figures import theme

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_UNITS = {unit.value: unit for unit in Unit}


def look_for(person: Person, show_in: str) -> theme.Look:
    unit = one_of(_UNITS, show_in, "show_in") if show_in else person.original.source_unit
    return theme.Look(unit, person.target)


def for_notebook(figure: theme.Figure) -> "Figure":
    from glucoscope.api.private_figure import PrivateFigure

    return PrivateFigure(figure)
