"""Two lemmas for the other half of an infimum: that games come as close to the lower bound as one likes."""

from cxsearch.games.invariance import Invariance
from cxsearch.lemmas.lemma import Lemma
from cxsearch.problem.question import Question


class Copying(Lemma):
    name = "copying"
    says = (
        "Copying an action of a player who is not hidden, or adding a player whose actions affect nobody, "
        "changes no best reply, no resistance and no value of W. So a value that the games of a smaller "
        "shape approach is approached in the larger shape too."
    )

    def hypothesis(self, question: Question) -> bool:
        return Invariance.COPIES in question.invariance


class Envelope(Lemma):
    name = "envelope"
    says = (
        "Stochastically stable states are recurrent (equation 4), so Q under SS is at most the best welfare "
        "in ABR over Q's own denominator. If games bring that ratio down to a value, they bring Q down to "
        "it."
    )

    def hypothesis(self, question: Question) -> bool:
        return question.enveloped() != question
