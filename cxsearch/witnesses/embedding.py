"""Games inside games: leaving out actions, and copying them. Whatever comes out is judged afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.game_class import GameClass
from cxsearch.games.reduction import with_proxies
from cxsearch.games.shapes import Shape
from cxsearch.games.structured_class import StructuredClass
from cxsearch.lemmas.registry import COPYING
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness

# Under an evaluator that counts repeats, it matters which hidden action is copied. So a few are tried.
_ACTIONS_TO_COPY = 4


def select(
    witness: Witness, game_class: GameClass, actions: Sequence[Sequence[int]], without: int | None = None
) -> Witness:
    """The game in which each player has these of her actions, in this order.

    Extra players join with actions that affect nobody. Player `without`, left with one action, goes.
    """

    def part(table: Table) -> Table:
        values = table.numerators.reshape(padded(table.shape, len(actions)))[np.ix_(*actions)]
        return Table(values if without is None else values.squeeze(without), table.unit)

    def newcomer(i: int, welfare: Table) -> Table:
        # If the class lets her be paid nothing, she adds nothing to ε.
        w, free = welfare.numerators, game_class.own_axes(i, len(actions)) is not None
        return Table(w * 0 if free else game_class.tied(i, w), welfare.unit)

    if isinstance(game_class, StructuredClass):
        assert witness.game.structure is not None
        made = Game.from_structure(game_class.select(witness.game.structure, actions, without))
        if witness.proxy is None:
            return Witness(made)
        # Only the observers' tables differ, and the judge refuses any that no longer fit.
        pairs = enumerate(zip(witness.game.utilities, witness.proxy.utilities, strict=True))
        scale = made.normalisation.scale / witness.game.normalisation.scale
        staying = enumerate(pair for i, pair in pairs if i != without)
        proxies = {i: part(Table(x.numerators, x.unit * scale)) for i, (u, x) in staying if u != x}
        return Witness(made, with_proxies(made, proxies))

    def of(game: Game) -> Game:
        welfare = part(game.welfare)
        utilities = [part(u) for i, u in enumerate(game.utilities) if i != without]
        utilities += [newcomer(i, welfare) for i in range(game.players, len(actions))]
        return Game.from_tables(utilities, welfare, costs=game.costs)

    return Witness(of(witness.game), witness.proxy and of(witness.proxy))


def padded(shape: Shape, players: int) -> Shape:
    return (*shape, *[1] * (players - len(shape)))


def embeddings(witness: Witness, game_class: GameClass, shape: Shape) -> Iterator[Witness]:
    """Ways to fill a larger shape with copies of the witness's actions."""
    sizes = list(zip(padded(witness.game.shape, len(shape)), shape, strict=True))
    yield select(witness, game_class, [[action % k for action in range(size)] for k, size in sizes])
    if any(k < size for k, size in sizes):
        for copied in range(min(max(witness.game.shape), _ACTIONS_TO_COPY)):
            yield select(witness, game_class, [[*range(k), *[copied % k] * (size - k)] for k, size in sizes])


def embedded(found: Found, question: Question) -> Found | None:
    """The same witness in the question's shape, which holds its own; None if no copy there is as good."""
    space, small = question.space, found.witness.game.shape
    for witness in embeddings(found.witness, space.game_class, space.shape):
        if (copy := judged(question, witness, found.engine)) and copy.value <= found.value:
            copy = replace(copy, instance=found.instance)
            # The copy has been judged, but the other witnesses, which approach the limit, have not.
            limit, grown = min(copy.value, found.limit), padded(small, space.players)
            if small == space.shape:
                return replace(copy, limit=limit, lemmas=found.lemmas)
            if COPYING.usable(question) and all(space.shape[j] == grown[j] for _, j in space.links):
                return replace(copy, limit=limit, lemmas=found.lemmas | {COPYING.name})
            return copy
    return None
