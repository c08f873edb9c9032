"""To ask for a small Q, a ratio that is at least Q and can equal it is enough, and far cheaper."""

from cxsearch.concepts.constraints import recurrence
from cxsearch.concepts.constraints.payoffs import States
from cxsearch.concepts.constraints.process import Process
from cxsearch.encoding.terms import ONE, Ratio, Terms
from cxsearch.language import tree as t
from cxsearch.lemmas.lemma import Draft, Lemma
from cxsearch.problem.goals import steered
from cxsearch.problem.question import Question
from cxsearch.solvers.linear import Lin, every, implies, some


class OneSided(Lemma):
    name = "one-sided"
    says = (
        "A witness only needs Q to be small, so Q is replaced by `numerator` / `denominator`, where the "
        "first is at least Q's own and the second at most Q's own. The true values are one choice. Where a "
        "bound must hold on all recurrent states, any set that no best reply leaves and that every profile "
        "reaches stands for them: it holds them all, and they are one such set."
    )

    def hypothesis(self, question: Question) -> bool:
        return steered(question) is not None

    def constrain(self, draft: Draft) -> None:
        terms, model, welfare = draft.terms, draft.terms.model, draft.terms.unknowns.welfare
        quality = steered(terms.question)
        assert quality is not None
        after, before = quality.sides
        top, bottom = model.real(model.span(welfare), "numerator"), ONE
        # A greatest welfare is at most `top` if all states are; a least welfare, if one is.
        draft.bad = _require(terms, after.states, after.greatest, [top - w for w in welfare])
        model.add(top >= 0)
        if quality not in terms.unknowns.givens.unit_denominators:
            bottom = model.real(model.span(welfare), "denominator")
            _require(terms, before.states, not before.greatest, [w - bottom for w in welfare])
            model.add(bottom > 0, bottom <= 1)
        draft.stand_in = Ratio(top, bottom)


def _require(terms: Terms, solutions: t.SetTerm, of_all: bool, gaps: list[Lin]) -> States:
    """The gap is nonnegative at all states of the set, or at one; and the set is not empty."""
    assert isinstance(solutions, t.Solutions)
    if solutions.concept.recurrent and of_all:
        process = Process.of(terms(solutions.game))
        trap = recurrence.flags(process, "trap")
        recurrence.close(process, trap)
        recurrence.reach(process, trap)
        states = process.projected(trap)
    else:
        states = terms(solutions).states
        terms.model.add(terms(solutions).defined)
    pairs = list(zip(states, gaps, strict=True))
    if of_all:
        terms.model.add(some(states), *(implies(state, gap >= 0) for state, gap in pairs))
    else:
        terms.model.add(some(every([state, gap >= 0]) for state, gap in pairs))
    return states
