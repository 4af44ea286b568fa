"""Figures that show in a notebook."""

from typing import TYPE_CHECKING

from glucoscope.api.keywords import member_of
from glucoscope.core.person import Person
from glucoscope.core.units import Unit
from glucoscope.presentation.figures import theme

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def look_for(person: Person, show_in: str) -> theme.Look:
    unit = member_of(Unit, show_in, "show_in") if show_in else person.original.source_unit
    return theme.Look(unit, person.target)


def notebook_figure(figure: theme.Figure) -> "Figure":
    from glucoscope.api.private_figure import PrivateFigure

    return PrivateFigure(figure)
