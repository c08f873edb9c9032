"""The way down from the optimum to the bad class, in the reduced game."""

from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any

import numpy as np

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.quality import Failure
from cxsearch.games import exact
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile

MAX_VISITS = 100_000


@dataclass(frozen=True)
class Step:
    profile: Profile
    mover: int | None = None
    """Counted from 0; None at the start."""
    new: bool = False
    """Whether the move is a best reply only after the failure."""
    resistance: Fraction = Fraction(0)
    """What the mover gives up against her best reply."""


def descent(failure: Failure, concept: Concept = ABR) -> list[Step] | None:
    """A shortest best-reply path from an optimum to the worst state of the set that such paths reach.

    Under SS, where best replies need not lead to the worst stable state, it is a path of least resistance
    to there. Empty if no path leads down; None if the search for one was cut short or cannot be made.
    """
    if failure.reduced is None:
        return None
    game, reduced = failure.game, failure.reduced.game
    goal = failure.states(concept)
    if goal is None or not goal.any():
        goal = failure.reduced[ABR]
    w = game.merit
    optima, goal = w == w.max(), goal & (w < w.max())
    if (optima & failure.nominal[concept]).any():
        optima &= failure.nominal[concept]
    if not goal.any():
        return []
    path = _cheapest(reduced, optima, goal, mistakes=False)
    if (
        not concept.by_best_replies
        and not failure.certified
        and not (path and w.flat[path[-1]] == w[goal].min())
    ):
        path = _cheapest(reduced, optima, goal, mistakes=True) or path or None
    if not path:
        return None if path is None else []
    profiles = [tuple(map(int, np.unravel_index(a, game.shape))) for a in path]
    steps = [Step(profiles[0])]
    for a in profiles[1:]:
        i = next(i for i in range(game.players) if a[i] != steps[-1].profile[i])
        resistance = _resistance(reduced, i, a)
        steps.append(Step(a, i, not resistance and _resistance(game, i, a) > 0, resistance))
    return steps


def _resistance(game: Game, i: int, a: Profile) -> Fraction:
    line = game.payoffs[i][(*a[:i], slice(None), *a[i + 1 :])]
    return exact.scalar(line.max() - line[a[i]]) / game.unit


def _cheapest(game: Game, starts: Mask, goal: Mask, mistakes: bool) -> list[int] | None:
    """Dijkstra's search by (resistance, steps). A move costs the same from anywhere on its line."""
    w, u = game.merit.ravel(), game.payoffs.reshape(game.players, -1)
    strides = [int(np.prod(game.shape[i + 1 :])) for i in range(game.players)]
    wanted = goal.ravel()
    floor = w[wanted].min()
    queue: list[tuple[Any, int, int, int]] = [(0, 0, a, a) for a in np.flatnonzero(starts).tolist()]
    parent: dict[int, int] = {}
    opened: set[tuple[int, int]] = set()
    end = None
    while queue and (end is None or w[end] > floor):
        if len(parent) + len(queue) > MAX_VISITS:
            if end is None or mistakes:
                return None
            break
        cost, length, a, previous = heappop(queue)
        if a in parent:
            continue
        parent[a] = previous
        if wanted[a] and (end is None or w[a] < w[end]):
            end = a
        for i, (count, stride) in enumerate(zip(game.shape, strides, strict=True)):
            if (i, first := a - a // stride % count * stride) not in opened:
                opened.add((i, first))
                line = u[i, first : first + count * stride : stride]
                gaps = line.max() - line
                actions = np.arange(count) if mistakes else np.flatnonzero(gaps == 0)
                for action, gap in zip(actions.tolist(), gaps[actions].tolist(), strict=True):
                    heappush(queue, (cost + gap, length + 1, first + action * stride, a))
    path = [] if end is None else [end]
    while path and parent[path[-1]] != path[-1]:
        path.append(parent[path[-1]])
    return path[::-1]
