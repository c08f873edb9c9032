"""The recurrent states of asynchronous best replies (equation 3), in which tied best replies move."""

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.constraints.payoffs import Payoffs, Subset
from cxsearch.concepts.constraints.recurrence import Classes
from cxsearch.concepts.solutions import marked, profiles_of
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Profile
from cxsearch.kernels import dispatch


class Recurrent(Concept):
    name = "abr"
    invariance = Invariance.ALL
    by_best_replies = holds_optima = recurrent = True

    def solve(self, game: Game) -> Mask:
        return marked(game, dispatch.ABR)

    def encode(self, game: Payoffs) -> Subset:
        return Subset(game.once(Classes.of).states)


ABR = Recurrent()


def abr(game: Game) -> frozenset[Profile]:
    """The states in the recurrent classes of the asynchronous best-reply process."""
    return frozenset(profiles_of(ABR.solve(game)))
