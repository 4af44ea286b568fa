"""The Python interface. The commands are built on it, so the two cannot disagree."""

from glucoscope.public.forecasts import Forecasts
from glucoscope.public.people import People
from glucoscope.public.reading import demo, library, read

__all__ = ["Forecasts", "People", "demo", "library", "read"]
