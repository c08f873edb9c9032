"""Marginal contributions: U_i = W − W(0, a_-i), where action 0 stands for doing nothing."""

from cxsearch.games.draws import Draws
from cxsearch.games.exact import Array
from cxsearch.games.game_class import GameClass
from cxsearch.games.invariance import Invariance


class Marginal(GameClass):
    name, breadth = "marginal", 1
    invariance = Invariance.LATER_ACTIONS | Invariance.PLAYERS | Invariance.COPIES
    exact_potential = True

    def tied(self, i: int, welfare: Array) -> Array:
        contribution: Array = welfare - welfare.take([0], i)
        return contribution

    def own_axes(self, i: int, players: int) -> None:
        return None

    def sample(self, draws: Draws) -> tuple[list[Array], Array]:
        free = [draws.free(group) for group in draws.unlinked]
        noise = draws.noise(draws.players)
        # An observer's utility is a difference of two noises, which may pass ε unless one of them is 0.
        for i in draws.observers:
            noise[(slice(None),) * i + (0,)] = 0
        welfare = draws.welfare(sum(free, noise))
        return [self.tied(i, welfare) for i in draws.players], welfare


MARGINAL = Marginal()
