"""Training the population model on many people's records."""
