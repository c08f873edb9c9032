"""Identical interests: U_i = W."""

from cxsearch.games.draws import Draws
from cxsearch.games.exact import Array
from cxsearch.games.game_class import GameClass
from cxsearch.games.invariance import Invariance


class Identical(GameClass):
    name, breadth = "identical", 0
    invariance = Invariance.LABELS | Invariance.COPIES
    exact_potential = True

    def tied(self, i: int, welfare: Array) -> Array:
        return welfare

    def own_axes(self, i: int, players: int) -> None:
        return None

    def sample(self, draws: Draws) -> tuple[list[Array], Array]:
        welfare = draws.welfare(draws.free(draws.unhidden) + draws.noise(draws.players))
        return [welfare for _ in draws.players], welfare


IDENTICAL = Identical()
