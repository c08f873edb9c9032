"""Recognising the short decimal or the simple fraction that a double stands for.

Every double is near some fraction. What counts is the chance that a random one would lie as near to a number
as simple: twice the distance, over the spacing of such numbers.
"""

from fractions import Fraction

import numpy as np

from cxsearch.games.exact import Array

# For one double alone, and for each when all of them are simple.
_CONVINCING, _PLAUSIBLE = 1e-7, 1e-5
_MOST_DIGITS = 11


def recognised(x: Array, tolerance: Array, room: Array) -> dict[int, Fraction]:
    """The simple numbers within `tolerance` of the doubles `x`, by index.

    `room` is each one's distance from its neighbours. It bounds the spacing, since among numbers that differ
    only in their last digits those digits are no noise.
    """
    ulp, chance = np.spacing(abs(x)), np.ones(len(x))
    best = np.zeros((3, len(x)))

    def consider(at: Array, top: Array, bottom: Array | int, power: Array | int) -> None:
        distance = np.maximum(abs(x[at] - top / bottom * 10.0**power), ulp[at])
        own = 2 * distance / np.minimum(10.0**power / bottom**2, room[at])
        better = (distance <= tolerance[at]) & (own < chance[at])
        chance[at[better]] = own[better]
        best[:, at[better]] = [part[better] for part in np.broadcast_arrays(top, bottom, power)]

    at = np.arange(len(x))
    leading = np.floor(np.log10(abs(x)))
    for digits in range(_MOST_DIGITS):
        consider(at, np.rint(x / 10.0 ** (leading - digits)), 1, leading - digits)
    # The convergents of the continued fraction, for as long as one could still convince.
    rest, last, before = x, np.outer([1, 0], np.ones(len(x))), np.outer([0, 1], np.ones(len(x)))
    while len(at):
        term = np.rint(rest)
        last, before = term * last + before, last
        consider(at, last[0], last[1], 0)
        going = (rest != term) & (last[1] ** 2 * ulp[at] < _PLAUSIBLE)
        at, rest, last, before = at[going], 1 / (rest - term)[going], last[:, going], before[:, going]

    accepted = chance <= _PLAUSIBLE
    if not accepted.all() or chance.prod() > _CONVINCING:
        # Each double that is not simple had its own chance to look so.
        accepted = chance <= _CONVINCING / max((~accepted).sum(), 1)
    return {
        k: Fraction(int(best[0, k]), int(best[1, k])) * Fraction(10) ** int(best[2, k])
        for k in np.flatnonzero(accepted).tolist()
    }
