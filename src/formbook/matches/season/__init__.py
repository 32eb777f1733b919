"""The rest of a season, played many times over."""

from formbook.matches.season.simulation import simulate

__all__ = ["simulate"]
