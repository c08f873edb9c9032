"""A witness that has passed the exact judge."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf

from cxsearch.games.ladder import Instance
from cxsearch.problem.bound import ANYTHING, Bound
from cxsearch.problem.question import Question, Witness


@dataclass(frozen=True)
class Found:
    witness: Witness
    value: Fraction
    limit: Fraction | float
    """Other witnesses come as close to this value as one likes, or pass it. It may be −∞."""
    engine: str
    lemmas: frozenset[str] = frozenset()
    """What the limit rests on, if it is below the value."""
    instance: Instance | None = None
    """The ladder that the witness is, but for the players' order and copies of actions."""


def judged(question: Question, witness: Witness | None, engine: str) -> Found | None:
    if witness is None or (value := question.value(witness)) is None:
        return None
    return Found(witness, value, value, engine)


def beyond(found: Found | None) -> Bound:
    """What must be excluded for `found` to be the last word.

    That is every value below its limit; and the limit too if it is only approached, to tell whether some
    other game attains it.
    """
    return ANYTHING if found is None else Bound(found.limit, found.value > found.limit > -inf)
