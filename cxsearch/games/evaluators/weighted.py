"""Evaluators that are weighted sums of the sorted payoffs. The lemmas know most about these."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm, prod

import numpy as np

from cxsearch.errors import ShapeError
from cxsearch.games import exact
from cxsearch.games.evaluators.single import Single, in_order, shortfall
from cxsearch.games.exact import Table
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Shape
from cxsearch.solvers.linear import Lin, total
from cxsearch.solvers.model import Model


@dataclass(frozen=True)
class Weighted(Single):
    # It sees a multiset, and adding a constant to the payoffs adds a constant to the proxy.
    invariance = Invariance.ALL

    def weights(self, count: int) -> list[Fraction]:
        """The weight of each of `count` payoffs, least payoff first."""
        raise NotImplementedError

    def apply(self, rows: Table, hidden: Shape) -> Table:
        weights = self.weights(rows.shape[-1])
        return dot(Table(np.sort(rows.numerators), rows.unit) if len(set(weights)) > 1 else rows, weights)

    def encode(self, model: Model, payoffs: Sequence[Lin], hidden: Shape, name: str = "proxy_") -> Lin:
        weights = self.weights(len(payoffs))
        # What all the inner payoffs share needs no sorting.
        shared = weights[len(weights) // 2] if len(weights) > 2 or len(set(weights)) == 1 else Fraction(0)
        weights, even = [w - shared for w in weights], total(payoffs) * shared
        if any(weights[1:-1]):
            return even + total(x * w for x, w in zip(in_order(model, payoffs), weights, strict=True))
        least = -model.maximum([-x for x in payoffs], f"minus_min_{name}") if weights[0] else Lin()
        greatest = model.maximum(payoffs, f"max_{name}") if weights[-1] else Lin()
        return even + least * weights[0] + greatest * weights[-1]

    def check(self, hidden: Shape) -> None:
        self.weights(prod(hidden))

    def acceptable(self, count: int) -> bool:
        return min(self.weights(count)) >= 0 and any(self.weights(count))

    def errors(self, count: int) -> tuple[Fraction, Fraction]:
        """By what shares of the payoffs' range the proxy, once scaled, can lie under and over a payoff."""
        weights = self.weights(count)
        return 1 - weights[-1] / sum(weights), 1 - weights[0] / sum(weights)

    def remark(self, hidden: Shape) -> str | None:
        count = prod(hidden)
        return shortfall(self.name, count, self.acceptable(count), sum(self.weights(count)) == 1)


@dataclass(frozen=True)
class Named(Weighted):
    """max, min, mean, sum, median and hurwicz:A."""

    def weights(self, count: int) -> list[Fraction]:
        if self.name in ("sum", "mean"):
            return [Fraction(1, 1 if self.name == "sum" else count)] * count
        weights = [Fraction(0)] * count
        if self.name == "median":
            low, high, optimism = (count - 1) // 2, count // 2, Fraction(1, 2)
        else:
            low, high = 0, count - 1
            optimism = Fraction({"max": "1", "min": "0"}.get(self.name) or self.name.removeprefix("hurwicz:"))
        weights[low] += 1 - optimism
        weights[high] += optimism
        return weights

    def check(self, hidden: Shape) -> None:
        """Each takes any number of payoffs."""

    def remark(self, hidden: Shape) -> None:
        """All are acceptable, and the paper itself says that sum is not bounded."""


@dataclass(frozen=True)
class Owa(Weighted):
    """An ordered weighted average."""

    given: tuple[Fraction, ...]

    def weights(self, count: int) -> list[Fraction]:
        if count != len(self.given):
            raise ShapeError(
                f"the evaluator {self.name} has {len(self.given)} weight(s), but the observer cannot tell "
                f"{count} payoff(s) apart; give one weight for each joint action of the hidden players"
            )
        return list(self.given)


def dot(rows: Table, weights: Sequence[Fraction]) -> Table:
    """The weighted sum along the last axis."""
    denominator = lcm(*{w.denominator for w in weights})
    whole = [w.numerator * (denominator // w.denominator) for w in weights]
    values = exact.roomy(rows.numerators, sum(map(abs, whole)))
    return Table(values @ np.array(whole, values.dtype), rows.unit * denominator)
