"""Features, models, bands, the backtest and its scores."""
