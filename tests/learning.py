"""The rules and failures of docs/dynamics.md, read slowly: every way in which one step can go."""

from itertools import combinations, product
from math import exp, prod

import networkx as nx
import numpy as np

import definitions as d

RULES = ("logit", "independent", "synchronous", "metropolis", "mistakes")
FAILURES = ("permanent", "intermittent", "last-seen")


class Chain:
    """A state is a profile and what is remembered on each link. With no links it is the nominal game."""

    def __init__(self, shape, U, rule, failure="permanent", links=(), f=max, beta=0, drop=0.5):
        self.shape, self.U, self.rule, self.failure, self.links = shape, U, rule, failure, links
        self.proxies, self.beta, self.drop = d.reduced(shape, U, f, links), beta, drop
        remembered = [shape[j] for _, j in links] if failure == "last-seen" else []
        self.states = list(product(d.profiles(shape), d.profiles(remembered)))
        self.steps = [(state, *step) for state in self.states for step in self._steps(*state)]
        self.resistances = {}
        for a, b, resistance, _ in (step for step in self.steps if step[0] != step[1]):
            self.resistances[a, b] = min(resistance, self.resistances.get((a, b), resistance))

    def _sights(self, i, a, memory):
        """The chance of each, her payoffs, and what she writes to her memory."""
        own = {k: j for k, (observer, j) in enumerate(self.links) if observer == i}
        true, blind = ([table[i][b] for b in d.line(self.shape, a, i)] for table in (self.U, self.proxies))
        if not own or self.failure == "permanent":
            return [(1, blind, {})]
        if self.failure == "intermittent":
            return [(1 - self.drop, true, {}), (self.drop, blind, {})]
        recalled = {j: memory[k] for k, j in own.items()}
        believed = tuple(recalled.get(j, x) for j, x in enumerate(a))
        stale = [self.U[i][b] for b in d.line(self.shape, believed, i)]
        return [(1 - self.drop, true, {k: a[j] for k, j in own.items()}), (self.drop, stale, {})]

    def _revisions(self, i, a, memory):
        for chance, row, written in self._sights(i, a, memory):
            level = row[a[i]] if self.rule == "metropolis" else max(row)
            costs = [int(u < level) if self.rule == "mistakes" else max(level - u, 0) for u in row]
            weights = [exp(-self.beta * cost) if self.beta else 1 for cost in costs]
            whole = len(row) if self.rule == "metropolis" else sum(weights)
            weights[a[i]] += whole - sum(weights)
            yield from ((i, x, written, costs[x], chance * weights[x] / whole) for x in range(len(row)))

    def _steps(self, a, memory):
        n = len(self.shape)
        sizes = {"independent": range(n + 1), "synchronous": [n]}.get(self.rule, [1])
        teams = [team for size in sizes for team in combinations(range(n), size)]
        for team in teams:
            for picks in product(*(self._revisions(i, a, memory) for i in team)):
                b, kept = dict(enumerate(a)), dict(enumerate(memory))
                for i, x, written, _, _ in picks:
                    b[i], kept = x, kept | written
                after = tuple(b.values()), tuple(kept.values())
                yield after, sum(x[3] for x in picks), prod(x[4] for x in picks) / len(teams)

    def abr(self):
        graph = nx.DiGraph([move for move, resistance in self.resistances.items() if not resistance])
        graph.add_nodes_from(self.states)
        return {a for states in nx.attracting_components(graph) for a, _ in states}

    def ss(self):
        return {a for (a, _), v in d.exponents(self.states, self.resistances).items() if v == 0}

    def distribution(self):
        index = {state: k for k, state in enumerate(self.states)}
        balance = -np.eye(len(index))
        for a, b, _, chance in self.steps:
            balance[index[b], index[a]] += chance
        balance[0] = 1
        return np.linalg.solve(balance, np.eye(len(index))[0]).reshape(*self.shape, -1).sum(-1)
