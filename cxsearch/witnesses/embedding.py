"""Games inside games. Copying an action changes no best reply and no resistance, and so no Q.

The exception is a hidden player's action under an evaluator that counts repeats, so callers check the result.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.shapes import Shape
from cxsearch.games.space import in_class
from cxsearch.problem.question import Witness


def select(witness: Witness, actions: Sequence[Sequence[int]], without: int | None = None) -> Witness:
    """The game in which each player has these of her actions, in this order.

    Extra players join with actions that affect nobody. Player `without`, left with one action, goes.
    """
    identical = in_class(witness.game, "identical")

    def part(table: Table) -> Table:
        values = table.numerators.reshape(padded(table.shape, len(actions)))[np.ix_(*actions)]
        return Table(values if without is None else values.squeeze(without), table.unit)

    def of(game: Game) -> Game:
        welfare = part(game.welfare)
        newcomer = welfare if identical else Table(np.zeros(welfare.shape, np.int64), welfare.unit)
        utilities = [part(u) for i, u in enumerate(game.utilities) if i != without]
        return Game.from_tables(utilities + [newcomer] * (len(actions) - game.players), welfare)

    return Witness(of(witness.game), witness.proxy and of(witness.proxy))


def padded(shape: Shape, players: int) -> Shape:
    return (*shape, *[1] * (players - len(shape)))


def embeddings(witness: Witness, shape: Shape) -> Iterator[Witness]:
    """Ways to fill a larger shape with copies of the witness's actions."""
    small = padded(witness.game.shape, len(shape))
    yield select(
        witness, [[action % k for action in range(size)] for k, size in zip(small, shape, strict=True)]
    )
    for copied in range(min(max(small), 4) if small != shape else 0):
        yield select(
            witness, [[*range(k), *[copied % k] * (size - k)] for k, size in zip(small, shape, strict=True)]
        )
