"""A shape rule for each sensor artefact."""
