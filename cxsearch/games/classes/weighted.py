"""Weighted potential games: U_i = w_i·W + g_i(a_-i)."""

from dataclasses import dataclass
from fractions import Fraction

from cxsearch.errors import InputError, ShapeError, brief
from cxsearch.games import exact
from cxsearch.games.classes.potential import Potential
from cxsearch.games.exact import Array
from cxsearch.games.invariance import Invariance


@dataclass(frozen=True)
class WeightedPotential(Potential):
    weights: tuple[Fraction, ...] = ()
    name: str = "weighted"  # type: ignore[misc]

    breadth = 4
    invariance = Invariance.ACTIONS | Invariance.SHIFTS
    exact_potential = False
    takes_parameters = True

    def with_parameters(self, text: str) -> "WeightedPotential":
        if not (weights := exact.rationals(text, "the weight")) or min(weights) <= 0:
            raise InputError(
                f"class {brief(f'weighted:{text}')}: give each player a weight above 0, as in weighted:1,3"
            )
        return WeightedPotential(weights=weights, name=f"weighted:{','.join(map(str, weights))}")

    @property
    def players_named(self) -> int:
        return len(self.weights)

    def check(self, players: int) -> None:
        if players != len(self.weights):
            raise ShapeError(
                f"the class {self} has {len(self.weights)} weight(s), but the game has {players} player(s)"
            )

    def tied(self, i: int, welfare: Array) -> Array:
        scaled: Array = welfare.astype(object) * self.weights[i]
        return scaled

    def within_epsilon(self, noise: Array) -> Array:
        scaled: Array = noise.astype(object) / max(self.weights)
        return scaled


WEIGHTED = WeightedPotential()
