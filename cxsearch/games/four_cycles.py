"""The proof that a game has no exact potential.

Around a closed path of unilateral moves, a potential would make the movers' gains sum to 0. Monderer and
Shapley (1996) show that a game without one fails this on some path of four moves by two players.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np

from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile


@dataclass(frozen=True)
class FourCycle:
    """Player `movers[k]`, counted from 1, gains `gains[k]` by moving from `profiles[k]` to the next one."""

    profiles: tuple[Profile, ...]
    movers: tuple[int, ...]
    gains: tuple[Fraction, ...]

    @property
    def total(self) -> Fraction:
        return sum(self.gains, Fraction(0))


def four_cycle(game: Game) -> FourCycle | None:
    """A cycle whose gains have a positive sum; None exactly when the game has an exact potential."""
    if game.potential is not None:
        return None
    for i, j in combinations(range(game.players), 2):
        # Every rectangle is a signed sum of rectangles with a corner at actions (0, 0), so those suffice.
        gap = game.payoffs[i] - game.payoffs[j]
        gap = gap - gap.take([0], i)
        totals = gap.take([0], j) - gap
        if (open_ended := totals != 0).any():
            far = tuple(map(int, np.unravel_index(open_ended.argmax(), game.shape)))
            first, second = (i, j) if totals[far] > 0 else (j, i)
            resets = ((i, j), (second,), (), (first,))
            profiles = tuple(tuple(0 if k in reset else a for k, a in enumerate(far)) for reset in resets)
            movers, u = (first, second) * 2, game.utilities
            gains = tuple(u[m][profiles[(k + 1) % 4]] - u[m][profiles[k]] for k, m in enumerate(movers))
            return FourCycle(profiles, tuple(m + 1 for m in movers), gains)
    raise AssertionError("a game without a potential has such a cycle")
