"""A game, with its best replies and its solution sets."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from cxsearch.checker.evaluators import FAMILIES
from cxsearch.checker.graphs import balanced, components, groups, line_through, smaller, whole
from cxsearch.checker.reading import Links, Shape, States, Table, require


class Game:
    """Utilities and their solution sets.

    Each line has one best reply for a hub. All profiles of the line move to the hub for nothing, so only the
    hub needs the moves to the others.

    Unless `sized`, only the best replies are those of the game meant, and not the sizes of the payoffs.
    The `sign` is -1 if the numbers as `stated` are costs; `u` is always what the players maximise.
    """

    def __init__(
        self, shape: Shape, stated: list[Table], hidden: Links = (), sized: bool = True, sign: int = 1
    ) -> None:
        self.shape, self.stated, self.hidden, self.sized, self.sign = shape, stated, hidden, sized, sign
        self.u = u = stated if sign > 0 else [[-x for x in own] for own in stated]
        self.lines = [(i, line) for i, k in enumerate(shape) if k > 1 for line in groups(shape, i)]
        self.states = frozenset(range(len(u[0])))
        self.stable: States | None = None
        self.stable_under: dict[str, States] = {}
        self.replies, scaled = [], whole(*u)
        for i, line in self.lines:
            top = max(scaled[i][a] for a in line)
            self.replies.append([a for a in line if scaled[i][a] == top])

    @cached_property
    def pne(self) -> States:
        content, movers = Counter(a for best in self.replies for a in best), sum(k > 1 for k in self.shape)
        return frozenset(a for a in self.states if content[a] == movers)

    @property
    def strict_pne(self) -> States:
        return self.pne - {a for best in self.replies if len(best) > 1 for a in best}

    @cached_property
    def cycles(self) -> tuple[list[set[int]], bool]:
        """The recurrent classes of equation 3, and whether no best-reply path returns to its start."""
        edges = []
        for (_, line), best in zip(self.lines, self.replies, strict=True):
            hub = best[0]
            edges += [(a, hub) for a in line if a != hub] + [(hub, b) for b in best[1:]]
        root, members = components(edges), defaultdict(set)
        for a in self.states:
            members[root.get(a, a)].add(a)
        left = {root[a] for a, b in edges if root[a] != root[b]}
        return [members[r] for r in members if r not in left], len(members) == len(self.states)

    @property
    def abr(self) -> States:
        return frozenset().union(*self.cycles[0])

    @property
    def ss(self) -> States | None:
        if not self.sized:
            return self.abr if len(self.cycles[0]) == 1 else None
        require(self.stable, "a stochastic potential is missing")
        return self.stable

    def utility(self, i: int, a: int) -> Fraction | None:
        return self.stated[i][a] if self.sized else None

    def regret(self, a: int) -> Fraction | None:
        gains = (u[b] - u[a] for i, u in enumerate(self.u) for b in line_through(self.shape, a, i))
        return max(gains) if self.sized else None

    def gap(self) -> Fraction | None:
        ranked = (sorted(self.u[i][a] for a in line) for i, line in self.lines)
        return min((row[-1] - row[-2] for row in ranked), default=None) if self.sized else None

    def potential(self) -> bool | None:
        """Spread the only candidate from the first profile, one line at a time, and test equation 2."""
        w = {0: Fraction(0)}
        for i, line in sorted(self.lines, key=lambda pair: pair[1][0]):
            w |= {a: w[line[0]] + self.u[i][a] - self.u[i][line[0]] for a in line if a not in w}
        return has_potential(self, [w[a] for a in sorted(w)], *self.u) if self.sized else None

    def improvements_end(self) -> bool | None:
        edges = [(a, b) for i, line in self.lines for a in line for b in line if self.u[i][b] > self.u[i][a]]
        root = components(edges)
        return len(set(root.values())) == len(root) if self.sized else None

    def certify(self, potential: Table, name: str) -> None:
        """Only the stochastic potential v balances the weights v(a) + resistance(a, b) across every cut."""
        (v, *u), edges = whole(potential, *self.u), list[tuple[Any, int, int]]()
        for (i, line), (hub, *_) in zip(self.lines, self.replies, strict=True):
            for a in line:
                if a != hub:
                    edges += (v[a], a, hub), (v[hub] + u[i][hub] - u[i][a], hub, a)
        # If no profile is below its hub, no other move weighs less than its way through the hub.
        hubs_lowest = all(
            v[a] >= v[best[0]] for (_, line), best in zip(self.lines, self.replies, strict=True) for a in line
        )
        require(
            min(v) == 0 and hubs_lowest and balanced(edges), f"the stochastic potential of {name} is wrong"
        )
        self.stable = frozenset(a for a in self.states if v[a] == 0)

    def rows(self, hidden: Links) -> Iterable[tuple[int, list[int], Table]]:
        """Each observer, each set of profiles that she cannot tell apart, and her payoffs on it."""
        for i, others in hidden:
            for group in groups(self.shape, *others):
                yield i, group, [self.stated[i][a] for a in group]

    def apply(self, f: Callable[[Table, Shape], Any], hidden: Links) -> list[list[Any]]:
        """The utilities of equation 6."""
        u = [list(entries) for entries in self.stated]
        for i, group, row in self.rows(hidden):
            proxy = f(row, tuple(self.shape[j] for j in dict(hidden)[i]))
            for a in group:
                u[i][a] = proxy
        return u

    def sorted_dominance(self, hidden: Links) -> bool:
        """Whether, on each line of an observer, equal sorted rows strictly dominate all the others."""
        u = self.apply(lambda row, _: tuple(sorted(row if self.sign > 0 else map(operator.neg, row))), hidden)
        for i, others in hidden:
            firsts = {group[0] for group in groups(self.shape, *others)}
            for rows in ([u[i][a] for a in line] for line in groups(self.shape, i) if line[0] in firsts):
                top = max(rows)
                if not all(row == top or all(map(operator.lt, row, top)) for row in rows):
                    return False
        return True

    def admit(self, family: str, reduced: "Game") -> None:
        """Require that one evaluator of the family gives `reduced` (Definition 1)."""
        for i in set(range(len(self.shape))) - dict(reduced.hidden).keys():
            require(self.u[i] == reduced.u[i], f"the proxy table changes Player {i + 1}, who sees everyone")
        by_length: dict[int, dict[tuple[Fraction, ...], Fraction]] = defaultdict(dict)
        for i, group, row in self.rows(reduced.hidden):
            proxy = reduced.stated[i][group[0]]
            row.sort()
            require(all(reduced.stated[i][a] == proxy for a in group), "a proxy depends on a hidden action")
            require(family != "every-bounded" or row[0] <= proxy <= row[-1], "a proxy is out of bounds")
            if family != "every-proxy":
                first = by_length[len(row)].setdefault(tuple(row), proxy)
                require(first == proxy, "equal payoffs have different proxies")
        for f in by_length.values() if family in FAMILIES else ():
            dominated = [-1] * len(f)
            for column in zip(*f, strict=True):
                dominated = list(map(operator.and_, dominated, smaller(column)))
            pairs = zip(dominated, smaller(list(f.values())), strict=True)
            require(not any(rows & ~lower for rows, lower in pairs), "dominated payoffs lack a lower proxy")


def has_potential(game: Game, w: Sequence[Any], *u: Sequence[Any]) -> bool:
    """Equation 2."""
    return all(len({u[i][a] - w[a] for a in line}) == 1 for i, line in game.lines)
