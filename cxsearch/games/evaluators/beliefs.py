"""Evaluators that guess what each hidden player does. They see which action gives which payoff."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from cxsearch.errors import ShapeError
from cxsearch.games.evaluators.single import Single
from cxsearch.games.evaluators.weighted import dot
from cxsearch.games.exact import Table
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Shape
from cxsearch.solvers.linear import Lin, total
from cxsearch.solvers.model import Model


@dataclass(frozen=True)
class _Guess(Single):
    """The expected payoff, if the hidden players choose independently."""

    invariance = Invariance.SHIFTS | Invariance.PLAYERS

    def mixture(self, actions: int) -> Sequence[Fraction]:
        """The chance of each action of one hidden player."""
        raise NotImplementedError

    def _chances(self, hidden: Shape) -> list[Fraction]:
        return [prod(chances, start=Fraction(1)) for chances in product(*map(self.mixture, hidden))]

    def apply(self, rows: Table, hidden: Shape) -> Table:
        return dot(rows, self._chances(hidden))

    def encode(self, model: Model, payoffs: Sequence[Lin], hidden: Shape, name: str = "proxy_") -> Lin:
        return total(x * chance for x, chance in zip(payoffs, self._chances(hidden), strict=True))

    def check(self, hidden: Shape) -> None:
        for actions in hidden:
            self.mixture(actions)

    def remark(self, hidden: Shape) -> str:
        return f"{self.name} sees which hidden action gives which payoff, so it is outside Definition 1"


@dataclass(frozen=True)
class Assume(_Guess):
    action: int

    def mixture(self, actions: int) -> list[Fraction]:
        if self.action >= actions:
            raise ShapeError(
                f"the evaluator {self.name} names action {self.action}, but a hidden player has {actions} "
                "action(s), counted from 0"
            )
        return [Fraction(action == self.action) for action in range(actions)]


@dataclass(frozen=True)
class Belief(_Guess):
    chances: tuple[Fraction, ...]

    def mixture(self, actions: int) -> tuple[Fraction, ...]:
        if actions != len(self.chances):
            raise ShapeError(
                f"the evaluator {self.name} has {len(self.chances)} chance(s), but a hidden player has "
                f"{actions} action(s)"
            )
        return self.chances
