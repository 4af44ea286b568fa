"""A trial: its windows, everyone's endpoints in them, and the arms against each other."""
