"""What a player cannot influence, she ignores: two lemmas on tables that do not depend on her own action."""

from cxsearch.encoding.givens import Givens
from cxsearch.games.invariance import Invariance
from cxsearch.lemmas.lemma import Lemma
from cxsearch.problem.question import Question


class Gauge(Lemma):
    name = "gauge"
    says = (
        "Subtract from U_i its own part g_i as it stands where player i, and everyone hidden from her, plays "
        "action 0. That table depends on none of those players. So each of her lines, before and after the "
        "failure, moves by a constant, and ε does not change. Hence g_i may be taken to be 0 there. An "
        "observer is left out if her evaluator is unknown, since it need not move with her payoffs."
    )

    def hypothesis(self, question: Question) -> bool:
        return Invariance.SHIFTS in question.space.game_class.invariance & question.subject_invariance

    def prepare(self, question: Question, givens: Givens) -> None:
        for i in range(question.space.players):
            hidden = sorted({j for links in question.link_sets for observer, j in links if observer == i})
            if not hidden or Invariance.SHIFTS in question.invariance:
                givens.zero_when[i] = tuple(hidden)


class CommonPayoff(Lemma):
    name = "common-payoff"
    says = (
        "In an exact potential game U_i − W is constant on each of player i's lines (equation 2). So "
        "wherever she sees all players, her best replies and resistances are those of the payoff W."
    )

    def hypothesis(self, question: Question) -> bool:
        return question.space.game_class.exact_potential and Invariance.SHIFTS in question.subject_invariance

    def prepare(self, question: Question, givens: Givens) -> None:
        givens.common_payoff = True
