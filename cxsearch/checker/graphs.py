"""Lines of profiles, recurrent classes, and the balance of cuts."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, product
from math import lcm, prod
from typing import Any

from cxsearch.checker.reading import Shape, Table


@lru_cache(128)
def groups(shape: Shape, *players: int) -> list[list[int]]:
    """The sets of profiles that differ only in these players' actions. For one player, her lines."""
    found = defaultdict(list)
    for a, rest in enumerate(product(*([0] * k if i in players else range(k) for i, k in enumerate(shape)))):
        found[rest].append(a)
    return list(found.values())


def line_through(shape: Shape, a: int, i: int) -> range:
    stride = prod(shape[i + 1 :])
    first = a - a // stride % shape[i] * stride
    return range(first, first + shape[i] * stride, stride)


def components(edges: list[tuple[int, int]]) -> dict[int, int]:
    """For each node, a representative of its strongly connected component (Kosaraju)."""
    forward, backward = defaultdict(list), defaultdict(list)
    for a, b in edges:
        forward[a].append((b, False))
        backward[b].append(a)
    finished, seen, stack = [], set(), [(a, False) for a in forward]
    while stack:
        a, done = stack.pop()
        if done:
            finished.append(a)
        elif a not in seen:
            seen.add(a)
            stack += [(a, True), *forward[a]]
    root: dict[int, int] = {}
    for start in reversed(finished):
        todo = [start]
        while todo:
            if (a := todo.pop()) not in root:
                root[a] = start
                todo += backward[a]
    return root


def balanced(edges: list[tuple[Any, int, int]]) -> bool:
    """Whether, for every set of nodes, the least weight leaving equals the least weight entering.

    That is so exactly when each edge lies on a cycle of edges that are no heavier.
    """
    parent = {a: a for _, a, _ in edges}

    def find(a: int) -> int:
        while parent[a] != a:
            parent[a] = parent[parent[a]]
            a = parent[a]
        return a

    for _, level in groupby(sorted(edges), operator.itemgetter(0)):
        if joined := [(x, y) for _, a, b in level if (x := find(a)) != (y := find(b))]:
            root = components(joined)
            if any(root[a] != root[b] for a, b in joined):
                return False
            parent.update(root)
    return True


def whole(*tables: Table) -> Sequence[Sequence[Any]]:
    """The tables times one positive number. Integers are quicker than fractions, unless they are huge."""
    unit = 1
    for denominator in {x.denominator for entries in tables for x in entries}:
        if (unit := lcm(unit, denominator)).bit_length() > 1000:
            return tables
    return [[x.numerator * (unit // x.denominator) for x in entries] for entries in tables]


def spread(values: Table, sets: list[list[int]]) -> Fraction:
    return max(max(row) - min(row) for row in ([values[a] for a in group] for group in sets))


def smaller(values: Sequence[Fraction]) -> list[int]:
    """For each value, the positions of the smaller ones, as the bits of an integer."""
    before: dict[Fraction, int] = {}
    seen = 0
    for k in sorted(range(len(values)), key=values.__getitem__):
        before.setdefault(values[k], seen)
        seen |= 1 << k
    return [before[x] for x in values]
