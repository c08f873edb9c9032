"""From a raw witness to the best one of its pattern, in numbers fit to print."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from cxsearch.games.shapes import MAX_SOLVER_PROFILES
from cxsearch.problem.question import Objective, Question, Witness
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.runtime.scheduler import GRACE

_WORK = 30


@dataclass(frozen=True)
class Found:
    witness: Witness
    value: Fraction
    limit: Fraction
    """Other witnesses come as close to this value as one likes, or pass it."""
    engine: str


def judged(question: Question, witness: Witness | None, engine: str) -> Found | None:
    if witness is None or (value := question.value(witness)) is None:
        return None
    return Found(witness, value, value, engine)


def polish(
    budget: Budget, question: Question, found: Found | None, target: Fraction | None, via_abr: bool = False
) -> Found | None:
    """The least Q that the witness's pattern allows, and a readable witness at it or within ε/20 of it."""
    space = question.space
    if not (found and isinstance(question.subject, Objective) and question.encodable):
        return found
    if space.profiles > MAX_SOLVER_PROFILES:
        return found
    from cxsearch.witnesses.pattern import Pattern

    # A find is worth finishing even when the task's own work, or the time, is just up.
    own = Budget(_WORK, budget.deadline + GRACE / 2, budget.timed)
    with suppress(Undecided):
        failure = question.evaluation(found.witness).failure
        value = failure.bound(question.subject.measure, question.subject.concept, via_abr)
        pattern = Pattern(question, found.witness, found.value if value is None else value, own, via_abr)
        near = pattern.limit + min(space.epsilon or Fraction(1), Fraction(1, 10)) / 20
        near = min(near, target) if target and target > pattern.limit else near
        witness = pattern.readable(pattern.limit) or pattern.readable(near)
        # The limit is believed only when a game near it has passed the exact check.
        if (better := judged(question, witness, found.engine)) and better.value <= near:
            limit = min(pattern.limit, found.value, better.value)
            # The raw witness may be a shade better, but seldom in numbers that anyone would print.
            keep = found.value < better.value and (
                found.value == limit or (target is not None and found.value <= target)
            )
            found = replace(found if keep else better, limit=limit)
    budget.work -= _WORK - own.work
    return found
