"""Sensor artefacts and other odd points."""
