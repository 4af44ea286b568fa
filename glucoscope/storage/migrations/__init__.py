"""All that a library of an earlier version needs."""
