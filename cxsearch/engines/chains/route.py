"""Where the rooms go: a deep route through the contexts, found by cutting it back and regrowing it.

A route is laid from the bottom up. A player moves play down from one room to the next only if her line holds
nothing higher. So each move closes its line, in its row, to all the rooms that are laid later.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from random import Random
from typing import NamedTuple

from cxsearch.concepts.constraints.payoffs import groups
from cxsearch.engines.chains.rooms import Room
from cxsearch.games.shapes import Shape
from cxsearch.runtime.budget import Budget

# The work of looking at one context, and how many regrowings may fail for each room of the best route.
_WORK, _PATIENCE = 1.5e-6, 60


class Stop(NamedTuple):
    context: int
    room: Room
    rows: tuple[int, ...]
    """The observer's action for each row of the room."""
    closed: int
    """A bit for each (context, action of the observer) that the rooms above may not use."""
    drop: int
    """Of this room and all below it."""


class Routes:
    def __init__(self, contexts: Shape, actions: int, rooms: Sequence[Room], seed: int) -> None:
        """The observer has so many `actions`."""
        self._actions, self._rng = actions, Random(seed)
        self._rooms = sorted(rooms, key=lambda room: (-room.drop, room.rows))
        self._lines: dict[int, list[tuple[int, ...]]] = {}
        for line in (line for j in range(len(contexts)) for line in groups(contexts, [j])):
            for context in line:
                self._lines.setdefault(context, []).append(line)
        self._first_row = cache(lambda line: sum(1 << context * actions for context in line))
        self._looks = 0

    def best(self, budget: Budget, last: Room, enough: Fraction) -> list[Stop]:
        """From the bottom up. It ends when the drop is `enough`, or no longer grows."""
        route = [Stop(0, last, tuple(range(last.rows)), self._whole(0), 0)]
        failures = 0
        while route[-1].drop < enough and failures < _PATIENCE * len(route) and not budget.spent:
            # Short cuts mend the top, and a rare long one leaves a dead end.
            kept = len(route) - int(len(route) * self._rng.random() ** 2)
            other = self._regrown(route[:kept], enough)
            failures = 0 if other[-1].drop > route[-1].drop else failures + 1
            route = max(other, route, key=lambda stops: stops[-1].drop)
            budget.work, self._looks = budget.work - _WORK * self._looks, 0
        return route

    def _whole(self, context: int) -> int:
        return (1 << self._actions) - 1 << context * self._actions

    def _open_rows(self, closed: int, context: int) -> list[int]:
        return [row for row in range(self._actions) if not closed >> context * self._actions + row & 1]

    def _regrown(self, route: list[Stop], enough: Fraction) -> list[Stop]:
        while route[-1].drop < enough:
            below = route[-1]
            row, lines = below.rows[0], self._lines[below.context]
            steps = [
                (line, context)
                for line in lines
                for context in line
                if not below.closed >> context * self._actions + row & 1
            ]
            self._looks += 8 + sum(map(len, lines))
            if not steps:
                break
            line, context = self._rng.choice(steps)
            # Play must stay at the bottom, so there all lines are closed.
            closed = below.closed | self._whole(context)
            for used in [line] if route[1:] else lines:
                closed |= self._first_row(used) << row
            others = [x for x in self._open_rows(below.closed, context) if x != row]
            self._rng.shuffle(others)
            fitting = [room for room in self._rooms if room.rows <= len(others) + 1]
            room = max(fitting, key=lambda room: room.drop * self._rng.uniform(1, 2))
            others.insert(room.exit[0], row)
            route = [*route, Stop(context, room, tuple(others[: room.rows]), closed, below.drop + room.drop)]
        return route
