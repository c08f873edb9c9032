"""Slow readings of the paper's definitions, on dicts of Fractions, that share nothing with the product."""

from fractions import Fraction
from itertools import product

import networkx as nx


def profiles(shape):
    return list(product(*map(range, shape)))


def tables(game):
    """(U, W) as dicts by profile."""
    states = profiles(game.shape)
    return [{a: u[a] for a in states} for u in game.utilities], {a: game.welfare[a] for a in states}


def line(shape, a, i):
    return [(*a[:i], x, *a[i + 1 :]) for x in range(shape[i])]


def replies(shape, U, a, i):
    return [b for b in line(shape, a, i) if all(U[i][b] >= U[i][c] for c in line(shape, a, i))]


def pne(shape, U):
    return {a for a in profiles(shape) if all(a in replies(shape, U, a, i) for i in range(len(shape)))}


def reply_graph(shape, U):
    graph = nx.DiGraph()
    graph.add_nodes_from(profiles(shape))
    for a, i in product(profiles(shape), range(len(shape))):
        graph.add_edges_from((a, b) for b in replies(shape, U, a, i) if b != a)
    return graph


def abr_classes(shape, U):
    graph = reply_graph(shape, U)
    reach = {a: nx.descendants(graph, a) | {a} for a in graph}
    return {frozenset(reach[a]) for a in graph if all(a in reach[b] for b in reach[a])}


def abr(shape, U):
    return set().union(*abr_classes(shape, U))


def resistances(shape, U):
    return {
        (a, b): max(U[i][c] for c in line(shape, a, i)) - U[i][b]
        for a, i in product(profiles(shape), range(len(shape)))
        for b in line(shape, a, i)
        if b != a
    }


def potentials_by_trees(shape, U):
    """The least resistance of a tree into each root (Young, 1993), less the minimum."""
    costs, v = resistances(shape, U), {}
    for root in profiles(shape):
        graph = nx.DiGraph()
        graph.add_node(root)
        graph.add_weighted_edges_from((b, a, cost) for (a, b), cost in costs.items() if a != root)
        tree = nx.minimum_spanning_arborescence(graph) if len(graph) > 1 else graph
        v[root] = sum(costs[a, b] for b, a in tree.edges)
    return {a: x - min(v.values()) for a, x in v.items()}


def potentials_by_elimination(shape, U):
    return exponents(profiles(shape), resistances(shape, U))


def exponents(states, cost):
    """Of the stationary distribution, by censoring one state at a time."""
    cost, states, inflows = dict(cost), list(states), []
    while len(states) > 1:
        k = states.pop()
        out = {b: cost[k, b] for b in states if (k, b) in cost}
        into = {a: cost[a, k] - min(out.values()) for a in states if (a, k) in cost}
        for a, b in product(into, out):
            cost[a, b] = min(cost.get((a, b), into[a] + out[b]), into[a] + out[b])
        inflows.append((k, into))
    v = {states[0]: 0}
    for k, into in reversed(inflows):
        v[k] = min(v[a] + x for a, x in into.items())
    return {a: x - min(v.values()) for a, x in v.items()}


def ss(shape, U):
    return {a for a, x in potentials_by_elimination(shape, U).items() if x == 0}


def median(values):
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


EVALUATORS = {
    "max": max,
    "min": min,
    "sum": sum,
    "mean": lambda s: sum(s) / len(s),
    "median": median,
    "hurwicz:1/3": lambda s: Fraction(1, 3) * max(s) + Fraction(2, 3) * min(s),
}
CONCEPTS = {"pne": pne, "abr": abr, "ss": ss}


def reduced(shape, U, f, links):
    """`links` holds (observer, hidden) pairs, counted from 0."""
    out = list(U)
    for i in {i for i, _ in links}:
        seen = [j for j in range(len(shape)) if (i, j) not in links]
        out[i] = {a: f([U[i][b] for b in U[i] if all(a[j] == b[j] for j in seen)]) for a in U[i]}
    return out


def epsilon(shape, U, links):
    return max(abs(U[i][a] - U[i][b]) for i, j in links for a in U[i] for b in line(shape, a, j))


def quality(shape, U, W, f, concept, links):
    """(Q⁻, Q⁺)."""
    before = [W[a] for a in CONCEPTS[concept](shape, U)]
    after = [W[a] for a in CONCEPTS[concept](shape, reduced(shape, U, f, links))]
    if not before or not after:
        return None, None
    return tuple(x / y if y else None for x, y in ((max(after), min(before)), (min(after), max(before))))


def mpd(shape, U, V):
    return max(
        abs(U[i][a] - U[i][b] - V[i][a] + V[i][b])
        for a, i in product(profiles(shape), range(len(shape)))
        for b in line(shape, a, i)
    )


def regret(shape, U, a):
    return max(U[i][b] - U[i][a] for i in range(len(shape)) for b in line(shape, a, i))


def gap(shape, U):
    rows = [
        sorted(U[i][b] for b in line(shape, a, i)) for a, i in product(profiles(shape), range(len(shape)))
    ]
    return min((row[-1] - row[-2] for row in rows if len(row) > 1), default=None)


def improvements_end(shape, U):
    moves = product(profiles(shape), range(len(shape)))
    return nx.is_directed_acyclic_graph(
        nx.DiGraph([(a, b) for a, i in moves for b in line(shape, a, i) if U[i][b] > U[i][a]])
    )
