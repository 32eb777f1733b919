"""Team ratings, match forecasts, backtests and season odds."""
