"""The wording of a response-time study."""
