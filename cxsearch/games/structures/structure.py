"""A structure gives a game's tables, and also what a player would get if some others were absent."""

from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Array, Table
from cxsearch.games.shapes import Profile, Shape


class Structure:
    """Every payoff is linear in its entries. These are Fractions, or unknowns, or expressions in ε."""

    @property
    def shape(self) -> Shape:
        raise NotImplementedError

    @property
    def costs(self) -> bool:
        return False

    @property
    def entries(self) -> list[Any]:
        raise NotImplementedError

    def with_entries(self, entries: Iterable[Any]) -> Self:
        raise NotImplementedError

    @property
    def size(self) -> int:
        """How many parts a reader has to take in, where that can differ among games of one shape."""
        return 0

    @property
    def python(self) -> str | None:
        """A call that builds the game, if there is a short one."""
        return None

    def tabulate(self, entries: Array, player: int | None, absent: Collection[int]) -> tuple[Array, int]:
        """W, or the player's utility, as an array that broadcasts to the shape, and its denominator."""
        raise NotImplementedError

    def select(self, actions: Sequence[Sequence[int]], without: int | None = None) -> Self:
        """Each player has these of her actions. Extra players affect nobody, and Player `without` goes."""
        raise NotImplementedError

    def pruned(self, is_zero: Callable[[Any], bool] = lambda entry: not entry) -> Self:
        """Without the parts that add nothing."""
        return self

    def map(self, change: Callable[[Any], Any]) -> Self:
        return self.with_entries(map(change, self.entries))

    def table(self, player: int | None = None, absent: Collection[int] = ()) -> Table:
        values = exact.table_of(np.array([*self.entries, Fraction(0)], object))
        tops, bottom = self.tabulate(values.numerators[:-1], player, absent)
        return Table(exact.narrow(np.broadcast_to(tops, self.shape)), values.unit * bottom)

    def at(self, profile: Profile, player: int | None = None, absent: Collection[int] = ()) -> Fraction:
        value: Fraction = self.table(player, absent)[profile]
        return value

    def column(self, player: int | None = None, absent: Collection[int] = ()) -> list[Any]:
        """The same by flat index, where the entries are unknowns."""
        tops, bottom = self.tabulate(np.fromiter(self.entries, object), player, absent)
        return [x * Fraction(1, bottom) for x in np.broadcast_to(tops, self.shape).flat]
