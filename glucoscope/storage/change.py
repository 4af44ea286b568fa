"""Moved. This goes once its importers name the new place."""

from glucoscope.storage.queries import LONGEST_NAME, LONGEST_NOTE, Change, clean_name, new_id  # noqa: F401
