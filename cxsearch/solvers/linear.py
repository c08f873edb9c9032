"""Linear expressions with exact coefficients, and Boolean formulas over their comparisons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, TypeAlias

Rational: TypeAlias = int | Fraction
Values: TypeAlias = Sequence[Any]
"""A solution: a Fraction or a bool for each variable, by index."""


class Lin:
    """Σ coefficient·variable + constant. Comparing two gives a formula."""

    __slots__ = ("constant", "terms")

    def __init__(self, constant: Rational = 0, terms: dict[int, Rational] | None = None) -> None:
        self.constant, self.terms = constant, terms or {}

    def _plus(self, other: "Lin | Rational", sign: int) -> "Lin":
        if not isinstance(other, Lin):
            return Lin(self.constant + sign * other, self.terms)
        terms = dict(self.terms)
        for index, coefficient in other.terms.items():
            if total := terms.pop(index, 0) + sign * coefficient:
                terms[index] = total
        return Lin(self.constant + sign * other.constant, terms)

    def __add__(self, other: "Lin | Rational") -> "Lin":
        return self._plus(other, 1)

    def __sub__(self, other: "Lin | Rational") -> "Lin":
        return self._plus(other, -1)

    def __mul__(self, factor: Rational) -> "Lin":
        if factor == 1:
            return self
        if factor == -1:
            return Lin(-self.constant, {index: -c for index, c in self.terms.items()})
        return Lin(self.constant * factor, {index: c * factor for index, c in self.terms.items() if factor})

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Rational) -> "Lin":
        return -self + other

    def __neg__(self) -> "Lin":
        return self * -1

    def __ge__(self, other: "Lin | Rational") -> "Formula":
        return _sign(self - other, False)

    def __gt__(self, other: "Lin | Rational") -> "Formula":
        return _sign(self - other, True)

    def __le__(self, other: "Lin | Rational") -> "Formula":
        return _sign(-self + other, False)

    def __lt__(self, other: "Lin | Rational") -> "Formula":
        return _sign(-self + other, True)

    def equals(self, other: "Lin | Rational") -> "Formula":
        return every([self >= other, self <= other])

    def at(self, values: Values) -> Fraction:
        # Most coefficients are ±1 and many values 0, and a product of Fractions is slow.
        value = self.constant
        for index, c in self.terms.items():
            if x := values[index]:
                value = value + x if c == 1 else value - x if c == -1 else value + c * x
        return Fraction(value)

    def key(self) -> tuple[Any, ...]:
        """Equal for equal expressions."""
        return (self.constant, *sorted(self.terms.items()))

    def cleared(self) -> "Lin":
        """A positive multiple with integer coefficients."""
        return self * lcm(self.constant.denominator, *(c.denominator for c in self.terms.values()))


def total(parts: Iterable[Lin]) -> Lin:
    constant: Rational = 0
    terms: dict[int, Rational] = {}
    for part in parts:
        constant += part.constant
        for index, coefficient in part.terms.items():
            terms[index] = terms.get(index, 0) + coefficient
    return Lin(constant, {index: c for index, c in terms.items() if c})


class _Open:
    """A formula that has no truth value until it is solved."""

    __slots__ = ()

    def __bool__(self) -> bool:
        # Python would take it to be true, and so drop a constraint without a word.
        raise TypeError("a formula is not True or False; join formulas with every, some, no and implies")


@dataclass(frozen=True, eq=False, slots=True)
class Atom(_Open):
    """`lin > 0` if strict, else `lin >= 0`."""

    lin: Lin
    strict: bool


@dataclass(frozen=True, slots=True)
class Flag(_Open):
    index: int
    positive: bool = True


@dataclass(frozen=True, eq=False, slots=True)
class And(_Open):
    parts: tuple["Formula", ...]


@dataclass(frozen=True, eq=False, slots=True)
class Or(_Open):
    parts: tuple["Formula", ...]


Formula: TypeAlias = bool | Atom | Flag | And | Or


def _sign(lin: Lin, strict: bool) -> Formula:
    if lin.terms:
        return Atom(lin, strict)
    return lin.constant > 0 if strict else lin.constant >= 0


def _join(kind: type[And] | type[Or], parts: Iterable[Formula]) -> Formula:
    neutral = kind is And
    kept: list[Formula] = []
    for part in parts:
        if isinstance(part, bool):
            if part is not neutral:
                return part
        elif isinstance(part, kind):
            kept += part.parts
        else:
            kept.append(part)
    return kind(tuple(kept)) if len(kept) > 1 else kept[0] if kept else neutral


def every(parts: Iterable[Formula]) -> Formula:
    return _join(And, parts)


def some(parts: Iterable[Formula]) -> Formula:
    return _join(Or, parts)


def no(formula: Formula) -> Formula:
    if isinstance(formula, Flag):
        return Flag(formula.index, not formula.positive)
    if isinstance(formula, Atom):
        return Atom(-formula.lin, not formula.strict)
    if isinstance(formula, bool):
        return not formula
    return (Or if isinstance(formula, And) else And)(tuple(map(no, formula.parts)))


def implies(condition: Formula, consequence: Formula) -> Formula:
    return some([no(condition), consequence])


def holds(formula: Formula, values: Values) -> bool:
    if isinstance(formula, Flag):
        return bool(values[formula.index]) is formula.positive
    if isinstance(formula, Atom):
        return formula.lin.at(values) > 0 if formula.strict else formula.lin.at(values) >= 0
    if isinstance(formula, bool):
        return formula
    return (all if isinstance(formula, And) else any)(holds(part, values) for part in formula.parts)


def reasons(formula: Formula, values: Values) -> Iterator[Atom]:
    """Comparisons that keep a true formula true, for as long as the flags keep their values."""
    if isinstance(formula, Atom):
        yield formula
    elif isinstance(formula, And):
        for part in formula.parts:
            yield from reasons(part, values)
    elif isinstance(formula, Or):
        flags_first = sorted(formula.parts, key=lambda part: not isinstance(part, Flag))
        yield from reasons(next(part for part in flags_first if holds(part, values)), values)
