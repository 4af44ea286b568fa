"""A response-time study under one rule."""
