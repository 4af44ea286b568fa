"""Moved. This goes once its importers name the new place."""

# ruff: noqa: F401, I001
from glucoscope.storage.joining import merge_into, name_person
