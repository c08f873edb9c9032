"""A number for each load k ≥ 1, as users type it: an expression in k, or a list."""

import ast
import operator
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from cxsearch.errors import InputError, LimitError, ShapeError, brief
from cxsearch.games import exact
from cxsearch.source import MAX_LEVELS, TOO_DEEP, Source, plain

Curve = tuple[Fraction, ...]
"""By load, from 0. An unused resource counts for nothing, so the first is 0."""

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Pow: operator.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_VOCABULARY = "write it with k, numbers, + - * / **, min, max, abs, and `x if k <= 2 else y`"


def spelled(given: object, what: str) -> str:
    """One spelling of a list, which may be a sequence or text. An expression stays as it is."""
    if isinstance(given, str) and ("k" in given.lower() or not given.strip()):
        return plain(given).lower()
    if callable(given):
        raise InputError(f'{what} is a Python function; give text such as "min(k, 2)", or a list of numbers')
    words = re.findall(r"[^\s,;()\[\]]+", re.sub(r"\s*/\s*", "/", given)) if isinstance(given, str) else given
    numbers = words if isinstance(words, Iterable) else [words]
    return ",".join(str(exact.rational(x, f"{what}, which has no k and so is a list:")) for x in numbers)


def length(text: str) -> int:
    """Of a list; 0 for an expression or a name."""
    return 0 if not text or any(map(str.isalpha, text)) else text.count(",") + 1


@lru_cache(256)
def curve(text: str, what: str, agents: int) -> Curve:
    """A single number serves every load."""
    if (count := length(text)) > 1 and count < agents:
        raise ShapeError(
            f"the {what} {brief(text)} is undefined at k = {count + 1}, but there are {agents} agents"
        )
    if count:
        return Fraction(0), *(exact.rationals(text, what) * agents)[:agents]
    source = Source(text, what)
    root = source.syntax()
    return Fraction(0), *(_value(source, root, Fraction(k)) for k in range(1, agents + 1))


def _value(source: Source, node: ast.expr, k: Fraction, level: int = 0) -> Fraction:
    if level >= MAX_LEVELS:
        raise LimitError(TOO_DEEP)

    def value(part: ast.expr) -> Fraction:
        return _value(source, part, k, level + 1)

    place = source.at(node)
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return exact.rational(place.text.replace("_", ""))
        case ast.Name("k"):
            return k
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return Fraction(_OPERATORS[type(sign)](value(operand)))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            a, b = value(left), value(right)
            if isinstance(op, ast.Pow) and b.denominator != 1:
                raise place.error(f"at k = {k} the exponent is {b}; numbers are exact, so it must be whole")
            if isinstance(op, ast.Pow) and abs(b) * (a.numerator * a.denominator).bit_length() > 10**5:
                raise place.error(f"at k = {k} this passes the limit of 1,000 digits", LimitError)
            try:
                return exact.rational(_OPERATORS[type(op)](a, b), f"at k = {k}, the {source.role}")
            except ZeroDivisionError:
                raise place.error(f"this is undefined at k = {k}, where it divides by zero") from None
        case ast.Call(ast.Name("abs"), [part], []):
            return abs(value(part))
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as parts, []):
            return (min if name == "min" else max)(map(value, parts))
        case ast.IfExp(ast.Compare(first, orders, others), then, otherwise) if all(
            type(order) in _OPERATORS for order in orders
        ):
            steps = zip(orders, pairwise(map(value, (first, *others))), strict=True)
            return value(then if all(_OPERATORS[type(order)](*pair) for order, pair in steps) else otherwise)
    raise place.error(f"{brief(place.text)} cannot stand here; {_VOCABULARY}", InputError)
