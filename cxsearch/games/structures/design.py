"""The utility rule with the best price of anarchy when no link fails (Paccagnan, Chandan and Marden).

With f unknown, an equilibrium's condition is one equation for each load. The worst game that meets them all
is as bad under every rule, and the prices of the equations are a rule under which no game is worse.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from heapq import nlargest
from math import lcm
from typing import NamedTuple

from cxsearch.games.structures.curves import Curve
from cxsearch.runtime.budget import Budget
from cxsearch.solvers.simplex import Column, maximise

_BATCH = 12


class Users(NamedTuple):
    """How many agents use a resource only in the equilibrium, in both profiles, and only in the optimum."""

    equilibrium: int
    both: int
    optimum: int


class Design(NamedTuple):
    f: Curve | None
    """None if every rule can lose everything."""
    ratio: Fraction | None
    """The greater W over the lesser, of the optimum and the worst equilibrium."""
    worst: dict[Users, Fraction]
    """The values of the resources of a game that no rule helps."""


@lru_cache(64)
def design(w: Curve, costs: bool) -> Design:
    n, sign = len(w) - 1, -1 if costs else 1

    def column(users: Users) -> Column[Users]:
        a, x, b = users
        top, bottom = (w[b + x], w[a + x])[::sign]
        regrets = {k: Fraction(sign * count) for k, count in ((a + x, -a), (a + x + 1, b)) if count}
        return Column(users, top, {0: bottom} | regrets | {n + k: -count for k, count in regrets.items()})

    # Moving an agent from the outside to both of the sides changes the regret linearly, so the ends suffice.
    pairs = [(p, q) for p in range(n + 1) for q in range(n + 1) if p or q]
    types = list({Users(p - x, x, q - x): None for p, q in pairs for x in (min(p, q), max(p + q - n, 0))})

    def offers(prices: list[Fraction]) -> Iterator[Iterator[Column[Users]]]:
        f = [Fraction(0), *(prices[k] - prices[n + k] for k in range(1, n + 1)), Fraction(0)]
        priced = [prices[0] * x for x in w]
        unit = lcm(*(x.denominator for x in (*f, *w, *priced)))
        share, top, bottom = ([x.numerator * (unit // x.denominator) for x in row] for row in (f, w, priced))

        def profit(users: Users) -> int:
            a, x, b = users
            high, low = (b + x, a + x)[::sign]
            return top[high] - bottom[low] - sign * (b * share[a + x + 1] - a * share[a + x])

        yield map(column, nlargest(_BATCH, types, profit))

    best = maximise(2 * n + 1, offers, Budget())
    f = Fraction(0), *(best.prices[k] - best.prices[n + k] for k in range(1, n + 1))
    return Design(None if best.value is None else f, best.value, best.point)
