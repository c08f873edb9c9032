"""Renumbering actions and players, where nothing in the question can tell."""

from itertools import pairwise
from math import prod

from cxsearch.encoding.givens import Givens
from cxsearch.games.invariance import Invariance
from cxsearch.lemmas.lemma import Draft, Lemma
from cxsearch.problem.question import Question


class Relabelling(Lemma):
    name = "relabelling"
    says = (
        "The class, the evaluator and the terms treat a player's actions alike, so her actions may be "
        "renumbered. Profile 0 is taken to have the greatest W, unless action 0 has a meaning of its own. "
        "Her other actions are numbered by the path, if there is one, and otherwise by falling W against "
        "profile 0."
    )

    def hypothesis(self, question: Question) -> bool:
        return Invariance.LATER_ACTIONS in question.invariance

    def prepare(self, question: Question, givens: Givens) -> None:
        givens.optimum_first = Invariance.ACTIONS in question.invariance

    def constrain(self, draft: Draft) -> None:
        if "path" in draft.lemmas:
            # The actions can be numbered in one way only, and the path's cases have their own.
            return
        unknowns = draft.terms.unknowns
        for i, count in enumerate(unknowns.shape):
            stride = prod(unknowns.shape[i + 1 :])
            along = unknowns.welfare[stride : count * stride : stride]
            unknowns.model.add(*(x >= y for x, y in pairwise(along)))


class TwinPlayers(Lemma):
    name = "twin-players"
    says = (
        "Two players with equally many actions and the same links may trade places, since nothing else tells "
        "them apart. So of two such players, the earlier is taken to move first on the path."
    )
    needs = ("path",)

    def hypothesis(self, question: Question) -> bool:
        return Invariance.PLAYERS in question.invariance and bool(twins(question))

    def constrain(self, draft: Draft) -> None:
        draft.twins = twins(draft.terms.question)


def twins(question: Question) -> dict[int, int]:
    """For each player, the nearest earlier one with whom she can trade places, if there is one."""
    shape, found = question.space.shape, {}
    for j in range(len(shape)):
        for i in range(j):
            swap = {i: j, j: i}
            if shape[i] == shape[j] > 1 and all(
                {(swap.get(a, a), swap.get(b, b)) for a, b in links} == set(links)
                for links in question.link_sets
            ):
                found[j] = i
    return found
