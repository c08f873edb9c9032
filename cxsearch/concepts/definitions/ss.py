"""The stochastically stable states of log-linear learning: those of least stochastic potential."""

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.constraints.payoffs import Payoffs, Subset
from cxsearch.concepts.constraints.recurrence import Classes
from cxsearch.concepts.constraints.stability import Potentials
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.solutions import class_labels, marked, profiles_of
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Profile
from cxsearch.kernels import dispatch


class Stable(Concept):
    name = "ss"
    invariance = Invariance.ALL
    # Equations 5 and 4.
    holds_optima = only_optima = stable = True
    envelope = ABR

    def solve(self, game: Game) -> Mask:
        return marked(game, dispatch.SS)

    def encode(self, game: Payoffs) -> Subset:
        return Subset(game.once(Potentials).stable)

    def solve_by_replies(self, game: Game) -> Mask | None:
        # Which recurrent class is stable depends on the sizes of the payoffs, unless there is only one.
        labels = class_labels(game)
        return labels > 0 if labels.max() == 1 else None

    def encode_by_replies(self, game: Payoffs) -> Subset:
        classes = game.once(Classes.of)
        return Subset(classes.states, defined=game.model.count(classes.roots) <= 1)


SS = Stable()


def ss(game: Game) -> frozenset[Profile]:
    """The stochastically stable states of log-linear learning."""
    return frozenset(profiles_of(SS.solve(game)))
