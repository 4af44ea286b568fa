"""Outliers: which points are odd, why, and do they change the result?"""

from dash import html

from dashboard.pages.outliers import cohort, exclusions, flags, sensor
from dashboard.pages.widgets import page


def layout(**_: str) -> html.Div:
    trace, *about_flags = flags.cards()
    return page("Outliers", trace, below=[*about_flags, *exclusions.parts(), *sensor.cards(), *cohort.cards()])
