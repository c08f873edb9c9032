"""From a raw witness to the best one of its pattern, in numbers fit to print."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from cxsearch.claims.question import Objective, Question, Witness
from cxsearch.encode.budget import Budget, Undecided
from cxsearch.shapes import MAX_SOLVER_PROFILES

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
    from cxsearch.encode.pattern import Pattern

    # A find is worth finishing even when the task's own work is used up.
    own = Budget(_WORK, budget.deadline, budget.timed)
    with suppress(Undecided):
        failure = question.evaluation(found.witness).failure
        value = failure.bound(question.subject.measure, question.subject.concept, via_abr)
        pattern = Pattern(question, found.witness, found.value if value is None else value, own, via_abr)
        found = replace(found, limit=min(pattern.limit, found.value))
        near = pattern.limit + min(space.epsilon or Fraction(1), Fraction(1, 10)) / 20
        near = min(near, target) if target and target > pattern.limit else near
        witness = pattern.readable(pattern.limit) or pattern.readable(near)
        better = judged(question, witness, found.engine)
        # Z3's own solutions may be a shade better, but in numbers that nobody would print.
        if better and (better.value <= found.value or (found.engine == "z3" and found.value > found.limit)):
            found = replace(better, limit=min(found.limit, better.value))
    budget.work -= _WORK - own.work
    return found
