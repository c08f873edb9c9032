"""Evaluators written as piecewise linear expressions in the sorted payoffs `x`."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import prod
from typing import Any

import numpy as np

from cxsearch.errors import LimitError, ShapeError, brief
from cxsearch.games import exact
from cxsearch.games.evaluators.single import Single, in_order, shortfall
from cxsearch.games.evaluators.weighted import Named, Weighted
from cxsearch.games.exact import Table
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Shape
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import Formula, Lin, every, some
from cxsearch.solvers.model import Model, Range
from cxsearch.source import MAX_LEVELS, TOO_DEEP, Source, plain

_OF_ALL = ("max", "min", "mean", "sum", "median")
_VOCABULARY = (
    "an evaluator is made of max(x), min(x), mean(x), sum(x), median(x), len(x), x[k], numbers, + - * /, "
    "abs, and max or min of several of these"
)
_REMARK_WORK = 1

Greatest = Callable[[Sequence[Any]], Any]


class _Kind(IntEnum):
    CONSTANT, WEIGHTED_SUM, PIECEWISE = range(3)


@lru_cache(64)
def _syntax(text: str) -> tuple[Source, ast.expr]:
    source = Source(text, "evaluator")
    return source, source.syntax()


def _kind(source: Source, node: ast.expr, level: int = 0) -> _Kind:
    """How the expression depends on the payoffs. Whatever is not allowed raises an error."""
    if level >= MAX_LEVELS:
        raise LimitError(TOO_DEEP)

    def kinds(*nodes: ast.expr) -> list[_Kind]:
        return [_kind(source, x, level + 1) for x in nodes]

    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            exact.rational(source.at(node).text.replace("_", ""))
            return _Kind.CONSTANT
        case ast.Call(ast.Name(name), [ast.Name("x")], []) if name in (*_OF_ALL, "len"):
            return _Kind.CONSTANT if name == "len" else _Kind.WEIGHTED_SUM
        case ast.Subscript(ast.Name("x"), index) if kinds(index) == [_Kind.CONSTANT]:
            return _Kind.WEIGHTED_SUM
        case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
            return kinds(operand)[0]
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            a, b = kinds(left, right)
            return a if a == b else _Kind.PIECEWISE
        case ast.BinOp(left, ast.Mult() | ast.Div() as op, right):
            a, b = kinds(left, right)
            if b and (a or isinstance(op, ast.Div)):
                raise source.at(node).error(
                    "this is not piecewise linear; multiply and divide by numbers only"
                )
            return max(a, b)
        case ast.Call(ast.Name("abs"), [_] as parts, []) | ast.Call(
            ast.Name("max" | "min"), [_, _, *_] as parts, []
        ):
            return _Kind.PIECEWISE if any(kinds(*parts)) else _Kind.CONSTANT
    raise source.at(node).error(f"{brief(source.at(node).text)} cannot stand here; {_VOCABULARY}")


def _value(text: str, x: Sequence[Any], greatest: Greatest) -> Any:
    """The expression on sorted payoffs, which may be unknowns or columns of numbers."""
    source, root = _syntax(text)

    def most(values: list[Any]) -> Any:
        return max(values) if all(isinstance(v, Fraction) for v in values) else greatest(values)

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant():
                return exact.rational(source.at(node).text.replace("_", ""))
            case ast.Call(ast.Name("len")):
                return Fraction(len(x))
            case ast.Call(ast.Name(name), [ast.Name()]):
                return sum(payoff * w for payoff, w in zip(x, Named(name).weights(len(x)), strict=True) if w)
            case ast.Subscript(_, index):
                if (k := value(index)).denominator != 1 or not -len(x) <= k < len(x):
                    raise source.at(node).error(f"x has {len(x)} payoff(s), counted from 0", ShapeError)
                return x[int(k)]
            case ast.UnaryOp(sign, operand):
                return value(operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                return value(left) + value(right) * (-1 if isinstance(op, ast.Sub) else 1)
            case ast.BinOp(left, ast.Mult(), right):
                return value(left) * value(right)
            case ast.BinOp(left, _, right):
                if not (divisor := value(right)):
                    raise source.at(node).error(f"with {len(x)} payoff(s) this divides by zero", ShapeError)
                return value(left) * (1 / divisor)
            case ast.Call(ast.Name("abs"), [part]):
                return most([inner := value(part), inner * -1])
            case ast.Call(ast.Name(name), parts):
                sign_ = 1 if name == "max" else -1
                return most([value(part) * sign_ for part in parts]) * sign_
        raise AssertionError(node)

    return value(root)


@dataclass(frozen=True)
class _Column:
    """One number for each row of payoffs, with exact arithmetic on all at once."""

    table: Table

    @staticmethod
    def joined(join: np.ufunc, *parts: "_Column | Fraction | int") -> "_Column":
        tables = [x.table if isinstance(x, _Column) else exact.table_of(np.array([x], object)) for x in parts]
        numerators, unit = exact.common(tables)
        return _Column(Table(exact.narrow(join(*numerators)), Fraction(unit)))

    def __add__(self, other: "_Column | Fraction | int") -> "_Column":
        return self.joined(np.add, self, other)

    def __mul__(self, factor: Fraction | int) -> "_Column":
        return _Column(
            Table(exact.times(self.table.numerators, factor.numerator), self.table.unit * factor.denominator)
        )

    __radd__, __rmul__ = __add__, __mul__


def _unknowns(count: int) -> list[Lin]:
    return [Lin(0, {k: 1}) for k in range(count)]


@dataclass(frozen=True)
class LinearExpression(Weighted):
    def weights(self, count: int) -> list[Fraction]:
        form: Lin = _value(self.name, _unknowns(count), max)
        return [Fraction(form.terms.get(k, 0)) for k in range(count)]


@dataclass(frozen=True)
class PiecewiseExpression(Single):
    # It sees a multiset, but it may treat shifted payoffs in another way.
    invariance = Invariance.LABELS | Invariance.COPIES

    def apply(self, rows: Table, hidden: Shape) -> Table:
        x = [_Column(Table(column, rows.unit)) for column in np.moveaxis(np.sort(rows.numerators), -1, 0)]
        # An expression that is constant still gives a proxy for each row.
        proxies: _Column = x[0] * Fraction(0) + _value(
            self.name, x, partial(reduce, partial(_Column.joined, np.maximum))
        )
        return proxies.table

    def encode(self, model: Model, payoffs: Sequence[Lin], hidden: Shape, name: str = "proxy_") -> Lin:
        return self._of_sorted(model, in_order(model, payoffs))

    def _of_sorted(self, model: Model, x: Sequence[Lin]) -> Lin:
        proxy: Lin = Lin() + _value(self.name, x, lambda parts: model.maximum([Lin() + p for p in parts]))
        return proxy

    def check(self, hidden: Shape) -> None:
        _value(self.name, [Fraction(0)] * prod(hidden), max)

    def remark(self, hidden: Shape) -> str | None:
        from cxsearch.solvers.z3_reals import Reals

        model, count = Model(Budget(_REMARK_WORK)), prod(hidden)
        low, high = ([model.real(Range(0, 1)) for _ in range(count)] for _ in range(2))
        model.add(*(row[k - 1] <= row[k] for row in (low, high) for k in range(1, count)))
        f, raised = (self._of_sorted(model, row) for row in (low, high))
        faults: list[Formula] = [
            every([*(x < y for x, y in zip(low, high, strict=True)), f >= raised]),
            some([f < low[0], f > low[-1]]),
        ]
        try:
            return shortfall(self.name, count, *(Reals(model).solve([fault]) is None for fault in faults))
        except Undecided:
            return f"it was not decided whether {self.name} is acceptable and bounded (Definition 1)"


def parse_expression(text: str) -> Single:
    source, root = _syntax(plain(text))
    return (LinearExpression if _kind(source, root) is _Kind.WEIGHTED_SUM else PiecewiseExpression)(
        source.text
    )
