"""Information graphs: all sets of failed links, up to the relabellings of players that change nothing."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from cxsearch.errors import LimitError
from cxsearch.games.links import Links
from cxsearch.games.shapes import Shape

MAX_GRAPH_PLAYERS = 4

Order = tuple[int, ...]


def _moved(links: Links, order: Order) -> Links:
    return tuple(sorted((order[i], order[j]) for i, j in links))


def symmetries(shape: Shape, kept: Sequence[Links]) -> Iterator[Order]:
    """The relabellings of players that leave the shape and each of these sets of links as they are."""
    for order in permutations(range(len(shape))):
        if tuple(shape[i] for i in order) == shape and all(_moved(links, order) == links for links in kept):
            yield order


def check_players(players: int) -> None:
    if players > MAX_GRAPH_PLAYERS:
        raise LimitError(
            f"all graphs of {players} players asked for; the limit is {MAX_GRAPH_PLAYERS} players, so "
            "name the sets of links instead"
        )


def graphs(players: int, orders: Sequence[Order]) -> list[Links]:
    """One nonempty set of links from each class under the orders, which form a group. Fewest links first."""
    pairs = list(permutations(range(players), 2))
    every = (links for count in range(1, len(pairs) + 1) for links in combinations(pairs, count))
    return [links for links in every if all(links <= _moved(links, order) for order in orders)]
