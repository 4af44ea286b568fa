"""Many people."""

from glucoscope.cohort.cohort import Cohort, Dates

__all__ = ["Cohort", "Dates"]
