"""The wording of the list of people and of a trial."""
