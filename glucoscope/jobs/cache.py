"""Moved. This goes once its importers name the new place."""

from glucoscope.jobs.caching import erase_cache  # noqa: F401
