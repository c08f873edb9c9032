"""The Z3 engine: case by case, show that no real game is within a bound, or find one that is."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import inf

from cxsearch.dynamics.rules import PAPER
from cxsearch.engines.engine import AUTO, SMALL, Engine, View
from cxsearch.lemmas.path import path_kind
from cxsearch.problem.bound import ANYTHING, NOTHING, Bound
from cxsearch.problem.found import Found, judged
from cxsearch.problem.goals import steered
from cxsearch.problem.proof import Attempt, CaseNumber, Ledger
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.prove import Scrutiny, prove
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish

# Sizes in profiles: up to the first Z3 needs only a head start, and past the second it has no chance.
_TINY, _TINY_UNDER_ABR, _PROVABLE = 18, 32, 64
# The first task is short, because other engines wait for it on a small shape.
_FIRST_WORK, _LATER_WORK = 0.4, 1.5
# Work doubles with each failure, so a case that fails this often is failing at once: Z3 has given up on it.
_MOST_DOUBLINGS = 25
# Each case is a file of an exported proof. Past this many, a case that resists only gets more work.
_MOST_CASES = 1000
_UNRIVALLED_SHARE = 3
# The share of a proof that has no more than ε left to exclude.
_FINISHING_SHARE = 4
# Where the bound is raised level by level, the first stride is this many levels.
_FIRST_STRIDE = 2


class Proving(Engine):
    options = ("z3",)

    def applies(self, view: View) -> bool:
        return view.question.encodable and (view.choice != AUTO or view.question.space.profiles <= _PROVABLE)

    def lanes(self, view: View) -> list[Lane]:
        profiles = view.question.space.profiles
        tiny = _TINY_UNDER_ABR if path_kind(view.question) == "best-reply" else _TINY
        share, delay = (1.5, -2.5) if profiles <= tiny else (0.7, 0) if profiles <= SMALL else (0.3, 0.3)
        rising = 0.3 / view.jobs
        if steered(view.question) is None:
            # No other engine knows more about the question than Z3 does.
            share = _UNRIVALLED_SHARE
        elif view.question.dynamics != PAPER:
            # Nor here. So the best game is seldom the worst, and excluding all beyond it is mostly in vain.
            share, rising = 1, _UNRIVALLED_SHARE
        provers, riser = [_Prover(view, k) for k in range(len(view.ledgers))], _Riser(view, -1)
        lanes = [lane for prover in provers for lane in prover.lanes(share, delay)]
        return lanes + riser.lanes(rising, 0.3) * view.wants_bound


def attempt(
    budget: Budget,
    question: Question,
    cases: list[CaseNumber] | None,
    bound: Bound,
    seed: int,
    target: Fraction | None,
    scrutiny: Scrutiny,
    role: str = "",
) -> Attempt:
    def take(witness: Witness) -> tuple[Found, bool]:
        found = polish(budget, question, judged(question, witness, "z3"), target)
        assert found is not None
        # Hand the find in soon, since other engines can use it.
        budget.work = min(budget.work, _FIRST_WORK)
        unfinished = found.limit > -inf and (target is None or found.value > target)
        return found, question.objective is not None and unfinished

    return prove(budget, question, cases, bound, seed, scrutiny, take, role)


class _Prover:
    """The lanes that work on one ledger, to exclude all that lies beyond the best witness."""

    _splits = True
    """Whether a case that resists is split, so that all workers get a share of it."""

    def __init__(self, view: View, index: int) -> None:
        self._view, self._index = view, index
        self._failures: Counter[CaseNumber | None] = Counter()
        """By case. None stands for a task that ended before it reached one."""
        self._busy: list[list[CaseNumber]] = []

    @property
    def _ledger(self) -> Ledger:
        return self._view.ledgers[self._index]

    def _aim(self) -> Bound:
        return min(self._view.goal, self._ledger.reached)

    def _resisted(self, case: CaseNumber | None) -> None:
        self._failures[case] += 1

    def lanes(self, share: float, delay: float) -> list[Lane]:
        self._lanes, self._share = (
            [Lane(self._closing(), share, delay) for _ in range(self._view.jobs)],
            share,
        )
        return self._lanes

    def _finishing(self, bound: Bound) -> bool:
        ledger = self._ledger
        return self._splits and bound.value <= ledger.floor.value + (ledger.question.space.epsilon or 0)

    def _closing(self) -> Steps:
        """Each task takes a share of the open cases, those that have resisted least."""
        view = self._view
        while True:
            ledger, taken, bound = self._ledger, {k for cases in self._busy for k in cases}, self._aim()
            cases = [k for k in ledger.open_cases(bound) if k not in taken]
            least = min((self._failures[k] for k in cases), default=self._failures[None])
            # Until the cases are known, one task takes them all.
            available = bool(cases) if ledger.cases else not self._busy
            if ledger.closed(bound) or not available or least > _MOST_DOUBLINGS:
                yield None
                continue
            cases = [k for k in cases if self._failures[k] == least][:: max(1, view.jobs - len(self._busy))]
            self._busy.append(cases)
            for lane in self._lanes:
                lane.share = _FINISHING_SHARE if self._finishing(bound) else self._share
            scrutiny = view.scrutiny if ledger is view.ledgers[-1] else Scrutiny()
            result: Attempt | None = yield Task(
                attempt,
                (
                    ledger.question,
                    cases or None,
                    bound,
                    view.seed(),
                    view.target,
                    scrutiny,
                    type(self).__name__,
                ),
                _LATER_WORK * 2**least if ledger.tried else _FIRST_WORK,
            )
            result = result or Attempt(ledger.question)
            split = self._splits and ledger.tried and not result.found and len(ledger.cases) < _MOST_CASES
            view.offer(result if split else replace(result, parts=0))
            self._busy.remove(cases)
            if not result.cases or (result.stuck is not None and not result.found):
                self._resisted(result.stuck)


class _Riser(_Prover):
    """While the whole proof is out of reach, it raises the proved bound by levels that are ε apart.

    Z3 often finds the worst game sooner from this side, where little room is left, than from the other.
    """

    _stride, _level, _splits = _FIRST_STRIDE, NOTHING, False

    def _aim(self) -> Bound:
        view, ledger, goal = self._view, self._ledger, super()._aim()
        if not (ledger.tried and view.best) or (high := goal.finite) is None:
            return NOTHING
        if ledger.floor >= self._level:
            self._stride *= 1 + (self._level > NOTHING and not self._failures)
            self._failures.clear()
            self._level = ANYTHING
        self._level = min(self._level, self._next(high))
        # Where other engines find the games, the goal itself is left to the other lanes.
        return min(self._level, goal) if self._level < goal or view.question.dynamics != PAPER else NOTHING

    def _next(self, high: Fraction) -> Bound:
        step = self._view.question.space.epsilon or Fraction(1, 10)
        low = Fraction(max(self._ledger.floor.value, high - 1))
        return Bound(low + step * max(1, min(self._stride, (high - low) // (2 * step))))

    def _resisted(self, case: CaseNumber | None) -> None:
        if self._stride > 1:
            self._stride, self._level = self._stride // 2, NOTHING
        else:
            super()._resisted(case)
