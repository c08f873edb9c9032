"""Pure Nash equilibria (equation 1): every player plays a best reply."""

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.constraints.payoffs import Payoffs, Subset
from cxsearch.concepts.impaired import Played, one_table
from cxsearch.concepts.solutions import marked, profiles_of
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Profile
from cxsearch.kernels import dispatch


class Equilibria(Concept):
    name = "pne"
    invariance = Invariance.ALL
    by_best_replies = holds_optima = True

    def solve(self, game: Game) -> Mask:
        return marked(game, dispatch.PNE)

    def encode(self, game: Payoffs) -> Subset:
        return Subset(game.pne)


PNE = Equilibria()


def pne(game: Played) -> frozenset[Profile]:
    """The pure Nash equilibria."""
    return frozenset(profiles_of(PNE.solve(one_table(game, "pne"))))
