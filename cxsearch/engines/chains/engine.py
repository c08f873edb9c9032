"""The engine that lays rooms along a route, and judges the game that they make."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, prod
from typing import Any

import numpy as np

from cxsearch.engines.chains.rooms import PARTS, Room, falling_rooms, last_room
from cxsearch.engines.chains.route import Routes, Stop
from cxsearch.engines.engine import Engine, View, descends
from cxsearch.engines.ladders.designs import CLASSES, brief_of, serves
from cxsearch.games.game import Game, from_arrays
from cxsearch.games.links import hidden_from
from cxsearch.games.shapes import MAX_SEARCH_PROFILES, Shape
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.embedding import embeddings
from cxsearch.witnesses.polish import POLISHED_PROFILES, polish

# With more rows, or more joint actions of the hidden players, a room is out of CP-SAT's quick reach.
_MOST_ROWS = _MOST_COLUMNS = 4
_MOST_HIDDEN, _FEWEST_CONTEXTS = 3, 4
# The last room loses nothing, so it is made this much smaller than the others.
_SCALE = 20
# Routes are quick, and seldom improve after the first few.
_ROUNDS, _ROUTE_WORK, _HEAD_START = 4, 0.4, -2


class Chains(Engine):
    options = ("cpsat",)
    most_profiles = MAX_SEARCH_PROFILES

    def applies(self, view: View) -> bool:
        space, observers = view.question.space, hidden_from(view.question.space.links)
        if not (
            descends(view.question) and space.game_class in CLASSES and space.epsilon and len(observers) == 1
        ):
            return False
        linked = [space.shape[i] for i in _linked(view.question)]
        few = len(linked) <= 1 + _MOST_HIDDEN
        few = few and serves(view.question.evaluator, prod(_hidden(view.question)))
        return few and min(linked) > 1 and prod(_contexts(view.question)) >= _FEWEST_CONTEXTS

    def lanes(self, view: View) -> list[Lane]:
        return [Lane(_rounds(view), delay=_HEAD_START)]


def _linked(question: Question) -> tuple[int, ...]:
    """The observer, and then the players hidden from her."""
    ((observer, hidden),) = hidden_from(question.space.links).items()
    return observer, *hidden


def _hidden(question: Question) -> Shape:
    """The hidden players' numbers of actions in a room. Any further ones are copies."""
    counts = tuple(question.space.shape[j] for j in _linked(question)[1:])
    return counts if prod(counts) <= _MOST_COLUMNS else (2,) * len(counts)


def _contexts(question: Question) -> Shape:
    return tuple(k for i, k in enumerate(question.space.shape) if i not in _linked(question))


def _rounds(view: View) -> Steps:
    while not view.searching:
        yield None
    if not (rooms := (yield Task(_rooms, (view.question,), 3))):
        return
    for _ in range(_ROUNDS):
        while not view.searching:
            yield None
        worth = view.best.value if view.best else 1
        view.offer(
            (yield Task(_chained, (view.question, *rooms, worth, view.seed(), view.target), _ROUTE_WORK))
        )


def _rooms(budget: Budget, question: Question) -> tuple[list[Room], Room] | None:
    rows, hidden = question.space.shape[_linked(question)[0]], _hidden(question)
    if (last := last_room(budget, question, hidden, climbs := brief_of(question).climbs)) is None:
        return None
    rows = min(rows, prod(hidden) + 1, _MOST_ROWS)
    return list(falling_rooms(budget, question, rows, hidden, climbs)), last


def _chained(
    budget: Budget,
    question: Question,
    rooms: list[Room],
    last: Room,
    worth: Fraction,
    seed: int,
    target: Fraction | None,
) -> Found | None:
    """The game of a good route; polished if its value is below `worth`."""
    space = question.space
    assert space.epsilon
    routes = Routes(_contexts(question), space.shape[space.links[0][0]], rooms, seed)
    route = routes.best(budget, last, PARTS / space.epsilon)
    copies = (
        copy
        for game in _games(question, route)
        for copy in embeddings(Witness(game), space.game_class, space.shape)
    )
    found = min(
        filter(None, (judged(question, x, "chain") for x in copies)), key=lambda x: x.value, default=None
    )
    if found and found.value < worth and space.profiles <= POLISHED_PROFILES:
        return polish(budget, question, found, target, enveloped=True)
    return found


def _games(question: Question, route: list[Stop]) -> Iterator[Game]:
    """Before the failure, play leaves the last room by a row that the room above has too. Each is tried."""
    bottom, row = route[0], route[0].rows[0]
    shared = [x for stop in route[1:2] for x in stop.rows if x != row]
    for rows in [(row, x) for x in shared] if bottom.room.rows > 1 else [bottom.rows]:
        yield _game(question, [bottom._replace(rows=rows), *route[1:]])


def _game(question: Question, route: list[Stop]) -> Game:
    space, linked, contexts, epsilon = question.space, _linked(question), _contexts(question), PARTS * _SCALE
    assert space.epsilon
    hidden, axes = route[0].room.own.shape, tuple(range(1 - len(linked), 0))
    w = np.zeros((prod(contexts), space.shape[linked[0]], *hidden), np.int64)
    own, in_room = np.zeros_like(w[:, :1]), np.zeros(w.shape, bool)
    # The hidden players' actions as play comes into a room. Each room is turned to end where the last began.
    way_in: Any = np.zeros(len(hidden), int)
    for stop in route:
        room, last, place = stop.room, stop is route[0], (stop.context, list(stop.rows))
        way_in, scale = (way_in, 1) if last else (way_in - room.exit[1:], _SCALE)
        # The step into the last room is a strict gain, or play could come back.
        w[place] = np.roll(room.welfare, way_in, axes) * scale + stop.drop * _SCALE + last
        own[stop.context], in_room[place] = np.roll(room.own, way_in, axes) * scale, True
    # Outside the rooms W is as low as ε allows.
    outside = np.maximum(own.max(axes, keepdims=True) - own - epsilon, 0)
    w = np.where(in_room, w - w[in_room].min() + outside.max() + 1, outside)
    w = w.astype(object) + max(ceil(epsilon / space.epsilon) - int(w.max()), 0)
    welfare, utility = (
        np.moveaxis(x.reshape(*contexts, *w.shape[1:]), range(-len(linked), 0), linked) for x in (w, w + own)
    )
    return from_arrays([utility if i == linked[0] else welfare for i in range(space.players)], welfare)
