"""Strategies for shapes."""

from hypothesis import strategies as st

from cxsearch.errors import InputError
from cxsearch.games.shapes import Shape


def shapes(
    *, min_players: int = 2, max_players: int = 4, min_actions: int = 1, max_actions: int = 3
) -> st.SearchStrategy[Shape]:
    """Shapes within the bounds. They shrink towards few players and few actions."""
    if not (1 <= min_players <= max_players and 1 <= min_actions <= max_actions):
        raise InputError("shapes: each minimum must be at least 1 and at most its maximum")
    counts = st.integers(min_actions, max_actions)
    return st.lists(counts, min_size=min_players, max_size=max_players).map(tuple)
