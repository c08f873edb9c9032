"""Strict equilibria: every player plays her only best reply."""

import numpy as np

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.constraints.payoffs import Payoffs, Subset
from cxsearch.concepts.impaired import Played, one_table
from cxsearch.concepts.solutions import best_replies, profiles_of
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Profile
from cxsearch.solvers.linear import every, no


class StrictEquilibria(Concept):
    name = "strict_pne"
    invariance = Invariance.LABELS | Invariance.SHIFTS
    by_best_replies = True

    def solve(self, game: Game) -> Mask:
        alone = [best & (best.sum(i, keepdims=True) == 1) for i, best in enumerate(best_replies(game))]
        strict: Mask = np.logical_and.reduce(alone)
        return strict

    def encode(self, game: Payoffs) -> Subset:
        stays = (every(no(move) for _, move in game.moves(a)) for a in game.states)
        return Subset([game.model.define(x, game.label("strict", a)) for a, x in enumerate(stays)])


STRICT_PNE = StrictEquilibria()


def strict_pne(game: Played) -> frozenset[Profile]:
    """The equilibria in which each best reply is unique."""
    return frozenset(profiles_of(STRICT_PNE.solve(one_table(game, "strict_pne"))))
