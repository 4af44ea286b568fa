"""The Python interface. The commands are built on it, so the two cannot disagree."""

from glucoscope.api.forecasts import Forecasts
from glucoscope.api.people import People
from glucoscope.api.reading import demo, library, read

__all__ = ["Forecasts", "People", "demo", "library", "read"]
