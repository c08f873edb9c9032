"""Rooms, as CP-SAT finds them: the small games that a chain is made of."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

import numpy as np

from cxsearch.concepts.constraints.payoffs import Payoffs
from cxsearch.concepts.constraints.process import Process
from cxsearch.concepts.constraints.recurrence import reach
from cxsearch.games.exact import Array
from cxsearch.games.shapes import Profile, Shape
from cxsearch.games.space import Space
from cxsearch.lemmas.registry import AS_LABELLED
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import ALWAYS, Claim
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import Lin, no

PARTS = 12
"""A room's payoffs are in units of ε / PARTS."""
# Small enough for any room to fit between 0 and 1.
_EPSILON = Fraction(1, 50)
_WORK = 0.25


@dataclass(frozen=True, eq=False)
class Room:
    """The observer picks the row. Play comes in at the first profile, where W = 0."""

    welfare: Array
    own: Array
    """g of the observer, for each joint action of the hidden players."""
    exit: Profile

    @property
    def rows(self) -> int:
        return len(self.welfare)

    @property
    def drop(self) -> int:
        return -int(self.welfare[self.exit])


def falling_rooms(
    budget: Budget, question: Question, most_rows: int, hidden: Shape, climbs: bool
) -> Iterator[Room]:
    """Deep rooms in which play reaches the exit after the failure; and if `climbs`, the way in before it."""
    yield Room(np.zeros((1, *hidden), int), np.zeros(hidden, int), (0,) * (1 + len(hidden)))
    exits = [(0, *[1] * len(hidden)), (1, *[1] * len(hidden)), (1, *[0] * len(hidden))]
    for rows, out in product(range(2, most_rows + 1), exits):
        query = _query(budget, question, (rows, *hidden))
        welfare, cell = query.unknowns.welfare, int(np.ravel_multi_index(out, (rows, *hidden)))
        query.model.add(welfare[0] >= 1, *(w >= welfare[cell] for w in welfare))
        _leads_to(query.unknowns.reduced(), cell)
        if climbs:
            _leads_to(query.unknowns.nominal, 0)
        if (room := _solved(query, welfare[cell], out)) and room.drop:
            yield room


def last_room(budget: Budget, question: Question, hidden: Shape, climbs: bool) -> Room | None:
    """A shallow room that holds play at the way in. If `climbs`, play reaches the exit before the failure."""
    query = _query(budget, question, (1 + climbs, *hidden))
    welfare, reduced = query.unknowns.welfare, query.unknowns.reduced()
    query.model.add(*(w >= 1 - _EPSILON for w in welfare))
    _leads_to(reduced, 0)
    query.model.add(*(no(move) for _, move in reduced.moves(0)))
    if climbs:
        _leads_to(query.unknowns.nominal, prod(hidden))
    return _solved(query, -query.model.minimum(welfare), (int(climbs), *[0] * len(hidden)))


def _query(budget: Budget, question: Question, shape: Shape) -> Query:
    space = Space(question.space.game_class, shape, _EPSILON, "1:all")
    anything = Question(Claim(ALWAYS, exists=True), space, question.evaluator)
    return Query(anything, budget.aside(_WORK), AS_LABELLED)


def _leads_to(game: Payoffs, cell: int) -> None:
    reach(Process.of(game), [a == cell for a in game.states])


def _solved(query: Query, objective: Lin, out: Profile) -> Room | None:
    from cxsearch.solvers.cpsat_grid import Grid

    steps = PARTS * _EPSILON.denominator
    with suppress(Undecided):
        if values := Grid(query.model, steps, objective=objective).solve():
            w, u = (
                np.array([int(x.at(values) * steps) for x in column]).reshape(query.question.space.shape)
                for column in (query.unknowns.welfare, query.unknowns.utilities[0])
            )
            return Room(w - w.flat[0], (u - w)[0], out)
    return None
