"""Resource games: an action is a set of resources, W = Σ v_r·w(k_r), and U_i = Σ v_r·f(k_r) over hers."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import prod
from typing import Any, Self

import numpy as np

from cxsearch.errors import LimitError
from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.shapes import Profile, Shape
from cxsearch.games.structures.rules import Rules
from cxsearch.games.structures.structure import Structure

# Tables of this many profiles times resources take a few seconds for each player.
MAX_TABULATED = 10**9

Type = tuple[int, ...]
"""For each agent, the set of her actions that hold a resource, as bits."""


@dataclass(frozen=True)
class Resources(Structure):
    rules: Rules
    values: tuple[tuple[Any, ...], ...]
    """For each resource, its value under each basis."""
    actions: tuple[tuple[tuple[int, ...], ...], ...]
    """For each agent and each of her actions, the resources in it."""
    names: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of_types(cls, rules: Rules, shape: Shape, values: Mapping[Type, Sequence[Any]]) -> Self:
        """One resource for each type."""
        actions = tuple(
            tuple(tuple(r for r, kind in enumerate(values) if kind[i] >> a & 1) for a in range(count))
            for i, count in enumerate(shape)
        )
        return cls(rules.fixed(len(shape)), tuple(map(tuple, values.values())), actions)

    @cached_property
    def types(self) -> list[Type]:
        bits = [[0] * len(self.actions) for _ in self.values]
        for i, own in enumerate(self.actions):
            for a, action in enumerate(own):
                for r in action:
                    bits[r][i] |= 1 << a
        return list(map(tuple, bits))

    def by_type(self) -> dict[Type, list[Any]]:
        """Resources of one type act as one, whose value is their sum."""
        totals: dict[Type, list[Any]] = defaultdict(lambda: [Fraction(0)] * len(self.rules.bases))
        for kind, values in zip(self.types, self.values, strict=True):
            totals[kind] = [x + y for x, y in zip(totals[kind], values, strict=True)]
        return {kind: totals[kind] for kind in sorted(totals) if any(kind)}

    @property
    def shape(self) -> Shape:
        return tuple(map(len, self.actions))

    @property
    def costs(self) -> bool:
        return self.rules.costs

    @property
    def entries(self) -> list[Any]:
        return [x for values in self.values for x in values]

    def with_entries(self, entries: Iterable[Any]) -> Self:
        stream = iter(entries)
        return replace(self, values=tuple(tuple(islice(stream, len(old))) for old in self.values))

    @property
    def size(self) -> int:
        return len(self.values)

    @property
    def python(self) -> str:
        values = [[str(x) for x in own] if len(own) > 1 else str(own[0]) for own in self.values]
        actions, rules = [list(map(list, own)) for own in self.actions], self.rules
        costs = ", costs=True" * self.costs
        return f"resource_game({values}, {actions}, {list(rules.bases)}, {list(rules.utilities)}{costs})"

    def name(self, r: int) -> str:
        return self.names[r] if self.names else f"r{r}"

    def at(self, profile: Profile, player: int | None = None, absent: Collection[int] = ()) -> Fraction:
        """With no table, so that it serves any number of agents."""
        loads, agents = defaultdict[int, int](int), len(profile)
        for r in (r for i, a in enumerate(profile) if i not in absent for r in self.actions[i][a]):
            loads[r] += 1
        curves = self.rules.w(agents) if player is None else self.rules.f(agents)
        counted = loads if player is None else self.actions[player][profile[player]]
        parts = (
            x * curve[loads[r]] for r in counted for x, curve in zip(self.values[r], curves, strict=True)
        )
        return sum(parts, Fraction(0))

    def tabulate(self, entries: Array, player: int | None, absent: Collection[int]) -> tuple[Array, int]:
        shape, agents = self.shape, len(self.actions)
        if (size := prod(shape) * self.size) > MAX_TABULATED:
            raise LimitError(f"the profiles times the resources are {size:,}; the limit is {MAX_TABULATED:,}")
        curves = exact.table_of(np.array((self.rules.w if player is None else self.rules.f)(agents), object))
        if not self.values:
            return np.zeros([1] * agents, np.int64), 1
        most = int(exact.magnitude(curves.numerators)) * len(entries) + 1
        by_load = exact.roomy(entries, most).reshape(self.size, -1) @ curves.numerators

        def uses(r: int, i: int) -> Array:
            bits, count = self.types[r][i], shape[i]
            own = [bits & 1] if bits in (0, 2**count - 1) else [bits >> a & 1 for a in range(count)]
            return np.array(own, np.int8).reshape([-1 if j == i else 1 for j in range(agents)])

        def total(resources: Sequence[int]) -> Any:
            """By halves, since a sum of unknowns is copied each time that it grows."""
            if len(resources) > 1:
                return total(resources[::2]) + total(resources[1::2])
            loads: Any = sum(uses(resources[0], i) for i in range(agents) if i not in absent)
            return by_load[resources[0]][loads if player is None else loads * uses(resources[0], player)]

        return total(range(self.size)), int(curves.unit)

    def select(self, actions: Sequence[Sequence[int]], without: int | None = None) -> Self:
        old = [*self.actions, *[((),)] * (len(actions) - len(self.actions))]
        chosen = tuple(tuple(old[i][a] for a in own) for i, own in enumerate(actions) if i != without)
        return replace(self, actions=chosen)

    def pruned(self, is_zero: Callable[[Any], bool] = lambda entry: not entry) -> Self:
        pairs = zip(self.types, self.values, strict=True)
        kept = [(kind, values) for kind, values in pairs if any(kind) and not all(map(is_zero, values))]
        return self.of_types(
            self.rules, self.shape, dict(kept) if len(dict(kept)) == len(kept) else self.by_type()
        )
