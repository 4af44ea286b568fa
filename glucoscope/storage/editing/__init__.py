"""Correcting, moving, merging and deleting what is in the library."""
