"""How a player who revises picks her action. Each table has her payoffs along its last axis."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from cxsearch.games.exact import Array


class LineMoves(NamedTuple):
    """Few moves that stand for all those on each line, by position. Any other is a chain of these that has
    the same resistance, so leaving it out changes no recurrent class and no stochastic potential."""

    free: list[Array]
    """For each position, some that it moves to for nothing."""
    entry: Array
    """Where a revision that starts at the position with a fresh memory goes for nothing."""
    sources: Array
    """Each position is the target of one costly move, from here."""
    costs: Array


@dataclass(frozen=True)
class Choice:
    """The resistance of an action is her regret: what she gives up against her best reply."""

    by_best_replies: ClassVar[bool] = False
    """Whether the resistances depend on nothing else."""
    free_if_best: ClassVar[bool] = True
    """Whether the moves without resistance are those to best replies."""

    def stakes(self, payoffs: Array) -> Array:
        return payoffs

    def resistances(self, payoffs: Array, own: Array) -> Array:
        """Of each action, for a player whose present payoff is `own`."""
        stakes = self.stakes(payoffs)
        return np.asarray(stakes.max(-1, keepdims=True) - stakes)

    def log_chances(self, exponents: Array, staying: Array) -> Array:
        """From β times the resistances. `staying` marks her present action."""
        return np.asarray(-exponents - np.log(np.exp(-exponents).sum(-1, keepdims=True)))

    def moves(self, payoffs: Array) -> LineMoves:
        """Each position points to the next best reply, in a ring. The first of those has the costly moves."""
        regrets, count = self.resistances(payoffs, payoffs), payoffs.shape[-1]
        best = np.where(regrets == 0, np.arange(count, dtype=np.int32), count)
        onward = np.minimum.accumulate(best[..., ::-1], -1)[..., ::-1]
        first, later = onward[..., :1], np.roll(onward, -1, -1)
        ring = np.where(later == count, first, later)
        return LineMoves([ring], ring, np.broadcast_to(first, ring.shape), regrets)


class Mistakes(Choice):
    """Any action but a best reply has the resistance 1."""

    by_best_replies = True

    def stakes(self, payoffs: Array) -> Array:
        return np.asarray(payoffs == payoffs.max(-1, keepdims=True), np.int64)


class Metropolis(Choice):
    """She tries one action, and its resistance is what she would lose by it."""

    free_if_best = False

    def resistances(self, payoffs: Array, own: Array) -> Array:
        return np.asarray(np.maximum(own - payoffs, 0))

    def log_chances(self, exponents: Array, staying: Array) -> Array:
        refused = -np.expm1(-exponents).sum(-1, keepdims=True)
        return np.asarray(np.where(staying, np.log1p(refused), -exponents) - np.log(exponents.shape[-1]))

    def moves(self, payoffs: Array) -> LineMoves:
        """In the order of her payoffs, each position moves to its two neighbours."""
        order, count = payoffs.argsort(-1).astype(np.int32), payoffs.shape[-1]
        rank, here = order.argsort(-1), np.broadcast_to(np.arange(count, dtype=np.int32), order.shape)
        above, below = (np.take_along_axis(order, np.clip(rank + step, 0, count - 1), -1) for step in (1, -1))
        tied = np.take_along_axis(payoffs, below, -1) == payoffs
        # With two actions, only one of the neighbours is another position.
        free = (
            [np.where(tied & (below != here), below, above)]
            if count < 3
            else [above, np.where(tied, below, here)]
        )
        return LineMoves(free, here, above, np.take_along_axis(payoffs, above, -1) - payoffs)
