"""Outliers: which points are odd, why, and do they change the result?"""

from dashboard.kit import Page
from dashboard.pages.outliers import cohort, exclusions, flags, sensor, unusual

PAGE = Page(
    "/outliers",
    "Outliers",
    [
        flags.trace,
        flags.listing,
        flags.chosen_point,
        exclusions.effect,
        exclusions.DIALOG,
        sensor.against_meter,
        sensor.roughness,
        sensor.raw_signal,
        unusual.stretches,
        cohort.outliers,
    ],
)
