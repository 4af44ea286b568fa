import copy

import pytest

from dashboard.components.redrawing import quick_to_redraw
from glucoscope.presentation.figures.theme import TEMPLATE, Colour, axis, figure, line, upright


def drawn(y=(1, 2), ticks=(1,), marked_at=0):
    trace = line([0, 1], y, Colour.GLUCOSE)
    return quick_to_redraw(figure([trace], yaxis={"tickvals": list(ticks)}, shapes=[upright(marked_at)]))


@pytest.mark.parametrize(
    ("change", "is_same"), [({}, True), ({"marked_at": 1}, True), ({"y": (1, 3)}, False), ({"ticks": (2,)}, False)]
)
def test_the_revision_changes_with_every_array_and_not_with_a_marker_line(change, is_same):
    assert (drawn(**change)["layout"]["datarevision"] == drawn()["layout"]["datarevision"]) is is_same


def test_the_template_fills_in_what_a_figure_and_each_of_its_axes_leave_open():
    before = copy.deepcopy(TEMPLATE)
    layout = quick_to_redraw(figure([], margin={"l": 5}, yaxis2=axis("Units", fixedrange=False)))["layout"]
    assert "template" not in layout
    assert layout["margin"] == {"l": 5, "r": 12, "t": 8, "b": 30}
    assert layout["xaxis"]["fixedrange"] is True
    assert layout["yaxis2"]["fixedrange"] is False
    assert layout["yaxis2"]["ticklabelstandoff"] == 4
    assert layout["yaxis2"]["title"] == {"text": "Units", "standoff": 8}
    assert before == TEMPLATE
