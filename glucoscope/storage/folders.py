"""Moved. This goes once its importers name the new place."""

