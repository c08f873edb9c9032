"""Exact potential games: U_i = W + g_i(a_-i)."""

from cxsearch.games.draws import Draws
from cxsearch.games.exact import Array
from cxsearch.games.game_class import GameClass
from cxsearch.games.invariance import Invariance


class Potential(GameClass):
    name, breadth = "potential", 2
    invariance = Invariance.ALL
    exact_potential = True

    def tied(self, i: int, welfare: Array) -> Array:
        return welfare

    def own_axes(self, i: int, players: int) -> set[int]:
        return set(range(players)) - {i}

    def sample(self, draws: Draws) -> tuple[list[Array], Array]:
        free = {group: draws.free(group) for group in draws.unlinked}
        welfare = draws.welfare(sum(free.values(), self.within_epsilon(draws.noise(draws.players))))
        own = []
        for i in draws.players:
            # A free table that depends on a player hidden from i does not depend on i, so g_i can cancel it.
            unseen = [self.tied(i, table) for group, table in free.items() if not group <= draws.seen_by(i)]
            own.append(sum(unseen, draws.free(draws.seen_by(i) - {i})))
        return self.utilities(welfare, own), welfare

    def within_epsilon(self, noise: Array) -> Array:
        """Noise for W that moves no utility by more than the given noise does."""
        return noise


POTENTIAL = Potential()
