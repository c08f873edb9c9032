"""Numbers and games that depend on ε, and on a small δ that breaks ties."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import inf, isqrt

import numpy as np

from cxsearch.errors import InputError, brief
from cxsearch.games import exact
from cxsearch.games.exact import Array, table_of
from cxsearch.games.game import Game
from cxsearch.games.shapes import Shape
from cxsearch.games.structures.structure import Structure

_ZERO, _ONE = Fraction(0), Fraction(1)
_TERM = re.compile(r"([-+]?)(?:(\d+)|(?:(\d+)\*)?(eps|delta))(?:/([1-9]\d*))?")
LOW = "*"


@dataclass(frozen=True)
class Affine:
    constant: Fraction = _ZERO
    eps: Fraction = _ZERO
    delta: Fraction = _ZERO

    @classmethod
    def through(cls, x: Fraction, y: Fraction, other_x: Fraction, other_y: Fraction) -> "Affine":
        slope = (other_y - y) / (other_x - x)
        return cls(y - slope * x, slope)

    @classmethod
    def parse(cls, text: object) -> "Affine":
        """The reverse of `str`."""
        parts, terms = dict.fromkeys(["", "eps", "delta"], _ZERO), re.split(r"(?<=.)(?=[-+])", str(text))
        for match in (_TERM.fullmatch(term.replace(" ", "")) for term in terms):
            if match is None:
                raise InputError(f"{brief(text)} is not a sum of multiples of 1, eps and delta")
            sign, number, factor, name, below = match.groups("")
            parts[name] += exact.rational(f"{sign}{number or factor or 1}/{below or 1}")
        return cls(*parts.values())

    def at(self, eps: Fraction, delta: Fraction = _ZERO) -> Fraction:
        return self.constant + self.eps * eps + self.delta * delta

    def times(self, factor: Fraction) -> "Affine":
        return Affine(self.constant * factor, self.eps * factor, self.delta * factor)

    def __str__(self) -> str:
        """In the claim language: `1 - 7*eps/3 + delta`."""
        terms = []
        for x, name in ((self.constant, ""), (self.eps, "eps"), (self.delta, "delta")):
            top = (
                str(abs(x.numerator)) if not name else f"{abs(x.numerator)}*" * (abs(x.numerator) != 1) + name
            )
            terms += [(x < 0, top + f"/{x.denominator}" * (x.denominator != 1))] * (x != 0)
        text = "".join(f" {'-' if negative else '+'} {size}" for negative, size in terms)
        return text.removeprefix(" + ").replace(" - ", "-", text.startswith(" - ")) or "0"


@dataclass(frozen=True)
class Curve:
    """A ratio of two lines in ε. Equal curves are written alike, and the denominator is positive in use."""

    top: Affine
    bottom: Affine = Affine(_ONE)

    @classmethod
    def of(cls, top: Affine, bottom: Affine) -> "Curve":
        if top.constant * bottom.eps == top.eps * bottom.constant:
            return cls(Affine(top.constant / bottom.constant if bottom.constant else top.eps / bottom.eps))
        scale = 1 / abs(bottom.constant or bottom.eps)
        return cls(top.times(scale), bottom.times(scale))

    @classmethod
    def parse(cls, text: object) -> "Curve":
        ratio = re.fullmatch(r"\(?(.*?)\)?/\((.*)\)", str(text))
        return cls(*map(Affine.parse, ratio.groups() if ratio else [text]))

    @property
    def flat(self) -> bool:
        return not (self.top.eps or self.bottom.eps)

    @property
    def falls(self) -> bool:
        return self.top.eps * self.bottom.constant < self.top.constant * self.bottom.eps

    def at(self, eps: Fraction) -> Fraction | float:
        top, bottom = self.top.at(eps), self.bottom.at(eps)
        return top / bottom if bottom else inf if top > 0 else -inf

    def times(self, sign: int) -> "Curve":
        return Curve(self.top.times(Fraction(sign)), self.bottom)

    def crossings(self, other: "Curve") -> list[Fraction]:
        """The rational ε at which the two are equal."""
        left, right = (
            (p.eps * q.eps, p.eps * q.constant + p.constant * q.eps, p.constant * q.constant)
            for p, q in ((self.top, other.bottom), (other.top, self.bottom))
        )
        a, b, c = (x - y for x, y in zip(left, right, strict=True))
        if not a:
            return [-c / b] if b else []
        square = b * b - 4 * a * c
        root = Fraction(isqrt(abs(square.numerator)), isqrt(square.denominator))
        return [(sign * root - b) / (2 * a) for sign in (1, -1)] if root * root == square else []

    def __str__(self) -> str:
        top = str(self.top)
        return (
            top if self.bottom == Affine(_ONE) else f"{top if top.isalnum() else f'({top})'}/({self.bottom})"
        )


@dataclass(frozen=True)
class Interval:
    """Of ε. It has no upper end if `high` is None."""

    low: Fraction
    high: Fraction | None
    has_low: bool = False
    has_high: bool = True

    def __contains__(self, eps: Fraction) -> bool:
        above = eps > self.low or (self.has_low and eps == self.low)
        return above and (self.high is None or eps < self.high or (self.has_high and eps == self.high))

    def holds(self, other: "Interval") -> bool:
        ends = (other.low, other.has_low), (other.high, other.has_high)
        within = self.low <= other.low and (
            self.high is None or (other.high is not None and other.high <= self.high)
        )
        return within and all(end in self for end, has in ends if has and end is not None)

    def share(self, part: Fraction) -> Fraction:
        """The ε that lies this part of the way up; with no upper end, of the way to one more."""
        return self.low + part * (1 if self.high is None else self.high - self.low)

    @property
    def middle(self) -> Fraction:
        return self.share(Fraction(1, 2))

    def __str__(self) -> str:
        """As a test in the claim language."""
        if self.low == self.high:
            return f"eps == {self.low}"
        if self.high is None:
            return f"eps >{'=' * self.has_low} {self.low}"
        return f"{self.low} <{'=' * self.has_low} eps <{'=' * self.has_high} {self.high}"


@dataclass(frozen=True)
class SymbolicGame:
    """A game for each ε of an interval, and each δ above 0 and below all of `delta_below`."""

    shape: Shape
    tables: tuple[tuple[Affine, ...], ...]
    """W and then each utility, by flat index."""
    delta_below: tuple[Affine, ...]
    """Empty if δ plays no part."""
    low: frozenset[int] = frozenset()
    """The profiles at which W is 0, but might as well be a little more."""
    structure: Structure | None = None
    """What the tables are made from, with entries like theirs."""
    costs: bool = False

    def small_delta(self, eps: Fraction) -> Fraction:
        """A δ that is allowed."""
        return min((limit.at(eps) for limit in self.delta_below), default=_ZERO) / 2

    def at(self, eps: Fraction, delta: Fraction | None = None) -> Game:
        delta = self.small_delta(eps) if delta is None else delta
        if self.structure:
            return Game.from_structure(self.structure.map(lambda x: x.at(eps, delta)))
        welfare, *utilities = (
            table_of(np.array([x.at(eps, delta) for x in table], object).reshape(self.shape))
            for table in self.tables
        )
        return Game.from_tables(utilities, welfare, costs=self.costs)

    def texts(self) -> list[Array]:
        """W and the utilities as expressions."""
        return [
            np.array(
                [LOW if a in self.low and x == Affine() else str(x) for a, x in enumerate(table)], object
            ).reshape(self.shape)
            for table in self.tables
        ]
