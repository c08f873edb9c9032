"""A game whose payoffs are linear expressions: its lines and best replies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from cxsearch.games.shapes import Shape
from cxsearch.solvers.linear import Formula, Lin, every, implies, no, some
from cxsearch.solvers.model import Model

Column = Sequence[Lin]
"""One expression for each profile, by flat index."""
States = Sequence[Formula]
"""For each profile, whether it belongs to a set."""

# Longer lines are compared with their maximum, so that the model stays linear in the number of actions.
PAIRWISE = 4


@dataclass(frozen=True)
class Line:
    player: int
    cells: tuple[int, ...]


def groups(shape: Shape, axes: Sequence[int]) -> list[tuple[int, ...]]:
    """The sets of profiles that differ only in the actions of `axes`."""
    index = np.moveaxis(np.arange(prod(shape)).reshape(shape), axes, range(-len(axes), 0))
    return list(map(tuple, index.reshape(-1, prod(shape[j] for j in axes)).tolist()))


class Replies:
    """Best-reply flags, shared by all games of a model wherever a line has the same payoffs."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._known: dict[tuple[object, ...], list[Formula]] = {}

    def __call__(self, rows: Sequence[Sequence[Lin]]) -> list[Formula]:
        """Which rows are best. A row of several entries is a sorted multiset, under sorted dominance."""
        key = tuple(tuple(x.key() for x in row) for row in rows)
        if key not in self._known:
            self._known[key] = self._dominant(rows) if len(rows[0]) > 1 else self._best([r[0] for r in rows])
            self.model.add(some(self._known[key]))
        return self._known[key]

    def _best(self, payoffs: Sequence[Lin]) -> list[Formula]:
        if len(payoffs) > PAIRWISE:
            return self._dominant([[x] for x in payoffs])
        return [self.model.define(every(x >= y for y in payoffs)) for x in payoffs]

    def _dominant(self, rows: Sequence[Sequence[Lin]]) -> list[Formula]:
        model = self.model
        flags: list[Formula] = [model.flag() for _ in rows]
        for entries in zip(*rows, strict=True):
            top = model.real(model.span(entries))
            for flag, entry in zip(flags, entries, strict=True):
                model.add(entry <= top, implies(flag, entry >= top), implies(no(flag), entry < top))
        return flags


class Payoffs:
    """One game of a model.

    `rows[i][a]` holds player i's payoff at a, alone; or, where only sorted dominance is known, the sorted
    payoffs that she cannot tell apart.
    """

    def __init__(self, replies: Replies, shape: Shape, rows: Sequence[Sequence[Sequence[Lin]]]) -> None:
        self.model, self.shape, self.rows, self._replies = replies.model, shape, rows, replies
        self.states = range(prod(shape))
        self.lines = [Line(i, cells) for i, k in enumerate(shape) if k > 1 for cells in groups(shape, [i])]

    def payoff(self, player: int, state: int) -> Lin:
        (payoff,) = self.rows[player][state]
        return payoff

    @cached_property
    def best(self) -> list[list[Formula]]:
        """`best[i][a]`: player i plays a best reply at a."""
        best: list[list[Formula]] = [[True] * len(self.states) for _ in self.shape]
        for line in self.lines:
            flags = self._replies([self.rows[line.player][a] for a in line.cells])
            for a, flag in zip(line.cells, flags, strict=True):
                best[line.player][a] = flag
        return best

    @cached_property
    def lines_at(self) -> list[list[Line]]:
        at: list[list[Line]] = [[] for _ in self.states]
        for line in self.lines:
            for a in line.cells:
                at[a].append(line)
        return at

    def moves(self, state: int) -> list[tuple[int, Formula]]:
        """Each other profile on the state's lines, and whether it is a best reply."""
        return [(b, self.best[x.player][b]) for x in self.lines_at[state] for b in x.cells if b != state]

    @cached_property
    def pne(self) -> States:
        return [self.model.define(every(best[a] for best in self.best)) for a in self.states]

    @cached_property
    def strict_pne(self) -> States:
        return [self.model.define(every(no(move) for _, move in self.moves(a))) for a in self.states]
