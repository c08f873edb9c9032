"""Two simple facts about Q."""

from fractions import Fraction

from cxsearch.encoding.givens import Givens
from cxsearch.language import tree as t
from cxsearch.lemmas.lemma import Lemma
from cxsearch.problem.bound import Bound
from cxsearch.problem.question import Question


class Nonnegative(Lemma):
    name = "nonnegative"
    says = "Q is at least 0, since it is a quotient of two values of W, and W ≥ 0."

    def hypothesis(self, question: Question) -> bool:
        return isinstance(question.objective, t.Quality)

    def floor(self, question: Question) -> Bound:
        return Bound(Fraction(0))


class UnitDenominator(Lemma):
    name = "unit-denominator"
    says = (
        "In an exact potential game the optima are equilibria and recurrent states, and they are the only "
        "stochastically stable states (equations 4 and 5). So the denominator of Q⁺, and that of Q⁻ under "
        "SS, is 1. This is used inside Q alone: a claim's own `pne(G)`, `abr(G)` and `ss(G)` follow their "
        "definitions."
    )

    def hypothesis(self, question: Question) -> bool:
        return question.space.game_class.exact_potential and bool(self._terms(question))

    def prepare(self, question: Question, givens: Givens) -> None:
        givens.unit_denominators |= self._terms(question)

    def _terms(self, question: Question) -> set[t.Quotient]:
        return {
            q
            for q in question.nodes
            if isinstance(q, t.Quotient)
            and (q.concept.only_optima or (q.concept.holds_optima and q.sides[1].greatest))
        }
