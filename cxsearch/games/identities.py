"""The linear identities that decide a game's W and its class, and how to make them hold when they nearly do.

A game is given as its distinct `values`, and tables `u` and `w` of indices into them. Equal entries are then
one unknown, so a correction never breaks a tie between them.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from typing import Any

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Array, Mask

NAMES = {"welfare": "W as an exact potential", "potential": "an exact potential", "sum": "a constant sum"}
# Exact elimination takes some seconds at this many payoffs.
MAX_CORRECTED = 50_000
_MAX_SUMMED = 100


def path_potential(u: Array) -> Array:
    """The gains on the path that leaves (0, ..., 0) one player at a time: the potential, if any."""
    total = np.zeros(u.shape[1:], u.dtype)
    for i, own in enumerate(u):
        step = own[(slice(None),) * (i + 1) + (slice(1),) * (len(u) - i - 1)]
        total += step - step.take([0], i)
    return total


def _misses(name: str, values: Array, u: Array, w: Array | None) -> Iterator[Array]:
    """Tables that are 0 if the identity holds."""
    payoffs = values[u]
    if name == "sum":
        total = payoffs.sum(0).ravel()
        yield total - total[:1]
        return
    candidate = values[w] if name == "welfare" else path_potential(payoffs)
    for i, own in enumerate(payoffs):
        gap = own - candidate
        yield gap - gap.take([0], i)


def holds(name: str, values: Array, u: Array, w: Array | None, within: Fraction | float = 0) -> bool:
    return all(abs(miss).max(keepdims=True).item() <= within for miss in _misses(name, values, u, w))


class _Form(dict[int, Any]):
    """A linear form in the values: the coefficient of each index."""

    def plus(self, other: "_Form", factor: Any) -> "_Form":
        total = _Form(self)
        for k, coefficient in other.items():
            total[k] = total.get(k, 0) + factor * coefficient
            if not total[k]:
                del total[k]
        return total

    def __add__(self, other: "_Form") -> "_Form":
        return self.plus(other, 1)

    def __sub__(self, other: "_Form") -> "_Form":
        return self.plus(other, -1)

    def __radd__(self, zero: int) -> "_Form":
        return self


def _equations(
    names: Sequence[str], values: Array, u: Array, w: Array | None, noise: Fraction
) -> Iterator[_Form]:
    unknowns = np.fromiter((_Form({k: 1}) for k in range(len(values))), object)
    for name in names:
        for miss in _misses(name, unknowns, u, w):
            yield from miss.flat
    if len(values) <= _MAX_SUMMED:
        # In a congestion game one payoff is the sum of two others, and an evaluator's ties rest on that.
        for a, b in combinations_with_replacement(range(len(values)), 2):
            for c in np.flatnonzero(abs(values - (values[a] + values[b])) <= int(noise)):
                yield unknowns[a] + unknowns[b] - unknowns[c]
    if "potential" in names:
        # The potential's ties decide the stable states, and no single payoff shows them.
        heights, forms = path_potential(values[u]).ravel(), path_potential(unknowns[u]).ravel()
        for a, b in pairwise(np.argsort(heights)):
            if exact.scalar(heights[b] - heights[a]) <= noise:
                yield forms[b] - forms[a]


def corrections(
    names: Sequence[str], values: Array, u: Array, w: Array | None, noise: Fraction, loose: Mask
) -> dict[int, Fraction] | None:
    """What to add to some `loose` values to make the identities hold; None if that cannot be done."""
    if u.size > MAX_CORRECTED:
        return None
    given, constant = values.tolist(), -1
    rows: dict[int, _Form] = {}
    for equation in _equations(names, values, u, w, noise):
        row = _Form({k: c for k, c in equation.items() if loose[k]})
        if miss := sum(c * given[k] for k, c in equation.items()):
            row[constant] = miss
        while row and (pivot := max(row)) in rows:
            row = row.plus(rows[pivot], -row[pivot])
        if row and pivot == constant:
            return None
        if row:
            # Integers are much quicker than Fractions, and nearly every pivot is ±1.
            rows[pivot] = _Form().plus(row, row[pivot] if abs(row[pivot]) == 1 else 1 / Fraction(row[pivot]))
    moves = {constant: Fraction(1)}
    for pivot in sorted(rows):
        moves[pivot] = -sum((c * moves[k] for k, c in rows[pivot].items() if k in moves), Fraction(0))
    return {k: move for k, move in moves.items() if move and k != constant}
