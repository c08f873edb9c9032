"""A ladder: a family of three-player games, made of one block that repeats between two ends.

Player 1 picks the row and cannot see Player 2. Player 3 picks the column. In column c only the rows c to
c + band − 1 matter, and W is 0 in all the others. Every number is in units of ε.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, lcm

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.shapes import Shape, check_size

LINK = "1:2"


@dataclass(frozen=True)
class Column:
    welfare: tuple[tuple[Fraction, ...], ...]
    """W, by row of the band and by hidden action. A row that is trimmed away holds zeros."""
    own: tuple[Fraction, ...]
    """U₁ − W, by hidden action. The other two players are paid W."""

    def raised(self, by: Fraction) -> "Column":
        return Column(tuple(tuple(w + by for w in row) for row in self.welfare), self.own)


@dataclass(frozen=True)
class Ladder:
    """With R repeats, the top is R·drop higher than written, and the blocks are (R − 1)·drop to 0 higher."""

    top: tuple[Column, ...]
    block: tuple[Column, ...]
    bottom: tuple[Column, ...]
    drop: Fraction
    trim: tuple[int, int]
    """How many rows are left out, of the first and of the last."""
    peak: Fraction
    """The greatest W of the top end, as written."""
    rest: Fraction
    """The greatest W at which play can come to rest after the failure."""

    @property
    def band(self) -> int:
        return len(self.block[0].welfare)

    @property
    def loss_per_action(self) -> Fraction:
        return self.drop / len(self.block)

    def shape(self, repeats: int) -> Shape:
        columns = len(self.top) + repeats * len(self.block) + len(self.bottom)
        return columns + self.band - 1 - sum(self.trim), len(self.block[0].own), columns

    def columns(self, repeats: int) -> list[tuple[Column, int]]:
        """From left to right, each with its level."""
        blocks = [(column, k) for k in reversed(range(repeats)) for column in self.block]
        return [*((column, repeats) for column in self.top), *blocks, *((c, 0) for c in self.bottom)]

    def repeats_for(self, epsilon: Fraction) -> int:
        """The fewest repeats at which `Instance.bound` is at most ε."""
        needed = max(1 / epsilon + self.rest - 1 if self.rest <= 1 else self.rest / epsilon, self.peak)
        return max(1, ceil((needed - self.peak) / self.drop))


@dataclass(frozen=True)
class Instance:
    """One game of a ladder, in which Player 2 is ε-inconsequential."""

    ladder: Ladder
    repeats: int
    epsilon: Fraction

    @property
    def shape(self) -> Shape:
        return self.ladder.shape(self.repeats)

    @property
    def height(self) -> Fraction:
        return self.ladder.peak + self.repeats * self.ladder.drop

    @property
    def lift(self) -> Fraction:
        """Added to the whole band, so that one unit is at most ε of the greatest W."""
        return max(1 / self.epsilon - self.height, Fraction(0))

    @property
    def bound(self) -> Fraction:
        """Q is at most this, if the ladder works at this length."""
        return (self.ladder.rest + self.lift) / (self.height + self.lift)

    def game(self) -> Game:
        check_size(self.shape)
        ladder, (rows, hidden, count) = self.ladder, self.shape
        columns = [c.raised(k * ladder.drop + self.lift) for c, k in ladder.columns(self.repeats)]
        band, own = np.array([c.welfare for c in columns], object), np.array([c.own for c in columns], object)
        unit = lcm(*(x.denominator for x in (*band.flat, *own.flat)))
        band, own = (exact.narrow(x * unit // 1) for x in (band, own))
        welfare, each = np.zeros((count + ladder.band - 1, hidden, count), band.dtype), np.arange(count)
        for d in range(ladder.band):
            welfare[each + d, :, each] = band[:, d]
        welfare = welfare[ladder.trim[0] :][:rows]
        w, u = (Table(x, Fraction(unit)) for x in (welfare, exact.narrow(welfare + own.T)))
        return Game.from_tables([u, w, w], w)
