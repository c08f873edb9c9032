"""What one evaluator is, as against a family of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Table
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Shape
from cxsearch.solvers.linear import Lin, total
from cxsearch.solvers.model import Model


@dataclass(frozen=True)
class Single:
    """In each method, `hidden` holds the numbers of actions of the players whom the observer cannot see."""

    name: str
    invariance: ClassVar[Invariance] = Invariance.NONE

    def apply(self, rows: Table, hidden: Shape) -> Table:
        """The proxies. The last axis runs over the hidden players' joint actions."""
        raise NotImplementedError

    def encode(self, model: Model, payoffs: Sequence[Lin], hidden: Shape, name: str = "proxy_") -> Lin:
        """The proxy of one row of unknown payoffs."""
        raise NotImplementedError

    def check(self, hidden: Shape) -> None:
        """Raise ShapeError if it is written for other numbers of actions."""

    def remark(self, hidden: Shape) -> str | None:
        """In what way it falls short of a bounded acceptable evaluator, if the user may not know."""
        return None


@dataclass(frozen=True)
class Custom(Single):
    """A user's function from a sorted tuple of Fractions to a number."""

    function: Callable[[tuple[Fraction, ...]], Any]

    @classmethod
    def of(cls, function: Callable[[tuple[Fraction, ...]], Any]) -> "Custom":
        return cls(f"python:{getattr(function, '__name__', type(function).__name__)}", function)

    def apply(self, rows: Table, hidden: Shape) -> Table:
        multisets = Table(np.sort(rows.numerators).reshape(-1, rows.shape[-1]), rows.unit).tolist()
        proxies = np.fromiter((self.function(tuple(row)) for row in multisets), object)
        numerators, denominator = exact.over_denominator(proxies, f"the evaluator {self.name}")
        return Table(numerators.reshape(rows.shape[:-1]), Fraction(denominator))


def in_order(model: Model, payoffs: Sequence[Lin]) -> list[Lin]:
    """Least first, by bubble sort, whose comparisons do not depend on the values."""
    ordered = list(payoffs)
    for end in range(len(ordered) - 1, 0, -1):
        for k in range(end):
            pair = ordered[k : k + 2]
            greater = model.maximum(pair)
            ordered[k : k + 2] = total(pair) - greater, greater
    return ordered


def shortfall(name: str, count: int, acceptable: bool, bounded: bool) -> str | None:
    """The remark on an evaluator of `count` payoffs with these properties."""
    if not acceptable:
        return f"{name} is not acceptable (Definition 1): raising each of {count} payoffs need not raise it"
    if not bounded:
        return (
            f"{name} is acceptable but not bounded (Definition 1): it can leave the range of {count} payoffs"
        )
    return None
