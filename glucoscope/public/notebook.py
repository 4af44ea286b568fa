"""Figures that show in a notebook."""

from typing import TYPE_CHECKING

from glucoscope.figures import theme
from glucoscope.model.person import Person
from glucoscope.model.units import Unit
from glucoscope.public.keywords import one_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_UNITS = {unit.value: unit for unit in Unit}


def look_for(person: Person, show_in: str) -> theme.Look:
    unit = one_of(_UNITS, show_in, "show_in") if show_in else person.original.source_unit
    return theme.Look(unit, person.target)


def for_notebook(figure: theme.Figure) -> "Figure":
    from glucoscope.public.private_figure import PrivateFigure

    return PrivateFigure(figure)
