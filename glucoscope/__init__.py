"""Glucoscope: review glucose data, compare forecasts on it and inspect its outliers."""

__version__ = "0.1.0"
