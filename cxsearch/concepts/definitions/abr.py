"""The recurrent states of asynchronous best replies (equation 3), in which tied best replies move."""

from cxsearch.concepts.impaired import Played
from cxsearch.concepts.long_run import RecurrentUnder
from cxsearch.concepts.solutions import profiles_of
from cxsearch.dynamics.rules import Revisers, Rule, parse_rule
from cxsearch.games.shapes import Profile


class Recurrent(RecurrentUnder):
    recurrent = True

    def under(self, rule: Rule) -> RecurrentUnder:
        """Rules that differ only in what a mistake costs have the same moves without resistance."""
        return self if rule.revisers is Revisers.ONE and rule.choice.free_if_best else RecurrentUnder(rule)


ABR = Recurrent()


def abr(game: Played, rule: str = "logit") -> frozenset[Profile]:
    """The profiles in the recurrent classes of the moves that have no resistance under the rule."""
    return frozenset(profiles_of(ABR.under(parse_rule(rule)).solve(game)))
