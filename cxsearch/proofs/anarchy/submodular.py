"""The program for submodular games: an unknown for each set of actions, under the class's inequalities."""

from cxsearch.errors import LimitError
from cxsearch.games.classes.submodular import Submodular
from cxsearch.games.links import Links, hidden_from
from cxsearch.problem.anarchy import Price, Step
from cxsearch.runtime.budget import Budget
from cxsearch.solvers.model import Model

MAX_PLAYERS = 5


def check_size(players: int) -> None:
    if players > MAX_PLAYERS:
        raise LimitError(f"{players} agents asked for; the limit for submodular games is {MAX_PLAYERS}")


def price(budget: Budget, game_class: Submodular, players: int, links: Links) -> Price:
    from cxsearch.solvers.glop import corner_and_multipliers

    model, hidden = Model(budget), hidden_from(links)
    function = game_class.variables(model, (2,) * players)
    welfare, inequalities = function.column(), list(function.inequalities())
    proxies = (function.column(i, hidden.get(i, ())) for i in range(players))
    content = [u[0] - u[2 ** (players - 1 - i)] for i, u in enumerate(proxies)]
    rows = [welfare[-1] - 1, *content, *(x.amount for x in inequalities)]
    corner, (value, *multipliers) = corner_and_multipliers(budget, len(model.variables), welfare[0], rows)
    steps = (Step(x.name, x.about, y) for x, y in zip(inequalities, multipliers[players:], strict=True) if y)
    return Price(
        links, value, tuple(multipliers[:players]), function.map(lambda x: x.at(corner)), tuple(steps)
    )
