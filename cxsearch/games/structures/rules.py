"""What a resource of value 1 with k users adds to W, w(k), and what each of them gets, f(k)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from cxsearch.errors import InputError, LimitError, ShapeError, brief, choice
from cxsearch.games.structures.curves import Curve, curve, length, spelled
from cxsearch.games.structures.design import Design, design

MARGINAL, EQUAL_SHARE, OPTIMAL = NAMED = "marginal", "equal-share", "optimal"
COVERING, AFFINE = ("min(k, 1)",), ("1", "k")
MAX_BASES = 20

RuleLike = str | Iterable[Any] | None
"""One text or list of numbers, or several."""


def several(given: RuleLike) -> list[Any]:
    """Whatever holds a number is one list, and not several rules."""
    if given is None or isinstance(given, str) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    parts = list(given)
    return parts if all(isinstance(part, Iterable) for part in parts) else [parts]


def _utility(given: object) -> str:
    if isinstance(given, str) and given.strip()[:1].isalpha() and "k" not in given.lower():
        return choice("utility", given, NAMED)
    return spelled(given, "the utility")


@dataclass(frozen=True)
class Rules:
    bases: tuple[str, ...]
    """One for each kind of resource. With costs, a basis is a latency ℓ, and w(k) = k·ℓ(k)."""
    utilities: tuple[str, ...]
    """One for all bases, or one for each."""
    costs: bool = False

    @classmethod
    def usual(cls, costs: bool) -> "Rules":
        return cls(AFFINE, (EQUAL_SHARE,), True) if costs else cls(COVERING, (MARGINAL,))

    def given(self, basis: RuleLike, utility: RuleLike) -> "Rules":
        """These rules, but for what is given."""
        bases = tuple(spelled(x, "the basis") for x in several(basis)) or self.bases
        words = several(utility)
        # Quoted numbers, as in ["1", "3/7", "2/7"], are one list too.
        if len(words) > 1 and all(length(_utility(x)) == 1 for x in words) and len(words) != len(bases):
            words = [words]
        utilities = tuple(map(_utility, words)) or self.utilities
        utilities = utilities[:1] if len(set(utilities)) == 1 else utilities
        if not all(bases + utilities):
            raise InputError("a basis or a utility is empty; give an expression in k, or a list")
        if len(bases) > MAX_BASES:
            raise LimitError(f"{len(bases)} bases asked for; the limit is {MAX_BASES}")
        if len(utilities) not in (1, len(bases)) or OPTIMAL in utilities[1:] + utilities[:-1]:
            raise InputError(
                f"{len(utilities)} utilities for {len(bases)} basis function(s); give one for all, or one "
                "for each of which none is optimal"
            )
        return replace(self, bases=bases, utilities=utilities)

    @property
    def agents(self) -> int:
        """How many a list of utilities is written for; 0 if there is no list."""
        return max(map(length, self.utilities))

    def check(self, agents: int) -> None:
        for text in self.utilities:
            if length(text) not in (0, agents):
                raise ShapeError(
                    f"the utility {brief(text)} has {length(text)} number(s), but the game has {agents} "
                    f"agent(s); give f(k) for each k from 1 to {agents}"
                )
            if text not in NAMED:
                curve(text, "utility", agents)
        self.w(agents)

    def w(self, agents: int) -> tuple[Curve, ...]:
        return tuple(_welfare(text, self.costs, agents) for text in self.bases)

    def f(self, agents: int) -> tuple[Curve, ...]:
        if self.utilities == (OPTIMAL,):
            return self._optimal(agents)
        rules = zip(self.utilities * len(self.bases), self.w(agents), strict=False)
        return tuple(_shares(text, w) for text, w in rules)

    def designs(self, agents: int) -> list[Design]:
        return [design(w, self.costs) for w in self.w(agents)]

    def _optimal(self, agents: int) -> tuple[Curve, ...]:
        """One factor for all bases changes no best reply. It pays a lone user of the first what she adds."""
        pairs = list(zip(self.designs(agents), self.w(agents), strict=True))
        scale = next((w[1] / x.f[1] for x, w in pairs if x.f and x.f[1] > 0 and w[1]), 1)
        return tuple(tuple(y * scale for y in x.f) if x.f else _shares(MARGINAL, w) for x, w in pairs)

    def fixed(self, agents: int) -> "Rules":
        """With the optimal rule written out, as a game stores it."""
        if self.utilities != (OPTIMAL,):
            return self
        return replace(self, utilities=tuple(",".join(map(str, f[1:])) for f in self.f(agents)))


@lru_cache(256)
def _welfare(text: str, costs: bool, agents: int) -> Curve:
    values = curve(text, "basis", agents)
    for k in (k for k, x in enumerate(values) if x < 0):
        raise InputError(f"the basis {brief(text)} is {values[k]} at k = {k}; it may not be negative")
    return tuple(k * x for k, x in enumerate(values)) if costs else values


@lru_cache(256)
def _shares(text: str, w: Curve) -> Curve:
    if text == MARGINAL:
        return Fraction(0), *(more - less for less, more in pairwise(w))
    if text == EQUAL_SHARE:
        return Fraction(0), *(x / k for k, x in enumerate(w) if k)
    return curve(text, "utility", len(w) - 1)
