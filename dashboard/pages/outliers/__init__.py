"""Outliers: which points are odd, why, and do they change the result?"""

from dash import html

from dashboard.pages.outliers import cohort, exclusions, flags, sensor
from dashboard.pages.widgets import page


def layout(**_: str) -> html.Div:
    return page("Outliers", *flags.cards(), *exclusions.parts(), *sensor.cards(), *cohort.cards())
