"""The simulated demo files and the population model."""
