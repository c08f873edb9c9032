"""The proxy that an evaluator gives."""

import ast
import re
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from cxsearch.checker.operators import OPERATORS, strictly
from cxsearch.checker.reading import Rejected, Shape, Table, integer, number, require, syntax

FAMILIES = ("every", "every-bounded", "every-proxy")


def spelled(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def evaluator_name(text: str) -> str:
    """One spelling for each evaluator."""
    name, colon, numbers = text.lower().partition(":")
    if not colon:
        return " ".join(text.split()) if {"(", "["} & set(text) else name.strip()
    return name.strip() + ":" + ",".join(str(number(x)) for x in re.split("[,;]", numbers))


def evaluate(name: str, row: Table, hidden: Shape = ()) -> Fraction:
    """An evaluator on the payoffs of the hidden players' joint actions, of which each has `hidden` many."""
    kind, colon, tail = name.partition(":")
    given, x = [number(word) for word in tail.split(",")] if colon else [], sorted(row)
    if kind == "hurwicz":
        (optimism,) = given
        require(0 <= optimism <= 1, "the hurwicz weight is outside [0, 1]")
        return optimism * x[-1] + (1 - optimism) * x[0]
    if kind == "owa":
        return sum((weight * payoff for weight, payoff in zip(given, x, strict=True)), Fraction(0))
    if kind == "assume":
        return dict(zip(product(*map(range, hidden)), row, strict=True))[(integer(*given),) * len(hidden)]
    if kind == "belief":
        require(min(given) >= 0 and sum(given) == 1 and {*hidden} == {len(given)}, "the belief is no mixture")
        chances = map(prod, product(given, repeat=len(hidden)))
        return sum((chance * payoff for chance, payoff in zip(chances, row, strict=True)), Fraction(0))
    return OF_SORTED[name](x) if name in OF_SORTED else piecewise(name, x)


OF_SORTED: dict[str, Callable[[Table], Fraction]] = {
    "min": min,
    "max": max,
    "sum": lambda x: sum(x[1:], x[0]),
    "mean": lambda x: sum(x[1:], x[0]) / len(x),
    "median": lambda x: (x[(len(x) - 1) // 2] + x[len(x) // 2]) / 2,
}


def piecewise(source: str, x: Table) -> Fraction:
    """An evaluator that is an expression in the sorted payoffs."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float()):
                return number(source[node.col_offset : node.end_col_offset])
            case ast.Call(ast.Name(name), [ast.Name("x")], []):
                return Fraction(len(x)) if name == "len" else OF_SORTED[name](x)
            case ast.Call(ast.Name("min" | "max" | "abs" as name), parts, []):
                return {"min": min, "max": max, "abs": abs}[name](*map(value, parts))  # type: ignore[operator]
            case ast.Subscript(ast.Name("x"), index):
                return x[integer(value(index))]
            case ast.UnaryOp(op, operand):
                return strictly(*OPERATORS[type(op)], value(operand))
            case ast.BinOp(left, op, right) if not isinstance(op, ast.Pow):
                return strictly(*OPERATORS[type(op)], value(left), value(right))
        raise Rejected(f"unknown evaluator {source!r}")

    return Fraction(value(syntax(source)))
