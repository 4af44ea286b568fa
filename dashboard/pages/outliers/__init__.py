"""Outliers: which points are odd, why, and do they change the result?"""

from dashboard.components.page import Page
from dashboard.pages.outliers import exclusions, flags, sensor, unusual
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/outliers",
    N_("Outliers"),
    [
        flags.trace,
        flags.listing,
        flags.chosen_point,
        exclusions.effect,
        exclusions.DIALOG,
        flags.confirmed,
        sensor.against_another_stream,
        sensor.roughness,
        sensor.raw_signal,
        sensor.against_meter,
        unusual.stretches,
    ],
)
