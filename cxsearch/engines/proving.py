"""The Z3 engine: case by case, show that no real game is within a bound, or find one that is."""

from collections import Counter
from collections.abc import Generator
from fractions import Fraction
from math import inf

from cxsearch.engines.engine import AUTO, SMALL, Engine, View
from cxsearch.problem.bound import NOTHING, Bound
from cxsearch.problem.found import Found, judged
from cxsearch.problem.goals import steered
from cxsearch.problem.proof import Attempt, Ledger
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.prove import Scrutiny, prove
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish

# Sizes in profiles: up to the first Z3 needs only a head start, and past the second it has no chance.
_TINY, _PROVABLE = 18, 64
# The first task is short, because other engines wait for it on a small shape.
_FIRST_WORK, _LATER_WORK = 0.4, 1.5
# Work doubles with each failure, so a case that fails this often is failing at once: Z3 has given up on it.
_MOST_DOUBLINGS = 25
_UNRIVALLED_SHARE = 3
# Bisection starts with this work, and takes this much more after each bound that resists.
_BISECTION_WORK, _BISECTION_GROWTH = 0.5, 1.3


class Proving(Engine):
    options = ("z3",)

    def applies(self, view: View) -> bool:
        return view.question.encodable and (view.choice != AUTO or view.question.space.profiles <= _PROVABLE)

    def lanes(self, view: View) -> list[Lane]:
        profiles = view.question.space.profiles
        share, delay = (1.5, -2.5) if profiles <= _TINY else (0.7, 0) if profiles <= SMALL else (0.3, 0.3)
        if steered(view.question) is None:
            # No other engine knows more about the question than Z3 does.
            share = _UNRIVALLED_SHARE
        provers = [_Prover(view, k) for k in range(len(view.ledgers))]
        lanes = [Lane(prover.closing(), share, delay) for prover in provers for _ in range(view.jobs)]
        return lanes + [Lane(provers[-1].bisecting(), share=0.3, delay=0.5)] * view.wants_bound


def attempt(
    budget: Budget,
    question: Question,
    cases: list[int] | None,
    bound: Bound,
    seed: int,
    target: Fraction | None,
    scrutiny: Scrutiny,
) -> Attempt:
    def take(witness: Witness) -> tuple[Found, bool]:
        found = polish(budget, question, judged(question, witness, "z3"), target)
        assert found is not None
        # Hand the find in soon, since other engines can use it.
        budget.work = min(budget.work, _FIRST_WORK)
        unfinished = found.limit > -inf and (target is None or found.value > target)
        return found, question.objective is not None and unfinished

    return prove(budget, question, cases, bound, seed, scrutiny, take)


class _Prover:
    """The lanes that work on one ledger."""

    def __init__(self, view: View, index: int) -> None:
        self._view, self._index = view, index
        self._failures: Counter[int | None] = Counter()
        """By case. None stands for a task that ended before it reached one."""
        self._busy: list[list[int]] = []

    @property
    def _ledger(self) -> Ledger:
        return self._view.ledgers[self._index]

    def closing(self) -> Steps:
        """Each task takes a share of the open cases, those that have resisted least."""
        while True:
            ledger, taken = self._ledger, {k for cases in self._busy for k in cases}
            bound = min(self._view.goal, ledger.reached)
            cases = [k for k in ledger.open_cases(bound) if k not in taken]
            least = min((self._failures[k] for k in cases), default=self._failures[None])
            # Until the cases are known, one task takes them all.
            available = bool(cases) if ledger.cases else not self._busy
            if ledger.closed(bound) or not available or least > _MOST_DOUBLINGS:
                yield None
                continue
            cases = [k for k in cases if self._failures[k] == least][
                :: max(1, self._view.jobs - len(self._busy))
            ]
            self._busy.append(cases)
            result = yield from self._attempt(
                cases, bound, _LATER_WORK * 2**least if ledger.tried else _FIRST_WORK
            )
            self._busy.remove(cases)
            if not result.cases or (result.stuck is not None and not result.found):
                self._failures[result.stuck] += 1

    def bisecting(self) -> Steps:
        """While the whole proof is out of reach, raise the proved bound by bisection, in steps of ε/2."""
        view = self._view
        step, work = (view.question.space.epsilon or Fraction(1, 10)) / 2, _BISECTION_WORK
        while True:
            while not (self._ledger.tried and view.best and self._ledger.reached > NOTHING):
                yield None
            high = Fraction(min(view.goal, self._ledger.reached).value)
            while (steps := (high - min(max(self._ledger.floor.value, high - 1), high)) // step) > 1:
                bound = Bound(high - steps // 2 * step)
                yield from self._attempt([], bound, work)
                if not self._ledger.closed(bound):
                    high, work = Fraction(bound.value), work * _BISECTION_GROWTH
            yield None

    def _attempt(
        self, cases: list[int], bound: Bound, work: float
    ) -> Generator[Task, Attempt | None, Attempt]:
        """One task on these cases, or on all if none is named."""
        view, question = self._view, self._ledger.question
        reported = self._index == len(view.ledgers) - 1
        scrutiny = view.scrutiny if reported else Scrutiny()
        result = yield Task(
            attempt, (question, cases or None, bound, view.seed(), view.target, scrutiny), work
        )
        view.offer(result := result or Attempt(question))
        return result
