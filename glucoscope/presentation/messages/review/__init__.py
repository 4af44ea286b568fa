"""The wording of a review."""
