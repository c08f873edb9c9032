"""The way down from the optimum to the bad class, in the reduced game."""

from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any

import numpy as np

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.long_run import LongRun, StableUnder
from cxsearch.concepts.quality import Failure
from cxsearch.concepts.revisions import Revision, Revisions
from cxsearch.dynamics.failures import Outage
from cxsearch.dynamics.rules import LOGIT
from cxsearch.games import exact
from cxsearch.games.exact import Array, Mask
from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile

MAX_VISITS = 100_000


@dataclass(frozen=True)
class Step:
    profile: Profile
    movers: tuple[int, ...] = ()
    """Those whose actions change, counted from 0. At the start, and where only a memory changes, none."""
    new: bool = False
    """Whether the move is a best reply only after the failure."""
    resistance: Fraction = Fraction(0)
    """What the mover gives up against her best reply."""
    memory: Profile = ()
    """The action that is remembered on each link afterwards."""
    blind: tuple[int, ...] = ()
    """The observers who revise while their links are down, if they are down only at times."""


def descent(failure: Failure, concept: Concept = ABR) -> list[Step] | None:
    """A shortest best-reply path from an optimum to the worst state of the set that such paths reach.

    Under SS, where best replies need not lead to the worst stable state, it is a path of least resistance
    to there. Empty if no path leads down; None if the search for one was cut short or cannot be made.
    """
    game, played, dynamics = failure.game, failure.played, failure.dynamics
    rule = concept.rule if isinstance(concept, LongRun) and concept != ABR else dynamics.rule
    goal = failure.states(concept)
    if goal is None or not goal.any():
        goal = failure.states(ABR.under(rule))
    if played is None or goal is None:
        return None
    w = game.merit
    optima, goal = w == w.max(), goal & (w < w.max())
    if (optima & failure.nominal[concept]).any():
        optima &= failure.nominal[concept]
    if not goal.any():
        return []
    if not isinstance(played, Game) or rule != LOGIT:
        with_mistakes = isinstance(concept, StableUnder) and failure.states(concept) is not None
        return _through(Revisions(played, rule), w, optima, goal, with_mistakes)
    reduced = played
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
        steps.append(Step(a, (i,), not resistance and _resistance(game, i, a) > 0, resistance))
    return steps


def _through(moves: Revisions, merit: Array, starts: Mask, goal: Mask, mistakes: bool) -> list[Step] | None:
    """The same on any process, from a right memory. Of equal paths it takes one with few blind revisions."""
    if moves.too_many:
        return None
    states, floor, best = moves.states, merit[goal].min(), None
    right = (
        state
        for a in np.flatnonzero(starts).tolist()
        for state in range(a * states.memories, (a + 1) * states.memories)
        if (both := states.split(state))[1] == tuple(both[0][j] for _, j in states.remembered)
    )
    queue = [(Fraction(0), 0, 0, Revision(state, Fraction(0)), state) for state in right]
    arrivals: dict[int, tuple[Revision, int]] = {}
    while queue and (best is None or merit.flat[best // states.memories] > floor):
        if len(queue) > MAX_VISITS * 10:
            return None
        cost, length, blind, revision, previous = heappop(queue)
        if (state := revision.target) in arrivals:
            continue
        arrivals[state], a = (revision, previous), state // states.memories
        if goal.flat[a] and (best is None or merit.flat[a] < merit.flat[best // states.memories]):
            best = state
        for x in (x for x in moves.leaving(state, mistakes) if x.target not in arrivals):
            heappush(queue, (cost + x.resistance, length + 1, blind + len(x.blind), x, state))
    steps: list[Step] = []
    while best is not None:
        (revision, previous), (profile, memory) = arrivals[best], states.split(best)
        movers = tuple(
            i for i, (x, y) in enumerate(zip(profile, states.split(previous)[0], strict=True)) if x != y
        )
        unseeing = () if states.outage is Outage.PERMANENT else revision.blind
        steps.insert(0, Step(profile, movers, False, revision.resistance, memory, unseeing))
        best = None if previous == best else previous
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
