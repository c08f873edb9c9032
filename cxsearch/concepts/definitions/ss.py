"""The stochastically stable states of log-linear learning: those of least stochastic potential."""

from cxsearch.concepts.constraints.payoffs import Payoffs, Subset
from cxsearch.concepts.constraints.process import Process
from cxsearch.concepts.constraints.recurrence import Classes
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.impaired import Played
from cxsearch.concepts.long_run import StableUnder
from cxsearch.concepts.solutions import class_labels, profiles_of
from cxsearch.dynamics.rules import LOGIT, Rule, parse_rule
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile


class Stable(StableUnder):
    stable = True
    # Equation 4.
    envelope = ABR

    def under(self, rule: Rule) -> StableUnder:
        return self if rule == LOGIT else StableUnder(rule)

    def solve_by_replies(self, game: Game) -> Mask | None:
        # Which recurrent class is stable depends on the sizes of the payoffs, unless there is only one.
        labels = class_labels(game)
        return labels > 0 if labels.max() == 1 else None

    def encode_by_replies(self, game: Payoffs) -> Subset:
        classes = Process.of(game).once(Classes.of)
        return Subset(classes.states, defined=game.model.count(classes.roots) <= 1)


SS = Stable()


def ss(game: Played, rule: str = "logit") -> frozenset[Profile]:
    """The profiles of the stochastically stable states, by default of log-linear learning."""
    return frozenset(profiles_of(SS.under(parse_rule(rule)).solve(game)))
