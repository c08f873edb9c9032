"""How much a witness of a claim must lose, in units of its own eps."""

from fractions import Fraction

from cxsearch.language import tree as t
from cxsearch.language.tree import Op
from cxsearch.problem.bound import Bound
from cxsearch.problem.goals import capped, goals
from cxsearch.problem.question import Question

Linear = tuple[Fraction, Fraction]
"""A constant, and a multiple of eps."""


def in_own_units(question: Question) -> Bound | None:
    """Where a witness's Q would lie if its loss were scaled to eps = 1; None unless that is below 1.

    A game whose eps is 0 and whose Q is below 1 loses any multiple of a unit that is small enough.
    """
    if (cap := capped(question)) is None or (line := _linear(cap.right)) is None or line[0] > 1:
        return None
    (start, slope), most = line, question.space.epsilon
    if cap.op is Op.LE and start == 1 and not any(map(_says_eps_is_positive, goals(question))):
        return None
    loss = -slope + ((1 - start) / most if most else 0)
    return Bound(1 - loss, cap.op is Op.LE) if loss > 0 else None


def _says_eps_is_positive(goal: t.Test) -> bool:
    match goal:
        case t.Compare(op, t.Constant(low), t.Eps(None)):
            return low > 0 or (low == 0 and op is Op.LT)
    return False


def _linear(term: t.NumberTerm) -> Linear | None:
    match term:
        case t.Constant(value):
            return value, Fraction(0)
        case t.Eps(None):
            return Fraction(0), Fraction(1)
        case t.Arithmetic(op, left, right) if (x := _linear(left)) and (y := _linear(right)):
            if op in (Op.ADD, Op.SUB):
                sign = 1 if op is Op.ADD else -1
                return x[0] + sign * y[0], x[1] + sign * y[1]
            if op is Op.MUL and not x[1] * y[1]:
                return x[0] * y[0], x[0] * y[1] + x[1] * y[0]
            if op is Op.DIV and y[0] and not y[1]:
                return x[0] / y[0], x[1] / y[0]
    return None
