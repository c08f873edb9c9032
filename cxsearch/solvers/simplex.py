"""The exact simplex method, for few rows and too many columns to list.

It maximises Σ gain·x over x ≥ 0, where the first row is at most 1 and every other row at most 0.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeVar

from cxsearch.runtime.budget import Budget

K = TypeVar("K")
Sparse = dict[int, Fraction]


@dataclass(frozen=True)
class Column(Generic[K]):
    key: K | None
    """None for a row's slack."""
    gain: Fraction
    entries: Mapping[int, Fraction]


@dataclass(frozen=True)
class Optimum(Generic[K]):
    value: Fraction | None
    """None if there is no limit."""
    point: dict[K, Fraction]
    """A corner; or, if there is no limit, a direction in which to go."""
    prices: list[Fraction]
    """For each row, at least 0. At these prices no column gains more than it costs, if there is a limit."""


Offers = Callable[[list[Fraction]], Iterable[Iterable[Column[K]]]]
"""Given the prices, batches of columns. If any column gains more than it costs, one batch must hold one."""


def maximise(rows: int, offers: Offers[K], budget: Budget) -> Optimum[K]:
    basis = [Column[K](None, Fraction(0), {r: Fraction(1)}) for r in range(rows)]
    inverse: list[Sparse] = [{r: Fraction(1)} for r in range(rows)]
    slacks, prices = list(basis), [Fraction(0)] * rows

    def profit(column: Column[K]) -> Fraction:
        return column.gain - sum(prices[r] * x for r, x in column.entries.items() if prices[r])

    def point(amounts: Iterable[tuple[Column[K], Fraction | None]]) -> dict[K, Fraction]:
        return {column.key: x for column, x in amounts if x and column.key is not None}

    pool: list[Column[K]] = []
    while True:
        budget.check()
        if not (pool := [column for column in (*pool, *slacks) if profit(column) > 0]):
            batches = ([column for column in batch if profit(column) > 0] for batch in offers(prices))
            if not (pool := next(filter(None, batches), [])):
                # The right-hand side is (1, 0, 0, ...), so the corner is the inverse's first column.
                amounts = (row.get(0) for row in inverse)
                return Optimum(prices[0], point(zip(basis, amounts, strict=True)), prices)
        entering = max(pool, key=profit)
        pool, gained = [column for column in pool if column.key is not None], profit(entering)
        rates = [
            sum((row[r] * x for r, x in entering.entries.items() if r in row), Fraction(0)) for row in inverse
        ]
        if not (limiting := [r for r in range(rows) if rates[r] > 0]):
            ray = [(entering, Fraction(1)), *zip(basis, (-rate for rate in rates), strict=True)]
            return Optimum(None, point(ray), prices)
        # Ties are broken by the later columns of the inverse, so the method never goes round in a circle.
        for k in range(rows):
            ratios = {r: inverse[r].get(k, 0) / rates[r] for r in limiting}
            least = min(ratios.values())
            if len(limiting := [r for r in limiting if ratios[r] == least]) == 1:
                break
        (leaving,) = limiting
        pivot = {k: x / rates[leaving] for k, x in inverse[leaving].items()}
        for r in (r for r in range(rows) if rates[r] and r != leaving):
            for k, x in pivot.items():
                if left := inverse[r].pop(k, 0) - rates[r] * x:
                    inverse[r][k] = left
        for k, x in pivot.items():
            prices[k] += gained * x
        basis[leaving], inverse[leaving] = entering, pivot
