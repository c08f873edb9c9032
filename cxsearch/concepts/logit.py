"""Log-linear learning at a finite β. These are the only answers in floating point.

A player drawn uniformly picks an action with probability proportional to exp(β·U_i). The stationary
distribution comes from eliminating states one by one (Grassmann, Taksar and Heyman), which never subtracts.
Working on logarithms keeps probabilities such as exp(−10,000), which decide the answer, from becoming 0.
"""

from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from cxsearch.errors import InputError, LimitError
from cxsearch.games import exact
from cxsearch.games.exact import Array, Number, Table
from cxsearch.games.game import Game
from cxsearch.games.shapes import check_size

Floats = NDArray[np.float64]

MAX_PROFILES = 1_000
# A double holds a logarithm of this size to about seven places, and no longer splits ties far beyond it.
MAX_EXPONENT = 10**9
# Stands for the logarithm of 0. Unlike −inf it can be subtracted from itself.
_NEVER = -1e100


@dataclass(frozen=True, eq=False)
class Stationary:
    """The long run of log-linear learning, in floating point."""

    beta: Fraction
    distribution: Floats
    """The probability of each profile, in the game's shape."""
    welfare: float
    """The expected W, with max W = 1."""


def parse_beta(value: Number) -> Fraction:
    if (beta := exact.rational(value, "beta")) < 0:
        raise InputError(f"beta {value} is negative; give 0 or more")
    return beta


def largest_beta(game: Game) -> Fraction:
    """The β up to which the game's distribution is reliable."""
    spread = max(exact.scalar(np.ptp(u, i, keepdims=True).max()) for i, u in enumerate(game.payoffs))
    return MAX_EXPONENT / max(spread / game.unit, Fraction(1, MAX_EXPONENT)) / game.normalisation.scale


def stationary(game: Game, beta: Number) -> Stationary:
    """The stationary distribution and its expected welfare. β applies to the payoffs as given."""
    rate = parse_beta(beta)
    check_size(game.shape, MAX_PROFILES, "finite β")
    if rate > (limit := largest_beta(game)):
        raise LimitError(
            f"beta {beta} is too large for floating point; the limit for this game is "
            f"{_rounded_down(limit)}, and SS gives the exact answer as β grows without bound"
        )

    def exponents(payoffs: Array, axis: int | None) -> Floats:
        """β times the shortfall from the best payoff, exact until the one rounding."""
        shortfall = Table(payoffs - payoffs.max(axis, keepdims=True), game.unit / game.normalisation.scale)
        return np.array(np.array(shortfall) * rate, np.float64)

    if game.potential is not None:
        logs = exponents(game.potential, None)
    else:
        logs = _eliminate(_log_rates([exponents(u, i) for i, u in enumerate(game.payoffs)]))
    weights = np.exp(logs - logs.max()).reshape(game.shape)
    distribution = weights / weights.sum()
    distribution.flags.writeable = False
    return Stationary(rate, distribution, float((distribution * np.array(game.welfare, float)).sum()))


def _rounded_down(limit: Fraction) -> str:
    return f"{Context(3, ROUND_DOWN).divide(limit.numerator, limit.denominator):g}"


def _log_rates(exponents: list[Floats]) -> Floats:
    """log P(a → b) up to a constant. The diagonal is never read."""
    index = np.arange(exponents[0].size).reshape(exponents[0].shape)
    rates = np.full((index.size, index.size), _NEVER)
    for i, own in enumerate(exponents):
        lines, logs = (
            np.moveaxis(x, i, -1) for x in (index, own - np.log(np.exp(own).sum(i, keepdims=True)))
        )
        rates[lines[..., :, None], lines[..., None, :]] = logs[..., None, :]
    return rates


def _eliminate(rates: Floats) -> Floats:
    """The logarithms of the stationary distribution, up to a constant."""
    for k in range(len(rates) - 1, 0, -1):
        rates[:k, k] -= np.logaddexp.reduce(rates[k, :k])
        kept, through = rates[:k, :k], rates[:k, k, None] + rates[k, :k]
        # logaddexp, spelled out so that it runs on vector instructions; a gap of 40 is below rounding.
        gap = np.maximum(-np.abs(kept - through), -40)
        np.maximum(kept, through, out=kept)
        kept += np.log1p(np.exp(gap, out=gap), out=gap)
    logs = np.zeros(len(rates))
    for k in range(1, len(rates)):
        logs[k] = np.logaddexp.reduce(logs[:k] + rates[:k, k])
    return logs
