"""Meals, and the glucose around them."""
