"""Learning at a finite β. These are the only answers in floating point.

Under the paper's rule, a player drawn uniformly picks an action with probability proportional to exp(β·U_i).
Where any set of players revises, each does so with probability 1/2. The stationary
distribution comes from eliminating states one by one (Grassmann, Taksar and Heyman), which never subtracts.
Working on logarithms keeps probabilities such as exp(−10,000), which decide the answer, from becoming 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from math import log

import numpy as np
from numpy.typing import NDArray

from cxsearch.concepts.impaired import Played, nominal_of, play_of
from cxsearch.dynamics.play import Play
from cxsearch.dynamics.rules import LOGIT, Revisers, Rule
from cxsearch.errors import InputError, LimitError
from cxsearch.games import exact
from cxsearch.games.exact import Array, Number, Table
from cxsearch.games.shapes import check_size

Floats = NDArray[np.float64]

MAX_PROFILES = 1_000
# A double holds a logarithm of this size to about seven places, and no longer splits ties far beyond it.
MAX_EXPONENT = 10**9
# Stands for the logarithm of 0. Unlike −inf it can be subtracted from itself.
_NEVER = -1e100


@dataclass(frozen=True, eq=False)
class Stationary:
    """The long run of a learning rule, in floating point."""

    beta: Fraction
    distribution: Floats
    """The probability of each profile, in the game's shape."""
    welfare: float
    """The expected W, with max W = 1."""


def parse_beta(value: Number) -> Fraction:
    if (beta := exact.rational(value, "beta")) < 0:
        raise InputError(f"beta {value} is negative; give 0 or more")
    return beta


def parse_drop(value: Number | None) -> Fraction:
    if not 0 < (drop := exact.rational("1/2" if value is None else value, "drop")) < 1:
        raise InputError(f"drop {value} is the chance that a link is down; give one above 0 and below 1")
    return drop


def _worth(played: Played, rule: Rule) -> Fraction:
    """What β multiplies a resistance of 1 by: a mistake counts as it is, and a payoff as it was given."""
    return (
        Fraction(1)
        if rule.choice.by_best_replies
        else nominal_of(played).normalisation.scale / play_of(played)[1]
    )


def largest_beta(played: Played, rule: Rule = LOGIT) -> Fraction:
    """The β up to which the distribution is reliable."""
    play, _ = play_of(played)
    tables = [*enumerate(play.nominal[0]), *((i, table[0]) for i, table in play.proxies.items())]
    spread = 1 if rule.choice.by_best_replies else max(Table(u, Fraction(1)).spread(i) for i, u in tables)
    return MAX_EXPONENT / max(
        spread * _worth(played, rule), nominal_of(played).normalisation.scale / MAX_EXPONENT
    )


def stationary(
    played: Played, beta: Number, rule: Rule = LOGIT, drop: Fraction = Fraction(1, 2)
) -> Stationary:
    """The stationary distribution of the profiles, and its expected welfare."""
    rate, game, (play, _) = parse_beta(beta), nominal_of(played), play_of(played)
    check_size(game.shape, MAX_PROFILES, "finite β")
    if play.states.count > MAX_PROFILES:
        raise LimitError(
            f"the memory makes {play.states.count:,} states; the limit for finite β is {MAX_PROFILES:,}"
        )
    if rate > (limit := largest_beta(played, rule)):
        raise LimitError(
            f"beta {beta} is too large for floating point; the limit for this game is "
            f"{_rounded_down(limit)}, and SS gives the exact answer as β grows without bound"
        )
    factor = rate * _worth(played, rule)

    def exponents(resistances: Array) -> Floats:
        """Exact until the one rounding."""
        return np.array(Table(resistances, 1 / factor), np.float64) if factor else np.zeros(resistances.shape)

    if played is game and rule == LOGIT and game.potential is not None:
        logs = -exponents(game.potential.max() - game.potential)
    else:
        logs = _eliminate(_log_rates(play, rule, exponents, drop))
    weights = np.exp(logs - logs.max()).reshape(*game.shape, -1).sum(-1)
    distribution = weights / weights.sum()
    distribution.flags.writeable = False
    return Stationary(rate, distribution, float((distribution * np.array(game.welfare, float)).sum()))


def _rounded_down(limit: Fraction) -> str:
    return f"{Context(3, ROUND_DOWN).divide(limit.numerator, limit.denominator):g}"


def _log_rates(play: Play, rule: Rule, exponents: Callable[[Array], Floats], drop: Fraction) -> Floats:
    """log P(a → b) up to a constant. The diagonal is never read."""
    count, ways = play.states.count, []
    shares = {sees: log(x.numerator) - log(x.denominator) for sees, x in ((False, drop), (True, 1 - drop))}
    for i in range(len(play.states.shape)):
        views = list(play.options(rule, i))
        logs = [
            rule.choice.log_chances(exponents(x.resistances[0]), x.staying)
            + (shares[bool(x.sees)] if views[1:] else 0)
            for x in views
        ]
        if rule.revisers is Revisers.ANY:
            # To rest is as likely as to revise. The first view leaves the memory alone.
            logs[0] = np.where(views[0].staying, np.logaddexp(logs[0], 0), logs[0])
        ways.append((np.hstack([x.steps for x in views]), np.hstack(logs)))
    rates, here = np.full((count, count), _NEVER), np.arange(count)[:, None]
    if rule.revisers is Revisers.ONE:
        for steps, chances in ways:
            np.logaddexp.at(rates, (here, here + steps), chances)
        return rates
    rates[here, here] = 0
    for steps, chances in ways:
        # Each player moves on from where the others have got to, but by what she saw at the start.
        (start, reached), moved = np.nonzero(rates > _NEVER), np.full_like(rates, _NEVER)
        np.logaddexp.at(
            moved,
            (start[:, None], reached[:, None] + steps[start]),
            rates[start, reached, None] + chances[start],
        )
        rates = moved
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
