"""The wording of flags, exclusions and sensor health."""
