"""Stochastic potentials as unknowns, on the hub graph.

Each line has a hub. The flux from a profile a to a hub is v(a), and from hub h to a it is p(h) − U_i(a),
where p(h) is the hub's own potential plus the line's best payoff. v is the stochastic potential exactly when
every cut is balanced: the least flux out of a set equals the least flux into it. Cuts are added as candidates
violate them, so each stage is a relaxation, and "no solution" is sound at any stage.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby

import numpy as np

from cxsearch.concepts.constraints.payoffs import Line, Payoffs, States
from cxsearch.concepts.solutions import stochastic_potential
from cxsearch.games.exact import Table, table_of
from cxsearch.games.game import Game
from cxsearch.solvers.linear import Formula, Lin, Values, every, some
from cxsearch.solvers.model import Range


class Potentials:
    def __init__(self, game: Payoffs) -> None:
        self.game, model = game, game.model
        span = model.span([game.payoff(i, a) for i in range(len(game.shape)) for a in game.states])
        height = (len(game.shape) + 1) * (span.high - span.low)
        self._range = Range(0, height, span.fineness)
        self.v = [model.real(self._range, game.label("v", a)) for a in game.states]
        hubs = Range(span.low, span.high + height, span.fineness)
        self.p = {x: model.real(hubs, game.label(f"p{x.player + 1}", x.cells[0])) for x in game.lines}
        self._edges: list[tuple[int, int, Lin]] = []
        self._touching: dict[int, list[tuple[int, int, Lin]]] = defaultdict(list)
        for hub, line in enumerate(game.lines, len(self.v)):
            for a in line.cells:
                pair = [(a, hub, self.v[a]), (hub, a, self.arrival(line, a))]
                for edges in (self._edges, self._touching[a], self._touching[hub]):
                    edges += pair
        self._nodes = frozenset(range(len(self.v) + len(self.p)))
        self._cuts: set[frozenset[int]] = set()
        with model.group(f"Stable states of {game.name}: the stochastic potential v has its least value, 0."):
            self.stable: States = [
                model.define(x <= 0, game.label("stable", a)) for a, x in enumerate(self.v)
            ]
            model.add(*(x >= 0 for x in self.v), some(self.stable))
        for node in sorted(self._touching):
            self._balance(frozenset([node]))

    def arrival(self, line: Line, state: int) -> Lin:
        return self.p[line] - self.game.payoff(line.player, state)

    def _balance(self, side: frozenset[int]) -> bool:
        if 2 * len(side) > len(self._nodes) or (2 * len(side) == len(self._nodes) and 0 in side):
            side = self._nodes - side
        if side in self._cuts:
            return False
        self._cuts.add(side)
        crossing = [
            e for node in sorted(side) for e in self._touching[node] if (e[0] in side) != (e[1] in side)
        ]
        out, back = (
            {x.key(): x for a, _, x in crossing if (a in side) is way}.values() for way in (True, False)
        )
        model = self.game.model
        least = model.real(self._range, "least_flux_") if len(out) > 1 else next(iter(out))
        with model.group(f"Cuts of {self.game.name}: the least flux out of a set is the least flux into it."):
            for fluxes in (out, back):
                model.add(*(x >= least for x in fluxes), some(x <= least for x in fluxes))
        return True

    def truth(self, values: Values) -> dict[int, Fraction]:
        """What v and p really are, by variable, for the payoffs in `values`."""
        game = self.game
        u = [[game.payoff(i, a).at(values) for a in game.states] for i in range(len(game.shape))]
        tables = [table_of(np.array(x, object).reshape(game.shape)) for x in u]
        exact = Game.from_tables(tables, Table(np.ones(game.shape, np.int64), Fraction(1)))
        v = list(np.asarray(stochastic_potential(exact)).ravel())
        p = [min(v[a] for a in x.cells) + max(u[x.player][a] for a in x.cells) for x in game.lines]
        return {next(iter(x.terms)): true for x, true in zip([*self.v, *self.p.values()], v + p, strict=True)}

    def refine(self, values: Values) -> bool:
        """Add cuts that exclude a candidate with the wrong potentials: the level sets of its error."""
        error = [values[index] - true for index, true in self.truth(values).items()]
        levels = sorted(set(error))[1:]
        return any([self._balance(frozenset(k for k, e in enumerate(error) if e >= t)) for t in levels])  # noqa: C419

    def certificate(self, values: Values) -> list[Formula]:
        """Linear constraints that hold at `values`, where v is right, and that balance every cut.

        The edges up to any flux split the graph into strongly connected parts. The constraints keep that
        hierarchy: each part is tied together by edges at its own level, and no edge lies below its part's.
        """
        part = {node: frozenset([node]) for node in self._nodes}
        level: dict[frozenset[int], Lin] = {}
        constraints: list[Formula] = []
        by_flux = sorted(self._edges, key=lambda edge: edge[2].at(values))
        for _, tied in groupby(by_flux, lambda edge: edge[2].at(values)):
            joining = [(part[a], part[b], x) for a, b, x in tied if part[a] != part[b]]
            for start, _, flux in joining:
                if part[min(start)] != start:
                    continue
                forward = _tree(start, joining)
                backward = _tree(start, [(b, a, x) for a, b, x in joining])
                children = [start, *forward]
                whole = frozenset().union(*children)
                constraints += [x.equals(flux) for x in [*forward.values(), *backward.values()]]
                constraints += [level[child] <= flux for child in children if child in level]
                largest = max(children, key=len)
                for node in sorted(whole - largest):
                    between = [
                        x for a, b, x in self._touching[node] if {a, b} <= whole and part[a] != part[b]
                    ]
                    constraints.append(every(x >= flux for x in between))
                level[whole] = flux
                part.update(dict.fromkeys(whole, whole))
        return constraints


Part = frozenset[int]


def _tree(root: Part, edges: Iterable[tuple[Part, Part, Lin]]) -> dict[Part, Lin]:
    """Each other part that `root` reaches, with the flux of one edge that gets there."""
    leaving = defaultdict(list)
    for a, b, flux in edges:
        leaving[a].append((b, flux))
    reached, queue = {}, [root]
    for a in queue:
        for b, flux in leaving[a]:
            if b != root and b not in reached:
                reached[b] = flux
                queue.append(b)
    return reached
