"""The wording of flags, exclusions and cohorts."""
