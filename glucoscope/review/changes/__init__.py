"""Before and after: what was changed, and whether the days since differ."""
