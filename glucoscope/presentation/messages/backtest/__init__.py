"""The wording of a backtest."""
