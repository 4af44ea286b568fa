"""From a draft to finished rows: the local clock, the unit, and no repeats."""
