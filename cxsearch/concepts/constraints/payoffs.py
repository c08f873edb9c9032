"""A game whose payoffs are linear expressions: its lines and best replies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from typing import Any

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
class Subset:
    states: States
    defined: Formula = True


@dataclass(frozen=True)
class Line:
    player: int
    cells: tuple[int, ...]


@lru_cache(64)
def suffixes(shape: Shape) -> list[str]:
    """How each profile stands in a variable's name: `0_1_0`."""
    return ["_".join(map(str, profile)) for profile in product(*map(range, shape))]


def groups(shape: Shape, axes: Sequence[int]) -> list[tuple[int, ...]]:
    """The sets of profiles that differ only in the actions of `axes`."""
    index = np.moveaxis(np.arange(prod(shape)).reshape(shape), axes, range(-len(axes), 0))
    return list(map(tuple, index.reshape(-1, prod(shape[j] for j in axes)).tolist()))


def lines_of(shape: Shape) -> list[Line]:
    return [Line(i, cells) for i, k in enumerate(shape) if k > 1 for cells in groups(shape, [i])]


class Replies:
    """Best-reply flags, shared by all games of a model wherever a line has the same payoffs."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._known: dict[tuple[object, ...], list[Formula]] = {}
        self.processes: dict[object, Any] = {}
        """Those that have been made from the model's games."""

    def __call__(self, rows: Sequence[Sequence[Lin]], names: Sequence[str]) -> list[Formula]:
        """Which rows are best. A row of several entries is a sorted multiset, under sorted dominance."""
        key = tuple(tuple(x.key() for x in row) for row in rows)
        if key not in self._known:
            pairwise = len(rows[0]) == 1 and len(rows) <= PAIRWISE
            self._known[key] = self._best(rows, names) if pairwise else self._dominant(rows, names)
            self.model.add(some(self._known[key]))
        return self._known[key]

    def _best(self, rows: Sequence[Sequence[Lin]], names: Sequence[str]) -> list[Formula]:
        payoffs = [payoff for (payoff,) in rows]
        pairs = zip(payoffs, names, strict=True)
        return [self.model.define(every(x >= y for y in payoffs), name) for x, name in pairs]

    def _dominant(self, rows: Sequence[Sequence[Lin]], names: Sequence[str]) -> list[Formula]:
        """Entry by entry, a best row reaches the top and any other row stays below it."""
        model = self.model
        flags: list[Formula] = list(map(model.flag, names))
        for entries in zip(*rows, strict=True):
            top = model.real(model.span(entries), "top_")
            for flag, entry in zip(flags, entries, strict=True):
                model.add(entry <= top, implies(flag, entry >= top), implies(no(flag), entry < top))
        return flags


class Payoffs:
    """One game of a model.

    `rows[i][a]` holds player i's payoff at a, alone; or, where only sorted dominance is known, the sorted
    payoffs that she cannot tell apart.
    """

    def __init__(
        self, name: str, replies: Replies, shape: Shape, rows: Sequence[Sequence[Sequence[Lin]]]
    ) -> None:
        self.name, self.model, self.shape, self.rows, self.replies = (
            name,
            replies.model,
            shape,
            rows,
            replies,
        )
        self.states = range(prod(shape))
        self.lines = lines_of(shape)

    def label(self, kind: str, state: int) -> str:
        """The name of a variable about one profile of this game, such as `stable_Gf_0_1_0`."""
        return f"{kind}_{self.name}_{suffixes(self.shape)[state]}"

    def payoff(self, player: int, state: int) -> Lin:
        (payoff,) = self.rows[player][state]
        return payoff

    @cached_property
    def best(self) -> list[list[Formula]]:
        """`best[i][a]`: player i plays a best reply at a."""
        best: list[list[Formula]] = [[True] * len(self.states) for _ in self.shape]
        with self.model.group(f"Best replies in {self.name}: those that reach the top of their line."):
            for line in self.lines:
                names = [self.label(f"best{line.player + 1}", a) for a in line.cells]
                flags = self.replies([self.rows[line.player][a] for a in line.cells], names)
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

    def improvements(self, state: int) -> list[tuple[int, Formula]]:
        """Each other profile on the state's lines, and whether the mover gains by going there."""
        pairs = ((x.player, b) for x in self.lines_at[state] for b in x.cells if b != state)
        return [(b, self.payoff(i, b) > self.payoff(i, state)) for i, b in pairs]

    @cached_property
    def pne(self) -> States:
        with self.model.group(f"Equilibria of {self.name}: every player plays a best reply (equation 1)."):
            content = (every(best[a] for best in self.best) for a in self.states)
            return [self.model.define(x, self.label("pne", a)) for a, x in enumerate(content)]
