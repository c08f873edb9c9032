"""Small whole numbers as flags, so that a solver compares and counts them with no arithmetic."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cxsearch.solvers.linear import Formula, implies, no, some
from cxsearch.solvers.model import Model


class Unary:
    """A number from `low` to `high`, with a flag for each value that it may reach."""

    def __init__(self, model: Model, low: int, high: int, name: str) -> None:
        self._low, self._high = low, high
        self._reaches = [model.flag(f"{name}_reaches_{k}") for k in range(low + 1, high + 1)]
        self._misses = list(map(no, self._reaches))
        model.add(*(implies(upper, lower) for lower, upper in pairwise(self._reaches)))

    def reaches(self, k: int) -> Formula:
        return self._reaches[k - self._low - 1] if self._low < k <= self._high else k <= self._low

    def below(self, k: int) -> Formula:
        return self._misses[k - self._low - 1] if self._low < k <= self._high else k > self._low

    def at_most(self, other: "Unary", plus: int = 0, unless: Sequence[Formula] = ()) -> Iterator[Formula]:
        """The clauses which say that this number is at most `other + plus`, unless one of `unless` holds."""
        for k in range(max(self._low, other._low + plus + 1), self._high + 1):
            yield some([*unless, self.below(k), other.reaches(k - plus)])


def too_many(model: Model, flags: Sequence[Formula], most: int) -> Formula:
    """A flag that must hold if more than `most` of the flags do."""

    def counts(part: Sequence[Formula]) -> list[Formula]:
        """The k-th must hold if k flags of the part do."""
        if len(part) < 2:
            return [True, *part]
        left, right = counts(part[: len(part) // 2]), counts(part[len(part) // 2 :])
        both: list[Formula] = [True, *(model.flag("count_") for _ in range(min(len(part), most + 1)))]
        for i, x in enumerate(left):
            model.add(*(some([no(x), no(y), sum_]) for y, sum_ in zip(right, both[i:], strict=False)))
        return both

    return most < 0 or (most < len(flags) and counts(flags)[most + 1])
