"""Hypothesis strategies for games, for your own property tests."""

from cxsearch.engines.annealing.hard_games import hard_games
from cxsearch_strategies import (
    games,
    identical_interest_games,
    marginal_games,
    ordinal_potential_games,
    potential_games,
    resource_games,
    shapes,
    weighted_potential_games,
)

__all__ = [
    "games",
    "hard_games",
    "identical_interest_games",
    "marginal_games",
    "ordinal_potential_games",
    "potential_games",
    "resource_games",
    "shapes",
    "weighted_potential_games",
]
