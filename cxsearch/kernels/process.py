"""A process: states, and moves with resistances. Its recurrent and stable states come from the same kernels
as those of a game under the paper's rule, which only has a quicker way to list its moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.kernels import jit
from cxsearch.kernels.contraction import NONE, workspace
from cxsearch.kernels.dispatch import CLASSES, POTENTIALS, SS, mark, worth_compiling

# A move is much less work than a payoff of the paper's rule, which stands for several.
_MOVES_PER_PAYOFF = 10


@dataclass(frozen=True)
class Process:
    """Some processes on the same states, along the first axis. In each, every state can reach every other."""

    free: Array
    """(games, slots, states): for each state, those that it moves to for nothing; or itself."""
    sources: Array
    """(games, moves), like `targets` and `costs`. A move that costs nothing must be a chain of free ones."""
    targets: Array
    costs: Array

    @classmethod
    def entering(cls, free: list[Array], sources: list[Array], costs: list[Array]) -> "Process":
        """From tables (games, states), in which each state is the target of one costly move."""
        games, count = free[0].shape
        targets = np.tile(np.arange(count, dtype=np.int32), (games, len(sources)))
        none = np.zeros((games, 0), np.int32)
        return cls(
            np.stack(free, 1),
            np.hstack([none, *sources]),
            targets,
            np.hstack([none.astype(np.int64), *costs]),
        )

    @classmethod
    def leaving(cls, targets: Array, costs: Array) -> "Process":
        """From each state's targets (states, moves), and their costs (games, states, moves)."""
        games, count, width = costs.shape
        game, state, move = np.nonzero(zero := costs == 0)
        slot = zero.cumsum(-1, np.int32)[game, state, move] - 1
        free = np.tile(np.arange(count, dtype=np.int32), (games, slot.max(initial=0) + 1, 1))
        free[game, slot, state] = targets[state, move]
        sources = np.tile(np.repeat(np.arange(count, dtype=np.int32), width), (games, 1))
        return cls(free, sources, np.tile(targets.ravel(), (games, 1)), costs.reshape(games, -1))

    @classmethod
    def of_edges(cls, count: int, edges: Sequence[tuple[int, int, Fraction]]) -> tuple["Process", Fraction]:
        """One process from a list, and the cost that stands for a resistance of 1."""
        table = exact.table_of(np.array([Fraction(0), *(cost for _, _, cost in edges)], object))
        free: list[list[int]] = [[a] for a in range(count)]
        for a, b, _ in (edge for edge in edges if not edge[2]):
            free[a].append(b)
        width = max(map(len, free))
        slots = np.array([own + own[:1] * (width - len(own)) for own in free], np.int32).T
        sources, targets = (np.array([[edge[end] for edge in edges]], np.int32) for end in (0, 1))
        costs = exact.roomy(table.numerators[None, 1:], count)
        return cls(np.ascontiguousarray(slots[None]), sources, targets, costs), table.unit

    def solve(self, code: int) -> Array:
        """Masks (games, states) for ABR or SS; or one game's class numbers or stochastic potentials."""
        games, _, count = self.free.shape
        sized = code in (SS, POTENTIALS)
        if (
            code == SS
            and self.costs.dtype == object
            and games == 1
            and (labels := self.solve(CLASSES)).max() == 1
        ):
            return labels[None] > 0
        costs = self.costs if sized else np.zeros((games, 0), np.int64)
        sources, targets, costs = (
            np.ascontiguousarray(x[:, : costs.shape[1]]) for x in (self.sources, self.targets, costs)
        )
        marks, values = np.empty((games, count), np.bool_), np.empty(count, costs.dtype)
        size = (self.free.size + costs.size) // _MOVES_PER_PAYOFF
        kernel = _KERNEL if costs.dtype != object and worth_compiling(size) and _KERNEL.affordable else _solve
        kernel(self.free, sources, targets, costs, code, marks, values)
        return exact.narrow(values) if code >= CLASSES else marks


def _solve(
    free: Array, sources: Array, targets: Array, costs: Array, code: int, marks: Array, values: Array
) -> None:
    games, slots, count = free.shape
    no_payoffs = np.empty((0, count), costs.dtype)
    scratch, stopped, node, key, _, _, _ = workspace(no_payoffs, slots * count + costs.shape[1])
    first, listed = np.empty(count, np.int32), np.empty((costs.shape[1], 2), np.int32)
    for g in range(games):
        first[:] = NONE
        for k in range(costs.shape[1]):
            if costs[g, k] > 0:
                listed[k, 0], listed[k, 1] = first[sources[g, k]], targets[g, k]
                first[sources[g, k]] = k
        work = (scratch, stopped, node, key, first, listed, costs[g])
        mark(no_payoffs, first, free[g], code, work, values, marks[g])


_KERNEL = jit.Kernel(_solve, compile_seconds=3)
