"""Stacking: one bad game continues where another ends, so that their losses add.

The observer and one other player get the actions of both games. Mixed profiles are worth less than any
other, except one bridge from the first game's bad state to the second game's optimum.
"""

from fractions import Fraction
from itertools import islice, product
from math import prod

import numpy as np

from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.solutions import profiles_of
from cxsearch.engines.engine import Engine, View, descends
from cxsearch.games import exact
from cxsearch.games.classes.identical import IDENTICAL
from cxsearch.games.classes.potential import POTENTIAL
from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.shapes import MAX_SEARCH_PROFILES, Profile, Shape, fits
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish

# A piece with fewer actions than this, for either of the two players, has no room for a descent.
_FEWEST_ACTIONS = 3
# Pairs of a bad state of the first game and an optimum of the second, of which the best is kept.
_MOST_JOINTS = 24


class Stacking(Engine):
    options = ("cpsat", "anneal")
    most_profiles = MAX_SEARCH_PROFILES

    def applies(self, view: View) -> bool:
        return descends(view.question) and axes(view.question) is not None

    def lanes(self, view: View) -> list[Lane]:
        return [Lane(_pairs(view), share=1.5)]


def axes(question: Question) -> tuple[int, int] | None:
    """The observer, and the player she can see who has most actions; None if stacking does not apply."""
    space = question.space
    others = sorted(set(range(space.players)) - {i for link in space.links for i in link})
    if space.game_class not in (POTENTIAL, IDENTICAL) or len({i for i, _ in space.links}) != 1 or not others:
        return None
    return space.links[0][0], max(others, key=space.shape.__getitem__)


def pieces(question: Question, most: int) -> list[Shape]:
    """Shapes of at most `most` profiles, smallest first, of which a few stack to about the question's."""
    shape, split = question.space.shape, axes(question)
    found = {shape}
    for parts in range(2, min(shape[i] for i in split) // _FEWEST_ACTIONS + 1) if split else ():
        found |= {
            tuple((k + up) // parts if i in (split or ()) else k for i, k in enumerate(shape))
            for up in (0, parts // 2)
        }
    ordered = sorted(found, key=lambda piece: (prod(piece), piece))
    return [piece for piece in ordered if prod(piece) <= most] or ordered[:1]


def _stacked(first: Game, second: Game, end: Profile, peak: Profile, split: tuple[int, int]) -> Game:
    observer, other = split
    tables = [table for game in (first, second) for table in (game.welfare, game.utilities[observer])]
    w1, u1, w2, u2 = (x.astype(object) for x in exact.common(tables)[0])
    # On the axes that the games share, the second's optimum is moved to where the first ends.
    shifts = [0 if i in split else end[i] - peak[i] for i in range(first.players)]
    drop = w2[peak] - w1[end]
    w2, u2 = (np.roll(x, shifts, range(first.players)) - drop for x in (w2, u2))
    g = np.concatenate([(u1 - w1).take([0], observer), (u2 - w2).take([0], observer)], other)
    shape = tuple(a + b if i in split else a for i, (a, b) in enumerate(zip(w1.shape, w2.shape, strict=True)))
    w = np.broadcast_to(min(w1.min(), w2.min()) + g.min() - 1 - g, shape).copy()
    w[tuple(map(slice, w1.shape))] = w1
    w[tuple(slice(k, None) if i in split else slice(None) for i, k in enumerate(w1.shape))] = w2
    bridge = {observer: end[observer], other: w1.shape[other] + peak[other]}
    w[tuple(bridge.get(i, slice(None)) for i in range(w.ndim))] = w2[
        tuple(peak[i] if i in split else slice(None) for i in range(w.ndim))
    ]
    welfare, utility = (Table(exact.narrow(x - w.min()), Fraction(1)) for x in (w, w + g))
    return Game.from_tables([utility if i == observer else welfare for i in range(w.ndim)], welfare)


def stack(
    budget: Budget, question: Question, first: Found, second: Found, target: Fraction | None
) -> Found | None:
    split, games = axes(question), (first.witness.game, second.witness.game)
    ends = question.at(games[0].shape).evaluation(first.witness).failure.states(ABR)
    assert split is not None and ends is not None
    w = games[1].welfare.numerators
    joints = islice(product(profiles_of(ends), profiles_of(w == w.max())), _MOST_JOINTS)
    tries = (judged(question, Witness(_stacked(*games, *joint, split)), "stacking") for joint in joints)
    best = min(filter(None, tries), key=lambda found: found.value, default=None)
    return polish(budget, question, best, target, enveloped=True)


def _pairs(view: View) -> Steps:
    question, tried = view.question, set()
    # A stack must promise this much over every game that fits in its shape.
    gain = (question.space.epsilon or 0) * Fraction(1, 3) or Fraction(1, 100)
    while split := axes(question):
        plans = []
        for first, second in product(view.library.values() if view.searching else (), repeat=2):
            a, b = first.witness.game.shape, second.witness.game.shape
            if (
                len(a) == len(b) == question.space.players
                and (key := (a, first.limit, b, second.limit)) not in tried
            ):
                shape = tuple(a[i] + b[i] if i in split else a[i] * (a[i] == b[i]) for i in range(len(a)))
                hope = first.limit + second.limit - 1
                rivals = (found.limit for small, found in view.library.items() if fits(small, shape))
                if (
                    all(shape)
                    and fits(shape, question.space.shape)
                    and all(hope + gain <= limit for limit in rivals)
                ):
                    plans.append((hope, shape, key, first, second))
        if not plans:
            yield None
            continue
        _, shape, key, first, second = min(plans, key=lambda plan: plan[:3])
        tried.add(key)
        view.offer((yield Task(stack, (question.at(shape), first, second, view.target), 1)))
