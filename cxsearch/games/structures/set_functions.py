"""Games in which W is a function of the set of actions played, so that any player can be absent."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate, combinations
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np

from cxsearch.errors import LimitError
from cxsearch.games.exact import Array
from cxsearch.games.shapes import Shape, shape_text
from cxsearch.games.structures.structure import Structure

MAX_ACTIONS = 12


class Inequality(NamedTuple):
    """That `amount` is at least 0. A set is a number whose bits are its actions, Player 1's lowest."""

    name: str
    about: tuple[int, ...]
    amount: Any


def check_actions(shape: Shape) -> None:
    if sum(shape) > MAX_ACTIONS:
        raise LimitError(
            f"shape {shape_text(shape)} has {sum(shape)} actions in all, and each set of them is an unknown; "
            f"the limit is {MAX_ACTIONS} actions"
        )


@dataclass(frozen=True)
class SetFunction(Structure):
    counts: Shape
    sets: tuple[Any, ...]
    """W of each set of actions."""
    shares: tuple[Any, ...] = ()
    """For each player, her utility at each partial profile, flattened. Empty for marginal contributions."""

    @property
    def shape(self) -> Shape:
        return self.counts

    @cached_property
    def partial(self) -> Array:
        """The set played at each partial profile. A player's last action there is to be absent."""
        starts = accumulate(self.counts, initial=0)
        bits = (
            [*(1 << start + a for a in range(k)), 0] for start, k in zip(starts, self.counts, strict=False)
        )
        return np.asarray(reduce(np.add.outer, map(np.array, bits)))

    def without(self, i: int) -> Array:
        """The same sets without player i's action."""
        return np.broadcast_to(self.partial.take([-1], i), self.partial.shape)

    @property
    def entries(self) -> list[Any]:
        return [*self.sets, *self.shares]

    def with_entries(self, entries: Iterable[Any]) -> Self:
        values = tuple(entries)
        return replace(self, sets=values[: len(self.sets)], shares=values[len(self.sets) :])

    def partial_table(self, entries: Array, player: int | None) -> Array:
        """W or a utility at each partial profile."""
        table: Array = entries[self.partial]
        if player is not None and self.shares:
            table = entries[len(self.sets) :].reshape(-1, *self.partial.shape)[player]
        elif player is not None:
            table = table - entries[self.without(player)]
        return table

    def tabulate(self, entries: Array, player: int | None, absent: Collection[int]) -> tuple[Array, int]:
        part = tuple(slice(-1, None) if i in absent else slice(-1) for i in range(len(self.counts)))
        return self.partial_table(entries, player)[part], 1

    def inequalities(self) -> Iterator[Inequality]:
        """With W(∅) = 0, these say that W is monotone and submodular, and that the utilities are valid."""
        w, whole = self.sets, len(self.sets) - 1
        for s in range(whole):
            outside = [1 << x for x in range(sum(self.counts)) if not s >> x & 1]
            # Gains only fall as the set grows, so the last ones are the least.
            if len(outside) == 1:
                yield Inequality("monotone", (s, whole), w[whole] - w[s])
            for x, y in combinations(outside, 2):
                yield Inequality("submodular", (s | x, s | y), w[s | x] + w[s | y] - w[s | x | y] - w[s])
        if not self.shares:
            return
        rests = [self.without(i).ravel().tolist() for i in range(len(self.counts))]
        for k, s in enumerate(self.partial.ravel().tolist()):
            present = {
                i: self.shares[i * self.partial.size + k] for i, rest in enumerate(rests) if rest[k] != s
            }
            for i, share in present.items():
                yield Inequality("contribution", (i + 1, s), share - w[s] + w[rests[i][k]])
            if present:
                yield Inequality("budget", (s,), w[s] - sum(present.values()))

    def select(self, actions: Sequence[Sequence[int]], without: int | None = None) -> Self:
        shape = tuple(len(own) for i, own in enumerate(actions) if i != without)
        check_actions(shape)
        players, starts, old = len(self.counts), list(accumulate(self.counts, initial=0)), [0]
        for i, own in enumerate(actions):
            for a in own if i != without else ():
                old += [s | (1 << starts[i] + a if i < players else 0) for s in old]
        chosen = replace(self, counts=shape, sets=tuple(self.sets[s] for s in old), shares=())
        if not self.shares:
            return chosen
        rows = [[*own, -1] if i != without else [-1] for i, own in enumerate(actions)]
        index = np.ix_(*(row if i < players else [0] * len(row) for i, row in enumerate(rows)))
        tables = np.fromiter(self.shares, object).reshape(
            -1, *self.partial.shape, *[1] * (len(rows) - players)
        )
        nothing = [self.sets[0]] * prod(map(len, rows))
        own_shares = (
            tables[i][index].flat if i < players else nothing for i in range(len(rows)) if i != without
        )
        return replace(chosen, shares=tuple(x for table in own_shares for x in table))
