"""Distraction points in response-time tests."""
