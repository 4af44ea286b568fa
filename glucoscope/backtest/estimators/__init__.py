"""What the models are built from: networks and their file, regressions, smoothing and trees."""
