"""Results in; sentences, figures and documents out."""
