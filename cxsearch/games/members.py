"""Members of a space from free numbers: any choice of the numbers gives a member, so nothing is filtered.

A game is a sum of tables. A *free* table never depends on both ends of a link, so however large it is, it
adds nothing to ε. A *noise* table depends on everything and stays within ε.
"""

from collections.abc import Callable, Collection
from fractions import Fraction
from math import floor

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Array, Table
from cxsearch.games.game import Game
from cxsearch.games.links import Links, hidden_from
from cxsearch.games.shapes import Shape
from cxsearch.games.space import Space

Draw = Callable[[Shape, int], Array]
"""Gives a table of the shape, with integers from 0 to the bound."""


def construct(space: Space, unit: int, reach: int, draw: Draw) -> Game:
    """A member whose payoffs are multiples of about 1/`unit`, with free tables up to `reach` of those.

    All zeros give the game in which W is 1 everywhere.
    """
    players, observers = range(space.players), hidden_from(space.links)
    noise = unit if space.epsilon is None else floor(space.epsilon * unit)
    wide = 4 * space.profiles * max(unit, noise, reach) >= exact.NARROW

    def table(axes: Collection[int], most: int) -> Array:
        shape = tuple(k if i in axes else 1 for i, k in enumerate(space.shape))
        return draw(shape, most).astype(object if wide else np.int64)

    def seen_by(i: int) -> set[int]:
        return set(players) - set(observers.get(i, ()))

    if space.game_class == "general":
        w = unit - table(players, unit)
        w += unit - w.max()
        u = [table(seen_by(i), reach) + table(players, noise if i in observers else 0) for i in players]
        return _game(u, w)
    if space.game_class == "identical":
        scopes = [frozenset(players) - {j for _, j in space.links}]
    else:
        scopes = _scopes(space.players, space.links)
    free = {scope: table(scope, reach) for scope in scopes}
    loss = table(players, noise)
    if space.game_class == "marginal":
        # An observer's utility is a difference of two noises unless one of them is 0.
        for i in observers:
            loss[(slice(None),) * i + (0,)] = 0
    loss = sum(free.values(), loss)
    # If the losses span more than the unit, the game is scaled down, and ε with it.
    w = max(loss.max(), loss.min() + unit) - loss
    if space.game_class == "identical":
        return _game([w] * space.players, w)
    if space.game_class == "marginal":
        return _game([w - w.take([0], i) for i in players], w)
    # A table that depends on a player hidden from i does not depend on i, so g_i may cancel it.
    cancel = [sum(part for scope, part in free.items() if not scope <= seen_by(i)) for i in players]
    return _game([w + cancel[i] + table(seen_by(i) - {i}, reach) for i in players], w)


def _game(utilities: list[Array], welfare: Array) -> Game:
    *u, w = (Table(exact.narrow(x), Fraction(1)) for x in (*utilities, welfare))
    return Game.from_tables(u, w)


def _scopes(players: int, links: Links) -> list[frozenset[int]]:
    """The largest sets of players with no link among them."""
    scopes = {frozenset(range(players))}
    for link in links:
        scopes = {scope - {end} if set(link) <= scope else scope for scope in scopes for end in link}
        scopes = {scope for scope in scopes if not any(scope < other for other in scopes)}
    return sorted(scopes, key=sorted)
