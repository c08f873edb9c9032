"""What a witness must satisfy, as a list of tests, and the Q that it should make small."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from cxsearch.games.evaluators import MAX
from cxsearch.games.shapes import Shape
from cxsearch.language import tree as t
from cxsearch.language.expand import expand
from cxsearch.language.tree import Op
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import Objective

# Small enough for a bound in ε to say something on the shapes that a hunt reaches.
_WORKING_EPSILON = Fraction(1, 100)


def goals(question: Question) -> tuple[t.Test, ...]:
    """Expanded tests that are all true exactly on the witnesses, as far as the subject is an expression."""
    subject, shape = question.subject, question.space.shape
    found = _goals(subject.assume.tree, True, shape)
    if isinstance(subject, Objective) or subject.test.function:
        return found
    return found + _goals(subject.test.tree, subject.exists, shape)


@lru_cache(64)
def _goals(test: t.Test, wanted: bool, shape: Shape) -> tuple[t.Test, ...]:
    return tuple(_conjuncts(expand(test, shape), wanted))


def _conjuncts(test: t.Test, wanted: bool) -> Iterator[t.Test]:
    match test:
        case t.Not(inner):
            yield from _conjuncts(inner, not wanted)
        case t.All(tests) | t.AnyOf(tests) if isinstance(test, t.All) is wanted:
            for part in tests:
                yield from _conjuncts(part, wanted)
        case t.Compare(op, left, right) if not wanted and op is not Op.EQ:
            yield t.Compare(Op.LE if op is Op.LT else Op.LT, right, left)
        case _:
            yield test if wanted else t.Not(test)


def capped(question: Question) -> t.Compare | None:
    """The first goal of the form Q < bound or Q ≤ bound."""
    caps = (x for x in goals(question) if isinstance(x, t.Compare) and x.op is not Op.EQ)
    return next((cap for cap in caps if isinstance(cap.left, t.Quality)), None)


def steered(question: Question) -> t.Quality | None:
    """The Q whose smallness makes a witness: the objective, or the one that a claim's witness must cap."""
    # What is known of a small Q is about welfare that falls, and not about costs.
    if question.space.game_class.costs:
        return None
    cap = None if question.objective else capped(question)
    term = cap.left if cap else question.objective
    return term if isinstance(term, t.Quality) else None


def steering(question: Question) -> Question | None:
    """The question of how small that Q can be, at an ε where its bad games are likely witnesses."""
    if (quality := steered(question)) is None:
        return None
    space = replace(question.space, epsilon=_working_epsilon(question))
    objective = Objective.of_quality(replace(quality, enveloped=False), dynamics=question.dynamics)
    return Question(
        objective, space, MAX if question.needs_proxy else question.evaluator, dynamics=question.dynamics
    )


def _working_epsilon(question: Question) -> Fraction:
    """The greatest ε that the question allows; if it allows any, one at which bounds in ε bite."""
    for goal in goals(question):
        match goal:
            case t.Compare(_, t.Eps(None), t.Constant(value)) if value >= 0:
                return value if question.space.epsilon is None else min(value, question.space.epsilon)
    return _WORKING_EPSILON if question.space.epsilon is None else question.space.epsilon
