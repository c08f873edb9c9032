"""The random tables from which a class builds a member of a space.

A *free* table never depends on both ends of a link, so however large it is, it adds nothing to ε. A *noise*
table may depend on everything, and stays within ε.
"""

from collections.abc import Callable, Collection
from fractions import Fraction
from math import floor, prod

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.links import Links, hidden_from
from cxsearch.games.shapes import Shape

Draw = Callable[[Shape, int], Array]
"""Gives a table of the shape, with integers from 0 to the bound."""


class Draws:
    """Tables of integers, in which `unit` stands for a payoff of 1 and free tables go up to `reach`."""

    def __init__(
        self, shape: Shape, links: Links, epsilon: Fraction | None, unit: int, reach: int, draw: Draw
    ) -> None:
        self.shape, self.links, self.unit, self._reach, self._draw = shape, links, unit, reach, draw
        self.players, self.observers = range(len(shape)), hidden_from(links)
        self.epsilon = epsilon
        self._noise = unit if epsilon is None else floor(epsilon * unit)
        self._wide = 4 * prod(shape) * max(unit, self._noise, reach) >= exact.NARROW

    def table(self, axes: Collection[int], most: int) -> Array:
        """A table that depends on the actions of `axes` alone."""
        shape = tuple(k if i in axes else 1 for i, k in enumerate(self.shape))
        return self._draw(shape, most).astype(object if self._wide else np.int64)

    def numbers(self, shape: Shape, most: int) -> Array:
        """Integers from 0 to `most` that belong to no profile."""
        return np.asarray(self._draw(shape, most))

    def free(self, axes: Collection[int]) -> Array:
        return self.table(axes, self._reach)

    def noise(self, axes: Collection[int]) -> Array:
        return self.table(axes, self._noise)

    def welfare(self, loss: Array) -> Array:
        """W with these losses from its maximum. If they span more than the unit, all is scaled down."""
        welfare: Array = max(loss.max(), loss.min() + self.unit) - loss
        return welfare

    def seen_by(self, i: int) -> set[int]:
        return set(self.players) - set(self.observers.get(i, ()))

    @property
    def unhidden(self) -> set[int]:
        return set(self.players) - {j for _, j in self.links}

    @property
    def unlinked(self) -> list[frozenset[int]]:
        """The largest sets of players with no link among them."""
        groups = {frozenset(self.players)}
        for link in self.links:
            groups = {group - {end} if set(link) <= group else group for group in groups for end in link}
            groups = {group for group in groups if not any(group < other for other in groups)}
        return sorted(groups, key=sorted)


def uniform(rng: np.random.Generator, shape: Shape, most: int) -> Array:
    """Whole numbers from 0 to `most`, which may be longer than NumPy's own."""
    steps = min(most, 2**32)
    drawn = rng.integers(0, steps + 1, shape)
    return drawn if steps == most else drawn.astype(object) * most // steps
