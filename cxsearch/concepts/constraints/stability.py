"""Stochastic potentials as unknowns.

The flux of a move is v at its source plus its resistance. A fan with several sources has a hub, which they
enter for nothing, and whose own unknown p takes in the amount that the fan's costs leave out: for a line,
its best payoff. v is the stochastic potential exactly when
every cut is balanced: the least flux out of a set equals the least flux into it. Cuts are added as candidates
violate them, so each stage is a relaxation, and "no solution" is sound at any stage.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from cxsearch.concepts.constraints.payoffs import States
from cxsearch.concepts.constraints.process import Fan, Process
from cxsearch.games import exact
from cxsearch.kernels.dispatch import POTENTIALS
from cxsearch.kernels.process import Process as Numbers
from cxsearch.solvers.linear import Formula, Lin, Values, every, some
from cxsearch.solvers.model import Range


class Potentials:
    def __init__(self, game: Process) -> None:
        self.game, model = game, game.model
        self._costs = {fan: fan.costs() for fan in game.fans}
        span = model.span([Lin(), *(-x for costs in self._costs.values() for x in costs)])
        height = (len(game.source.states.shape) + 1) * (span.high - span.low)
        self._range = Range(0, height, span.fineness)
        self.v = [model.real(self._range, game.label("v", a)) for a in game.states]
        hubs = Range(span.low, span.high + height, span.fineness)
        shared = [fan for fan in game.fans if len(fan.sources) > 1]
        self.p = {x: model.real(hubs, game.label(f"p{(x.player or 0) + 1}", x.targets[0])) for x in shared}
        self._edges: list[tuple[int, int, Lin]] = []
        for hub, fan in enumerate(shared, len(self.v)):
            for k, a in enumerate(fan.sources):
                # The targets are the first of the sources.
                self._edges += [
                    (a, hub, self.v[a]),
                    *([(hub, a, self.arrival(fan, k))] if a in fan.targets else []),
                ]
        for fan in (fan for fan in game.fans if fan not in self.p):
            self._edges += [(*fan.sources, b, self.arrival(fan, k)) for k, b in enumerate(fan.targets)]  # type: ignore[misc]
        self._touching: dict[int, list[tuple[int, int, Lin]]] = defaultdict(list)
        for edge in self._edges:
            self._touching[edge[0]].append(edge)
            self._touching[edge[1]].append(edge)
        self._nodes = frozenset(range(len(self.v) + len(self.p)))
        self._cuts: set[frozenset[int]] = set()
        with model.group(f"Stable states of {game.name}: the stochastic potential v has its least value, 0."):
            self.stable: States = [
                model.define(x <= 0, game.label("stable", a)) for a, x in enumerate(self.v)
            ]
            model.add(*(x >= 0 for x in self.v), some(self.stable))
        for node in sorted(self._touching):
            self._balance(frozenset([node]))

    @cached_property
    def least(self) -> list[Lin]:
        """For each profile, its least v over the memories."""
        return [self.game.model.minimum(own) for own in self.game.by_profile(self.v)]

    def arrival(self, fan: Fan, k: int) -> Lin:
        """The least flux by which the fan enters its k-th target."""
        return self.p.get(fan, self.v[fan.sources[0]]) + self._costs[fan][k]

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
        unknowns = [next(iter(x.terms)) for x in (*self.v, *self.p.values())]
        costs = [(a, b, flux.at(values) - values[unknowns[a]]) for a, b, flux in self._edges]
        # A hub's costs are short of the resistances by the least of them.
        short: dict[int, Fraction] = {}
        for a, _, cost in (edge for edge in costs if edge[0] >= len(self.v)):
            short[a] = min(short.get(a, cost), cost)
        process, unit = Numbers.of_edges(
            len(unknowns), [(a, b, cost - short.get(a, 0)) for a, b, cost in costs]
        )
        true = (exact.scalar(x) / unit for x in process.solve(POTENTIALS))
        return {index: x - short.get(a, 0) for a, (index, x) in enumerate(zip(unknowns, true, strict=True))}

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
