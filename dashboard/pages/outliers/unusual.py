"""Unusual stretches, day by day."""

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Choice, Pager, Slider
from dashboard.components.view import View
from dashboard.components.widgets import Node, field_row
from dashboard.pages.outliers.controls import inspection_of
from dashboard.pages.people.cohort import Everyone
from glucoscope.cohort.outliers import cohort_sd
from glucoscope.presentation.figures.sensor_health import day_panels
from glucoscope.presentation.messages.quality import sensor as words
from glucoscope.presentation.messages.translation import N_

_DAYS_A_PAGE = 8
_COHORT = "cohort"

WIDTH = Slider("days-k", N_("Band width, in standard deviations (SD)"), lowest=1, highest=4, step=0.25, default=2)
WHOSE_SD = Choice("days-spread", N_("Whose SD"), {"person": N_("This person"), _COHORT: N_("All people here")})
DAYS_PAGE = Pager("days-page", N_("Pages of days"))


def _settings(view: View) -> Node:
    return field_row(WIDTH.labelled(view), WHOSE_SD.labelled(view))


@card("unusual", N_("Unusual for the day"), height=350, settings=_settings)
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
