"""Unusual stretches, day by day."""

import htpy as h

from dashboard.kit import Choice, Pager, Panel, Slider, View, card, field
from dashboard.pages.outliers.controls import inspection_of
from dashboard.pages.people.cohort import Everyone
from glucoscope.cohort.outliers import cohort_sd
from glucoscope.presentation.figures.sensor_health import day_panels
from glucoscope.presentation.messages.quality import sensor as words

_DAYS_A_PAGE = 8
_COHORT = "cohort"

WIDTH = Slider("days-k", "Width, in SD", lowest=1, highest=4, step=0.25, default=2)
WHOSE_SD = Choice("days-spread", "Whose SD", {"person": "This person", _COHORT: "The cohort"})
DAYS_PAGE = Pager("days-page", "Pages of days")


def _settings(view: View) -> h.Node:
    return h.div(".fields")[[field(control.label, control.widget(view)) for control in (WIDTH, WHOSE_SD)]]


@card("unusual", "Unusual stretches", height=350, settings=_settings)
def stretches(view: View) -> Panel:
    inspection = inspection_of(view)
    sd = None
    if view[WHOSE_SD] == _COHORT:
        everyone = Everyone(view.workspace, view.workspace.entry(view.person.id).origin)
        sd = cohort_sd(everyone.outliers(), inspection.is_of_sensor())
    unusual = inspection.unusual_days(view[WIDTH], sd)
    dates, pager = DAYS_PAGE.turn(view, unusual.dates, _DAYS_A_PAGE)
    drawn = day_panels([unusual.on(date) for date in sorted(dates)], view.look)
    return Panel(words.unusual_title(unusual), words.unusual_text(unusual, view[WIDTH], view.unit), drawn, pager)
