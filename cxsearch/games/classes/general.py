"""All games: the utilities have nothing to do with W."""

from cxsearch.games.draws import Draws
from cxsearch.games.exact import Array
from cxsearch.games.game_class import GameClass
from cxsearch.games.invariance import Invariance


class General(GameClass):
    name, breadth = "general", 9
    invariance = Invariance.LABELS | Invariance.COPIES

    def tied(self, i: int, welfare: Array) -> Array:
        return welfare * 0

    def own_axes(self, i: int, players: int) -> range:
        return range(players)

    def sample(self, draws: Draws) -> tuple[list[Array], Array]:
        welfare = draws.welfare(draws.table(draws.players, draws.unit))
        utilities = []
        for i in draws.players:
            free = draws.free(draws.seen_by(i))
            utilities.append(free + draws.noise(draws.players) if i in draws.observers else free)
        return utilities, welfare


GENERAL = General()
