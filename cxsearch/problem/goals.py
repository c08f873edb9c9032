"""What a witness must satisfy, as a list of tests, and the Q that it should make small."""

from collections.abc import Iterator

from cxsearch.language import tree as t
from cxsearch.language.tree import Op
from cxsearch.problem.question import Objective, Question, Subject


def goals(subject: Subject) -> list[t.Test]:
    """Tests that are all true exactly on the witnesses, as far as the subject is an expression."""
    found = list(_conjuncts(subject.assume.tree, True))
    if not isinstance(subject, Objective) and not subject.test.predicate:
        found += _conjuncts(subject.test.tree, subject.exists)
    return found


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


def capped(subject: Subject) -> t.Compare | None:
    """The first goal of the form Q < bound or Q ≤ bound."""
    caps = (x for x in goals(subject) if isinstance(x, t.Compare) and x.op is not Op.EQ)
    return next((cap for cap in caps if isinstance(cap.left, t.Quality)), None)


def steered(question: Question) -> t.Quality | None:
    """The Q whose smallness makes a witness: the objective, or the one that a claim's witness must cap."""
    cap = None if question.objective else capped(question.subject)
    term = cap.left if cap else question.objective
    return term if isinstance(term, t.Quality) else None
