"""Descriptive statistics of one record."""
