"""Outliers: which points are odd, why, and do they change the result?"""

from dashboard.kit import Page
from dashboard.pages.outliers import exclusions, flags, sensor, unusual

PAGE = Page(
    "/outliers",
    "Outliers",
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
