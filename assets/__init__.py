"""Styles, icons and clientside callbacks."""
