"""Training a model on some people, and scoring it on others."""
