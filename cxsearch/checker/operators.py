"""What the signs of an expression mean. Undefined is None, and tests follow Kleene."""

import ast
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any

from cxsearch.checker.reading import Rejected, integer, number, require


def power(base: Fraction, exponent: Fraction) -> Fraction | None:
    size = (base.numerator * base.denominator).bit_length() - 1
    require(size * abs(exponent) <= 10**7, "a power is too long")
    return None if base == 0 and exponent < 0 else base ** integer(exponent)


# A number is a Fraction, a profile an int, a set a frozenset, and a list of numbers a tuple.
COLLECTIONS = (frozenset, tuple)
OPERATORS: dict[type, tuple[Any, Callable[..., Any]]] = {
    ast.Add: (Fraction, operator.add),
    ast.Mult: (Fraction, operator.mul),
    ast.Div: (Fraction, lambda a, b: a / b if b else None),
    ast.Pow: (Fraction, power),
    ast.BitAnd: (COLLECTIONS, lambda a, b: type(a)(dict.fromkeys(x for x in a if x in b))),
    ast.BitOr: (COLLECTIONS, lambda a, b: type(a)(dict.fromkeys([*a, *b]))),
    ast.Sub: (
        (Fraction, *COLLECTIONS),
        lambda a, b: a - b if type(a) is not tuple else tuple(dict.fromkeys(x for x in a if x not in b)),
    ),
    ast.Lt: ((Fraction, frozenset), operator.lt),
    ast.LtE: ((Fraction, frozenset), operator.le),
    ast.Eq: ((Fraction, frozenset, int), operator.eq),
    ast.NotEq: ((Fraction, frozenset, int), operator.ne),
    ast.GtE: ((Fraction, frozenset), operator.ge),
    ast.Gt: ((Fraction, frozenset), operator.gt),
    ast.USub: (Fraction, operator.neg),
    ast.UAdd: (Fraction, operator.pos),
    ast.Not: (bool, operator.not_),
}


def typed(kind: Any, *values: Any) -> tuple[Any, ...]:
    known = [x for x in values if x is not None]
    require(all(isinstance(x, kind) and type(x) is type(known[0]) for x in known), "the claim mixes kinds")
    return values


def strictly(kind: Any, function: Callable[..., Any], *values: Any) -> Any:
    """Undefined if any argument is."""
    return None if any(x is None for x in typed(kind, *values)) else function(*values)


def connect(decisive: bool, tests: Iterable[Any]) -> bool | None:
    """Kleene's `or` if `decisive`, else his `and`. It reads no further than it must."""
    result: bool | None = not decisive
    for test in tests:
        if typed(bool, test)[0] is decisive:
            return bool(decisive)
        result = None if test is None else result
    return result


def negated(test: bool | None) -> Any:
    return strictly(bool, operator.not_, test)


def arithmetic(source: str, **names: Fraction) -> Fraction:
    """An entry of a formula, or a function of the load k. A lone * is a cell that only has to be low."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float()):
                return number(source[node.col_offset : node.end_col_offset])
            case ast.Name(name):
                return names[name]
            case ast.Call(ast.Name("min" | "max" | "abs" as name), parts, []):
                return {"min": min, "max": max, "abs": abs}[name](*map(value, parts))  # type: ignore[operator]
            case ast.IfExp(ast.Compare(first, orders, others), then, otherwise):
                steps = zip(orders, pairwise(map(value, (first, *others))), strict=True)
                return value(then if all(OPERATORS[type(op)][1](*pair) for op, pair in steps) else otherwise)
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)][1](value(operand))
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)][1](value(left), value(right))
        raise Rejected(f"{source!r} is not arithmetic")

    return Fraction(0 if source == "*" else value(ast.parse(source, mode="eval").body))
