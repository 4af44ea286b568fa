"""Patients' details, the roster that fills them in, and the archive."""
