"""Evaluators (Definition 1): how an observer turns the multiset of her possible payoffs into a proxy."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from math import lcm
from typing import Any, ClassVar

import numpy as np

from cxsearch.errors import InputError, brief, choice
from cxsearch.games import exact
from cxsearch.games.exact import Table
from cxsearch.games.invariance import Invariance


@dataclass(frozen=True)
class Weighted:
    """A built-in evaluator. Each is a weighted sum of the sorted payoffs, which is all a solver needs."""

    name: str
    # It sees a multiset, and adding a constant to the payoffs adds a constant to the proxy.
    invariance: ClassVar[Invariance] = Invariance.ALL

    def weights(self, count: int) -> list[Fraction]:
        """The weight of each of `count` payoffs, least payoff first."""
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

    def integer_weights(self, count: int) -> tuple[list[int], int]:
        weights = self.weights(count)
        denominator = lcm(*{w.denominator for w in weights})
        return [w.numerator * (denominator // w.denominator) for w in weights], denominator

    def __call__(self, payoffs: Iterable[Fraction]) -> Fraction:
        ordered = sorted(payoffs)
        return sum((w * x for w, x in zip(self.weights(len(ordered)), ordered, strict=True)), Fraction(0))

    def apply(self, rows: Table) -> Table:
        """The proxy of each multiset along the last axis."""
        weights, denominator = self.integer_weights(rows.shape[-1])
        values = exact.roomy(rows.numerators, sum(weights))
        if len(set(weights)) > 1:
            values = np.sort(values)
        return Table(values @ np.array(weights, values.dtype), rows.unit * denominator)


@dataclass(frozen=True)
class Custom:
    """A user's function from a sorted tuple of Fractions to a number."""

    function: Callable[[tuple[Fraction, ...]], Any]
    invariance: ClassVar[Invariance] = Invariance.NONE

    @property
    def name(self) -> str:
        return f"python:{getattr(self.function, '__name__', type(self.function).__name__)}"

    def apply(self, rows: Table) -> Table:
        multisets = Table(np.sort(rows.numerators).reshape(-1, rows.shape[-1]), rows.unit).tolist()
        proxies = np.fromiter((self.function(tuple(row)) for row in multisets), object)
        numerators, denominator = exact.over_denominator(proxies, f"the evaluator {self.name}")
        return Table(numerators.reshape(rows.shape[:-1]), Fraction(denominator))


class Family(Enum):
    """All evaluators of a kind."""

    ACCEPTABLE = "every"
    BOUNDED = "every-bounded"
    PROXY = "every-proxy"

    @property
    def invariance(self) -> Invariance:
        """A member sees only multisets, but it may treat shifted payoffs in quite another way."""
        return Invariance.LABELS | Invariance.COPIES


Evaluator = Weighted | Custom | Family
EvaluatorLike = str | Evaluator | Callable[[tuple[Fraction, ...]], Any]

MAX = Weighted("max")
DEFAULT_EVALUATORS = ("max", "min", "mean", "sum")
_NAMES = (*DEFAULT_EVALUATORS, "median", "hurwicz:A", *(family.value for family in Family))


def parse_evaluator(evaluator: EvaluatorLike) -> Evaluator:
    if isinstance(evaluator, Evaluator):
        return evaluator
    if callable(evaluator):
        return Custom(evaluator)
    head, _, tail = str(evaluator).partition(":")
    if head.strip().lower() == "hurwicz":
        if not tail or not 0 <= (optimism := exact.rational(tail, "the hurwicz weight")) <= 1:
            raise InputError(f"evaluator {brief(evaluator)}: write hurwicz:A with A from 0 to 1")
        return Weighted(f"hurwicz:{optimism}")
    name = choice("evaluator", evaluator, _NAMES)
    return Family(name) if name.startswith("every") else Weighted(name)


def parse_evaluators(given: EvaluatorLike | Iterable[EvaluatorLike] | None) -> tuple[Evaluator, ...]:
    """One evaluator or several; none means max, min, mean and sum."""
    if given is None:
        given = ()
    elif isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    return tuple(dict.fromkeys(map(parse_evaluator, list(given) or DEFAULT_EVALUATORS)))


def name_of(evaluator: Evaluator) -> str:
    return evaluator.value if isinstance(evaluator, Family) else evaluator.name
