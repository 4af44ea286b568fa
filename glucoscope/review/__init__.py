"""One person over one period."""

from glucoscope.analysis.autocorrelation import Series
from glucoscope.analysis.day_part import DAYTIME, NIGHT, WHOLE_DAY, DayPart
from glucoscope.analysis.metrics import SUMMARY_KEYS, Metrics
from glucoscope.analysis.reasons import Reason
from glucoscope.review.review import Review

__all__ = ["DAYTIME", "NIGHT", "SUMMARY_KEYS", "WHOLE_DAY", "DayPart", "Metrics", "Reason", "Review", "Series"]
