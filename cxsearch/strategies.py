"""Hypothesis strategies for games, for your own property tests."""

from cxsearch_strategies import games, identical_interest_games, marginal_games, potential_games, shapes

__all__ = ["games", "identical_interest_games", "marginal_games", "potential_games", "shapes"]
