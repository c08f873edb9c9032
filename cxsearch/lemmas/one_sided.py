"""A ratio that is at least Q and can equal it. To ask for a small Q that is enough, and far cheaper."""

from cxsearch.concepts.constraints.payoffs import States
from cxsearch.concepts.constraints.recurrence import covering
from cxsearch.encoding.terms import ONE, Ratio, Terms, nominal_welfare_is_one
from cxsearch.language import tree as t
from cxsearch.lemmas.path import Descent
from cxsearch.solvers.linear import Lin, every, implies, some


class Ceiling:
    """Requires Q to be defined.

    With `via_abr`, a Q under SS is bounded by the best welfare in ABR, which holds SS. That gives up some
    games, and with them all the cuts.
    """

    def __init__(self, terms: Terms, quality: t.Quality, via_abr: bool) -> None:
        self.terms, unknowns, model = terms, terms.unknowns, terms.model
        self.concept, self.all_are_bad = quality.concept, quality.measure == "q-minus"
        if via_abr and self.concept == "ss":
            self.concept, self.all_are_bad = "abr", True
        top = model.real(model.span(unknowns.welfare))
        self.bad = self._require(
            t.Reduced(), self.concept, self.all_are_bad, [top - w for w in unknowns.welfare]
        )
        model.add(top >= 0)
        bottom = ONE
        if not nominal_welfare_is_one(unknowns, quality.measure, quality.concept):
            bottom = model.real(model.span(unknowns.welfare))
            gaps = [w - bottom for w in unknowns.welfare]
            self._require(t.Nominal(), quality.concept, quality.measure == "q-minus", gaps)
            model.add(bottom > 0, bottom <= 1)
        self.ratio = Ratio(top, bottom)

    def _require(self, game: t.GameTerm, concept: str, of_all: bool, gaps: list[Lin]) -> States:
        """The gap is nonnegative at all states of the set, or at one; and the set is not empty."""
        if concept == "abr" and of_all:
            states = covering(self.terms(game))
        else:
            subset = self.terms(t.Solutions(concept, game))
            states = subset.states
            self.terms.model.add(subset.defined)
        pairs = list(zip(states, gaps, strict=True))
        if of_all:
            self.terms.model.add(some(states), *(implies(state, gap >= 0) for state, gap in pairs))
        else:
            self.terms.model.add(some(every([state, gap >= 0]) for state, gap in pairs))
        return states

    def descent(self) -> Descent | None:
        """The path down from the optimum, where the concept promises one."""
        terms, game = self.terms, self.terms(t.Reduced())
        sized = self.concept == "ss" and not terms.question.certified
        if not terms.unknowns.anchored or not (sized or (self.concept == "abr" and self.all_are_bad)):
            return None
        return Descent(
            terms.unknowns, game, self.bad, self.ratio.top, terms.stability(game) if sized else None
        )
