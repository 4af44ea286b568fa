"""Bands and chances of a low that mean what they say, from a model's own past errors."""
