"""Relabellings that no claim can notice, since the language names players but never actions."""

from itertools import pairwise
from math import prod

from cxsearch.encoding.unknowns import Unknowns


def twins(unknowns: Unknowns) -> dict[int, int]:
    """For each player, the nearest earlier one with whom she can trade places, if there is one."""
    shape, twin = unknowns.shape, {}
    for j in range(len(shape)):
        for i in range(j):
            swap = {i: j, j: i}
            swapped = [sorted((swap.get(a, a), swap.get(b, b)) for a, b in x) for x in unknowns.link_sets]
            if shape[i] == shape[j] > 1 and swapped == list(map(list, unknowns.link_sets)):
                twin[j] = i
    return twin


def order_actions(unknowns: Unknowns) -> None:
    """Sort each player's actions after the first by the welfare that they give against profile 0."""
    for i, count in enumerate(unknowns.shape):
        stride = prod(unknowns.shape[i + 1 :])
        along = unknowns.welfare[stride : count * stride : stride]
        unknowns.model.add(*(x >= y for x, y in pairwise(along)))
