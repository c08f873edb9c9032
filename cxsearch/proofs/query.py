"""A question as one model, and the loop that turns its solutions into exactly checked witnesses."""

from collections.abc import Iterable
from enum import Enum
from fractions import Fraction
from typing import Protocol

from cxsearch.encoding.terms import Ratio, Terms
from cxsearch.encoding.unknowns import Unknowns
from cxsearch.games.shapes import MAX_SOLVER_PROFILES, check_size
from cxsearch.language import tree as t
from cxsearch.lemmas.loss_bound import ANYTHING, Bound
from cxsearch.lemmas.one_sided import Ceiling
from cxsearch.lemmas.relabelling import order_actions
from cxsearch.problem.goals import capped, goals, steered
from cxsearch.problem.question import Objective, Question, Witness
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import Formula, Values
from cxsearch.solvers.model import Model


class Solver(Protocol):
    def solve(self, assume: Iterable[Formula] = ()) -> Values | None: ...


class Symmetry(Enum):
    """How much relabelling a model takes for granted. Each keeps a copy of every game."""

    NONE = 0
    ORDERED = 1
    DESCENT = 2


class Query:
    def __init__(self, question: Question, budget: Budget, symmetry: Symmetry, via_abr: bool = False) -> None:
        check_size(question.space.shape, MAX_SOLVER_PROFILES, "solver engines")
        self.question, self.model = question, Model(budget)
        self.unknowns = Unknowns(self.model, question, symmetry is not Symmetry.NONE)
        self.terms = terms = Terms(self.unknowns)
        subject, self.ceiling = question.subject, None
        minimising = isinstance(subject, Objective)
        if quality := steered(subject):
            self.ceiling = Ceiling(terms, quality, via_abr or (question.certified and minimising))
        cap = None if minimising else capped(subject)
        for goal in goals(subject):
            if cap and goal == cap:
                self.model.add(terms.compare(cap.op, self.ratio, terms(cap.right)).true)
            else:
                self.model.add(terms(goal).true)
        if question.certified:
            # A witness needs sorted dominance even where no term reads a best reply.
            _ = terms(t.Reduced()).best
        elif question.needs_proxy:
            terms(t.Reduced())
        descent = self.ceiling.descent() if self.ceiling and symmetry is Symmetry.DESCENT else None
        self.cases: list[list[Formula]] = descent.cases() if descent else [[]]
        """Together they hold a relabelled copy of every witness."""
        if not descent and symmetry is not Symmetry.NONE:
            order_actions(self.unknowns)

    @property
    def ratio(self) -> Ratio:
        assert self.ceiling is not None
        return self.ceiling.ratio

    def within(self, bound: Bound) -> Formula:
        if not isinstance(bound.value, Fraction):
            return True
        room = self.ratio.bottom * bound.value - self.ratio.top
        return room >= 0 if bound.inclusive else room > 0

    def find(self, solver: Solver, assume: Iterable[Formula] = (), bound: Bound = ANYTHING) -> Witness | None:
        """A witness whose Q is within `bound`, checked exactly; None if the solver shows there is none."""
        assume = [self.model.define(formula) for formula in (*assume, self.within(bound))]
        while (values := solver.solve(assume)) is not None:
            witness = self.unknowns.witness(values)
            value = self.question.value(witness)
            if value is not None and bound.covers(value):
                return witness
            if not any([potentials.refine(values) for potentials in self.terms.potentials.values()]):  # noqa: C419
                if self.model.linear:
                    raise AssertionError(f"the encoding admits a game that is no witness: {witness}")
                # The solution was irrational, and the rational game beside it is no witness.
                raise Undecided
        return None
