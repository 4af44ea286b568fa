"""The Python interface. The commands are built on it, so the two cannot disagree."""
