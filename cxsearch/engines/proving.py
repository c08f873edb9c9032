"""The Z3 engine: case by case, show that no real game is within a bound, or find one that is."""

from collections import Counter
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from cxsearch.lemmas.loss_bound import ANYTHING, Bound, floor
from cxsearch.problem.question import Objective, Question
from cxsearch.proofs.query import Query, Symmetry
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.runtime.scheduler import Steps, Task
from cxsearch.solvers import smtlib
from cxsearch.solvers.cvc5_check import confirm
from cxsearch.witnesses.polish import Found, judged, polish

if TYPE_CHECKING:
    from cxsearch.search.campaign import Campaign

# Up to this size a claim is proved from the definitions alone. The descent is the sharper Theorem 13 in
# another form, so it must have no part in checking that theorem.
_PLAIN_PROFILES = 8
_FIRST_WORK = 0.4
# Work doubles with each failure, so a case that fails this often is failing at once: Z3 has given up on it.
_MOST_DOUBLINGS = 25


@dataclass
class Attempt:
    """What one task achieved."""

    cases: int
    excluded: dict[int, Bound] = field(default_factory=dict)
    found: Found | None = None
    stuck: int | None = None
    scripts: dict[int, str] = field(default_factory=dict)


def beyond(found: Found | None) -> Bound:
    """What must be excluded for `found` to be the last word: less than its limit, or the limit attained."""
    return ANYTHING if found is None else Bound(found.limit, found.value > found.limit)


def prove(
    budget: Budget,
    question: Question,
    cases: list[int] | None,
    bound: Bound,
    seed: int,
    target: Fraction | None,
    cross_check: bool,
    keep_scripts: bool,
) -> Attempt:
    from cxsearch.solvers.z3_reals import Reals

    minimising = isinstance(question.subject, Objective)
    plain = not minimising and question.space.profiles <= _PLAIN_PROFILES
    query = Query(question, budget, Symmetry.ORDERED if plain else Symmetry.DESCENT)
    solver, attempt = Reals(query.model, seed), Attempt(len(query.cases))
    with suppress(Undecided):
        for case in range(attempt.cases) if cases is None else cases:
            attempt.stuck = case
            while witness := query.find(solver, query.cases[case], bound):
                attempt.found = found = polish(budget, question, judged(question, witness, "z3"), target)
                if not minimising or (found and target is not None and found.value <= target):
                    return attempt
                bound = min(bound, beyond(found))
                # Hand the find in soon: others can use it, and an interruption would lose it.
                budget.work = min(budget.work, _FIRST_WORK)
            if cross_check or keep_scripts:
                script = smtlib.script(query.model, [*query.cases[case], query.within(bound)])
                if cross_check:
                    confirm(script, budget)
                if keep_scripts:
                    attempt.scripts[case] = script
            attempt.excluded[case], attempt.stuck = bound, None
    return attempt


class Proof:
    """What has been excluded so far for one question."""

    def __init__(self, question: Question) -> None:
        self.question, self._known = question, floor(question)
        self.excluded: list[Bound] = []
        """By case. Empty until a task has said how many cases there are."""
        self.scripts: dict[int, str] = {}
        self.reached = ANYTHING
        """What this proof's own witnesses leave to be excluded."""
        self.tried = False
        self._failures: Counter[int] = Counter()
        self._busy: list[list[int]] = []

    @property
    def floor(self) -> Bound:
        """No game of the space has a Q within this."""
        return min(self.excluded, default=self._known)

    def assume(self, proved: Bound) -> None:
        """Start from a bound that an earlier run proved."""
        self._known = max(self._known, proved)

    def closed(self, goal: Bound) -> bool:
        return self.floor >= min(goal, self.reached)

    def push(self, campaign: "Campaign") -> Steps:
        """One task on a share of the open cases, those that have resisted least."""
        bound, taken = min(campaign.goal, self.reached), {k for cases in self._busy for k in cases}
        cases = [k for k, done in enumerate(self.excluded) if done < bound and k not in taken]
        if self.closed(bound) or (not cases if self.excluded else self._busy):
            yield None
            return
        least = min((self._failures[k] for k in cases), default=self._failures[-1])
        if least > _MOST_DOUBLINGS:
            yield None
            return
        cases = [k for k in cases if self._failures[k] == least][:: max(1, campaign.jobs - len(self._busy))]
        self._busy.append(cases)
        result = yield from self.attempt(
            campaign, cases, bound, 1.5 * 2**least if self.tried else _FIRST_WORK
        )
        self._busy.remove(cases)
        if result is None or (result.stuck is not None and not result.found):
            self._failures[-1 if result is None or result.stuck is None else result.stuck] += 1

    def attempt(
        self, campaign: "Campaign", cases: list[int], bound: Bound, work: float
    ) -> Generator[Task, Attempt | None, Attempt | None]:
        """One task on these cases, or on all if none is named."""
        settings = campaign.settings
        arguments = self.question, cases or None, bound, campaign.seed(), campaign.target
        result = yield Task(prove, (*arguments, settings.cross_check, settings.queries is not None), work)
        self.tried = True
        if result is None:
            return None
        self.excluded = self.excluded or [self._known] * result.cases
        for case, excluded in result.excluded.items():
            self.excluded[case] = max(self.excluded[case], excluded)
        self.scripts |= result.scripts
        if result.found:
            self.reached = min(self.reached, beyond(result.found))
            if self.question is campaign.question:
                campaign.offer(result.found)
        return result


def lane(campaign: "Campaign", proof: Proof) -> Steps:
    while True:
        yield from proof.push(campaign)


def floor_lane(campaign: "Campaign", proof: Proof) -> Steps:
    """While the whole proof is out of reach, raise the proved bound by bisection."""
    step, work = (campaign.question.space.epsilon or Fraction(1, 10)) / 2, 0.5
    while True:
        while not (proof.tried and campaign.best):
            yield None
        high = Fraction(min(campaign.goal, proof.reached).value)
        while (steps := (high - min(proof.floor.value, high)) // step) > 1:
            bound = Bound(high - steps // 2 * step)
            yield from proof.attempt(campaign, [], bound, work)
            if not proof.closed(bound):
                high = Fraction(bound.value)
                work *= 1.3
        yield None
