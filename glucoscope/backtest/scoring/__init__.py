"""How the forecasts fared against the real readings."""
