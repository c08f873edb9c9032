"""The program for resource games. It has a column for each type of resource, so they are found as needed.

Given who uses a resource in the equilibrium, each agent has a price for using it in the optimum, and the best
sets of users are the cheapest few. Among agents whom the links treat alike, only counts matter.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from cxsearch.errors import LimitError
from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.links import Links
from cxsearch.games.structures.resources import Resources, Type
from cxsearch.games.structures.rules import Rules
from cxsearch.problem.anarchy import Price
from cxsearch.runtime.budget import Budget
from cxsearch.solvers.simplex import Column, Optimum, maximise

MAX_CASES = 5_000_000
"""Of the agents, times the bases, times the sets of agents that the links tell apart."""
_BATCH = 30
# Teams with this many agents of each group are tried for a small witness. Up to the last figure in all, a
# team is solved agent by agent.
_TEAMS, _ONE_BY_ONE = (1, 2, 3, 4, 6, 8), 8

Groups = Sequence[Sequence[int]]


class Use(NamedTuple):
    basis: int
    equilibrium: frozenset[int]
    optimum: frozenset[int]


def alike(players: int, links: Links) -> list[list[int]]:
    """The groups of agents of whom any two can trade places."""
    blind = np.zeros((players, players), bool)
    blind[tuple(np.array(links, int).reshape(-1, 2).T)] = True
    groups: list[list[int]] = []
    for i in range(players):
        for group in groups:
            order = np.arange(players)
            order[[i, group[0]]] = group[0], i
            if (blind[np.ix_(order, order)] == blind).all():
                group.append(i)
                break
        else:
            groups.append([i])
    return groups


def check_size(rules: Rules, players: int, links: Links) -> None:
    groups = alike(players, links)
    if (cases := players * len(rules.bases) * prod(len(group) + 1 for group in groups)) > MAX_CASES:
        raise LimitError(
            f"the links part the {players} agents into {len(groups)} unlike groups, which makes {cases:,} "
            f"cases to check; the limit is {MAX_CASES:,}, which allows 18 agents who are all unlike"
        )


@dataclass(frozen=True)
class _Program:
    """Over the agents of `groups`; all others use nothing. A row for each group holds its regret at 0."""

    rules: Rules
    players: int
    links: Links
    groups: Groups

    @cached_property
    def row(self) -> dict[int, int]:
        return {i: g for g, group in enumerate(self.groups, 1) for i in group}

    @cached_property
    def sign(self) -> int:
        return -1 if self.rules.costs else 1

    @cached_property
    def sees(self) -> list[frozenset[int]]:
        links, everyone = set(self.links), range(self.players)
        return [frozenset(j for j in everyone if j != i and (i, j) not in links) for i in everyone]

    @cached_property
    def crowds(self) -> tuple[Array, Array]:
        """For each count of users from each group: who they are, and the load that each agent would see."""
        counts = np.indices([len(group) + 1 for group in self.groups], np.int8).reshape(len(self.groups), -1)
        users = np.array(
            [count > k for count, own in zip(counts, self.groups, strict=True) for k in range(len(own))]
        ).T
        sees = np.array([[j in self.sees[i] for i in self.row] for j in self.row], np.float32)
        return users, (users.astype(np.float32) @ sees).astype(np.int8) + 1

    def column(self, use: Use) -> Column[Use]:
        w, f = (curves(self.players)[use.basis] for curves in (self.rules.w, self.rules.f))
        top, bottom = (w[len(use.optimum)], w[len(use.equilibrium)])[:: self.sign]
        entries = defaultdict(Fraction, {0: bottom})
        for i in use.equilibrium ^ use.optimum:
            share = f[len(use.equilibrium & self.sees[i]) + 1] * self.sign
            entries[self.row[i]] += share if i in use.optimum else -share
        return Column(use, top, entries)

    def _most_profitable(self, prices: list[Fraction], roughly: bool) -> Iterator[Column[Use]]:
        (users, loads), agents = self.crowds, np.array(list(self.row))
        rows, sizes = np.array(list(self.row.values())), users.sum(1)[:, None]
        for basis, (w, f) in enumerate(
            zip(self.rules.w(self.players), self.rules.f(self.players), strict=True)
        ):
            curves = [w, [prices[0] * x for x in w], *([self.sign * y * x for x in f] for y in prices[1:])]
            table = exact.table_of(np.array(curves, object)).numerators
            if roughly:
                table = (table.astype(object) / (int(exact.magnitude(table)) or 1)).astype(float)
            table = table if roughly else exact.roomy(table, 2 * self.players + 2)
            joining = table[rows + 1, loads]
            regret = np.hstack([-(joining * users).sum(1, keepdims=True), np.sort(joining)]).cumsum(1)
            top, bottom = (np.arange(len(agents) + 1), sizes)[:: self.sign]
            profit = table[0][top] - table[1][bottom] - regret
            counts, best = profit.argmax(1), profit.max(1)
            for crowd in np.argsort(-best, kind="stable")[:_BATCH]:
                joiners = np.argsort(joining[crowd], kind="stable")[: counts[crowd]]
                yield self.column(
                    Use(basis, *(frozenset(agents[x].tolist()) for x in (users[crowd], joiners)))
                )

    def solve(self, budget: Budget, among: Sequence[Use] | None = None) -> Optimum[Use]:
        """Floats propose columns. It ends only when an exact look at all of them finds no better one."""
        listed = list(map(self.column, among or ()))

        def offers(prices: list[Fraction]) -> Iterator[Sequence[Column[Use]]]:
            for roughly in (True, False):
                yield listed or list(self._most_profitable(prices, roughly))

        return maximise(len(self.groups) + 1, offers, budget)


def price(budget: Budget, rules: Rules, players: int, links: Links) -> Price:
    fixed, groups = rules.fixed(players), alike(players, links)
    program = _Program(fixed, players, links, groups)
    best = program.solve(budget)
    values: dict[Type, list[Fraction]] = defaultdict(lambda: [Fraction(0)] * len(rules.bases))
    for use, amount in _fewest(budget, program, best).items():
        kind = tuple((i in use.equilibrium) + 2 * (i in use.optimum) for i in range(players))
        values[kind][use.basis] += amount
    structure = Resources.of_types(fixed, (2,) * players, dict(sorted(values.items(), reverse=True)))
    multipliers = [best.prices[program.row[i]] for i in range(players)]
    if best.value is None and rules.costs:
        return Price(links, None, (), structure)
    if best.value is None:
        return Price(links, Fraction(0), (Fraction(0),) * players, structure)
    scale = 1 if rules.costs else best.value
    return Price(links, best.value**-program.sign, tuple(y / scale for y in multipliers), structure)


def _fewest(budget: Budget, whole: _Program, best: Optimum[Use]) -> dict[Use, Fraction]:
    """A worst game with few resources: a corner, for the smallest team that is as bad as all together."""

    def program(groups: Groups) -> _Program:
        return _Program(whole.rules, whole.players, whole.links, groups)

    groups = whole.groups
    for size in (size for size in _TEAMS if size < max(map(len, whole.groups))):
        team = [group[:size] for group in whole.groups]
        if (smaller := program(team).solve(budget)).value == best.value:
            groups, best = team, smaller
            break
    singles, point = [[i] for group in groups for i in group], _in_turns(best.point, groups)
    if len(singles) == len(groups):
        return point
    rivals = [list(point), *[None] * (len(singles) <= _ONE_BY_ONE)]
    return min((program(singles).solve(budget, among).point for among in rivals), key=len)


def _in_turns(point: dict[Use, Fraction], groups: Groups) -> dict[Use, Fraction]:
    """Each group's members take each part equally often, so that each has the same regret."""
    times = sorted({Fraction(k, len(group)) for group in groups for k in range(len(group) + 1)})
    shared: dict[Use, Fraction] = defaultdict(Fraction)
    for start, end in pairwise(times):
        turned = {i: own[(k + int(start * len(own))) % len(own)] for own in groups for k, i in enumerate(own)}
        for (basis, *sets), amount in point.items():
            shared[Use(basis, *(frozenset(map(turned.__getitem__, x)) for x in sets))] += amount * (
                end - start
            )
    return shared
