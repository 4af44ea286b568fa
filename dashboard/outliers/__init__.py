"""Sensor artefacts, data quality and the distraction rule."""
