"""Hypothesis strategies for games with ε-inconsequential players. Import them from `cxsearch.strategies`."""

from cxsearch_strategies.classes import (
    games,
    identical_interest_games,
    marginal_games,
    ordinal_potential_games,
    potential_games,
    resource_games,
    weighted_potential_games,
)
from cxsearch_strategies.sizes import shapes

__all__ = [
    "games",
    "identical_interest_games",
    "marginal_games",
    "ordinal_potential_games",
    "potential_games",
    "resource_games",
    "shapes",
    "weighted_potential_games",
]
