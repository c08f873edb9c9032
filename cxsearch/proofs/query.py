"""A question as one model, and the loop that turns its solutions into exactly checked witnesses."""

from collections.abc import Iterable
from functools import reduce
from math import ceil
from typing import Protocol

from cxsearch.encoding.givens import Givens
from cxsearch.encoding.terms import Ratio, Terms
from cxsearch.encoding.unknowns import Unknowns
from cxsearch.games.shapes import MAX_SOLVER_PROFILES, check_size
from cxsearch.language import tree as t
from cxsearch.lemmas.lemma import Case, Draft, Lemma
from cxsearch.lemmas.registry import serving
from cxsearch.problem.bound import ANYTHING, Bound
from cxsearch.problem.goals import capped, goals
from cxsearch.problem.proof import CaseNumber
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers import smtlib
from cxsearch.solvers.linear import Formula, Or, Values, every, some
from cxsearch.solvers.model import Model

# Each case is a call to the solver, and a file of an exported proof.
_MOST_WAYS = 200


class Solver(Protocol):
    def solve(self, assume: Iterable[Formula] = ()) -> Values | None: ...


class Query:
    """The definitions, with those of the `offered` lemmas that serve the question, and nothing else."""

    def __init__(self, question: Question, budget: Budget, offered: Iterable[Lemma] = ()) -> None:
        check_size(question.space.shape, MAX_SOLVER_PROFILES, "solver engines")
        self.question, self.model = question, Model(budget)
        lemmas, givens = serving(question, offered), Givens()
        self.lemmas = frozenset(lemma.name for lemma in lemmas)
        for lemma in lemmas:
            lemma.prepare(question, givens)
        self.unknowns = Unknowns(self.model, question, givens)
        self.terms = Terms(self.unknowns)
        self.draft = Draft(self.terms, self.lemmas)
        for lemma in lemmas:
            with self.model.group(f"The lemma {lemma.name}."):
                lemma.constrain(self.draft)
        self.cases, self._required = self.draft.cases, list[Formula]()
        with self.model.group("What a witness must satisfy."):
            self._require_a_witness()

    def _require_a_witness(self) -> None:
        question, terms, stand_in = self.question, self.terms, self.draft.stand_in
        cap = None if question.objective else capped(question)
        for goal in goals(question):
            if cap and stand_in and goal == cap:
                self.model.add(terms.compare(cap.op, stand_in, terms(cap.right)).true)
            else:
                self._required.append(terms(goal).true)
                self.model.add(self._required[-1])
        if question.objective:
            self.model.add(self.ratio.defined)
        if question.certified:
            # A witness needs sorted dominance even where no term reads a best reply.
            _ = terms(t.Reduced()).best
        elif question.needs_proxy:
            terms(t.Reduced())

    def split(self) -> None:
        """Make a case of each way in which the widest requirement can be met, unless a lemma has made cases.

        A claim about all profiles fails at one of them, and a solver does far better with one at a time.
        """
        # Last first, since the first profile is mostly the optimum, where a witness is least likely.
        ways = max((x.parts[::-1] for x in self._required if isinstance(x, Or)), key=len, default=())
        if "path" not in self.lemmas and len(ways) >= self.question.space.profiles:
            size = ceil(len(ways) / _MOST_WAYS)
            self.cases = [
                Case(
                    f"way {k + 1} of {ceil(len(ways) / size)} to be a witness",
                    [some(ways[start : start + size])],
                )
                for k, start in enumerate(range(0, len(ways), size))
            ]

    @property
    def ratio(self) -> Ratio:
        """The objective, or something that is at least the objective and can equal it."""
        assert self.question.objective is not None
        return self.draft.stand_in or self.terms(self.question.expanded(self.question.objective))

    def within(self, bound: Bound) -> Formula:
        implied = (consequence(bound) for consequence in self.draft.consequences)
        if bound.finite is None:
            return bound == ANYTHING and every(implied)
        room = self.ratio.bottom * bound.finite - self.ratio.top
        return every([room >= 0 if bound.inclusive else room > 0, *implied])

    def find(self, solver: Solver, assume: Iterable[Formula] = (), bound: Bound = ANYTHING) -> Witness | None:
        """A witness with a value within `bound`, checked exactly; None if the solver finds there is none."""
        assume = [self.model.switch(formula) for formula in (*assume, self.within(bound))]
        while (values := solver.solve(assume)) is not None:
            witness = self.unknowns.witness(values)
            value = self.question.value(witness)
            if value is not None and bound.covers(value):
                return witness
            if not self.terms.refine(values):
                if self.model.linear:
                    raise AssertionError(f"the encoding admits a game that is no witness: {witness}")
                # The solution was irrational, and the rational game beside it is no witness.
                raise Undecided
        return None

    def case(self, number: CaseNumber) -> Case:
        return reduce(lambda case, k: case.parts()[k], number[1:], self.cases[number[0]])

    def script(self, case: Case, bound: Bound) -> str:
        """One case as SMT-LIB, with all the cuts that have been added so far."""
        side = "at most" if bound.inclusive else "below"
        groups = [(f"The objective is {side} {bound.value}.", [self.within(bound)])]
        return smtlib.script(
            self.model, [*groups, (f"The case: {case.text.replace('→', '->')}.", case.formulas)]
        )
