"""Ordinal potential games: U_i and W order each of player i's lines alike, ties included."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations

import numpy as np

from cxsearch.games.classes.general import General
from cxsearch.games.classes.potential import POTENTIAL
from cxsearch.games.draws import Draws
from cxsearch.games.exact import Array
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance
from cxsearch.solvers.linear import Formula, every, some

_LONGEST_STEP = 3


class Ordinal(General):
    name, breadth = "ordinal", 6
    invariance = Invariance.ALL

    def conditions(self, welfare: Array, utilities: Sequence[Array]) -> Iterator[Formula]:
        for i, utility in enumerate(utilities):
            lines = (np.moveaxis(x, i, -1).reshape(-1, welfare.shape[i]) for x in (welfare, utility))
            for w, u in zip(*lines, strict=True):
                for a, b in permutations(range(len(w)), 2):
                    yield some([every([w[a] > w[b], u[a] > u[b]]), every([w[a] <= w[b], u[a] <= u[b]])])

    def holds(self, game: Game) -> bool:
        """The same as `conditions`, by sorting, so that it serves the largest games too."""
        welfare = game.welfare.numerators
        for i, utility in enumerate(game.payoffs):
            # Most games show their answer without any sorting.
            w, u = np.diff(welfare, axis=i), np.diff(utility, axis=i)
            if (w == u).all():
                continue
            if ((w > 0) != (u > 0)).any():
                return False
            order = welfare.argsort(i)
            w, u = (np.diff(np.take_along_axis(x, order, i), axis=i) for x in (welfare, utility))
            if (u < 0).any() or ((w > 0) != (u > 0)).any():
                return False
        return True

    def sample(self, draws: Draws) -> tuple[list[Array], Array]:
        """Either W is free and the observers' stakes are within ε, or they are as in a potential game."""
        utilities, welfare = POTENTIAL.sample(draws)
        stake = draws.noise(()).item()
        if stake:
            welfare = draws.welfare(draws.table(draws.players, draws.unit))
        steps = draws.table(draws.players, _LONGEST_STEP - 1) + 1
        for i in draws.players:
            if stake or i not in draws.observers:
                heights = _stretched(welfare, steps, i).astype(object)
                scale = Fraction(stake if i in draws.observers else draws.unit, heights.max() or 1)
                utilities[i] = heights * scale + draws.free(draws.seen_by(i) - {i})
        stretched = _stretched(welfare.ravel(), steps.ravel(), 0).reshape(draws.shape).astype(object)
        top = int(welfare.max())
        return utilities, top - (stretched.max() - stretched) * Fraction(
            top - int(welfare.min()), stretched.max() or 1
        )


def _stretched(values: Array, steps: Array, axis: int) -> Array:
    """Heights from 0 that are ordered along the axis as the values are, with these steps between them."""
    order = values.argsort(axis)
    ordered = np.take_along_axis(values, order, axis)
    rises = np.diff(ordered, axis=axis, prepend=ordered.take([0], axis)) > 0
    return np.take_along_axis((rises * steps).cumsum(axis), order.argsort(axis), axis)


ORDINAL = Ordinal()
