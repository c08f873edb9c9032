"""The paper's arrangement of a table: rows for Player 1, columns for Player 2, a matrix for each level.

A level is a joint action of the other players. The terminal, HTML and LaTeX all draw these matrices.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from cxsearch.formats.names import action_name, indexed
from cxsearch.games.exact import Array, Mask, Table
from cxsearch.games.game import Game


@dataclass(frozen=True)
class Matrix:
    name: str
    level: str
    """Such as `a₃ = 0`; empty with two players."""
    rows: list[str]
    columns: list[str]
    cells: list[list[str]]
    marked: list[list[bool]]


def texts(table: Table) -> Array:
    return np.array(table.strings(), object)


def matrices(
    game: Game, name: str, cells: Array, marked: Mask | None = None, hidden: Collection[int] = ()
) -> list[Matrix]:
    """One matrix to a level. The rows or columns of a `hidden` player are all alike, and stand once."""
    shape = (*game.shape, 1)[: max(game.players, 2)]
    cells = np.broadcast_to(cells, game.shape).reshape(shape)
    marked = np.zeros(shape, bool) if marked is None else marked.reshape(shape)
    rows, columns = (
        ["any"] if i in hidden else [action_name(game, i, a) if i < game.players else "" for a in range(k)]
        for i, k in enumerate(shape[:2])
    )
    found = []
    for level in np.ndindex(shape[2:]):
        part = (slice(len(rows)), slice(len(columns)), *level)
        caption = ", ".join(f"{indexed('a', i)} = {action_name(game, i, a)}" for i, a in enumerate(level, 2))
        found.append(Matrix(name, caption, rows, columns, cells[part].tolist(), marked[part].tolist()))
    return found


def game_matrices(game: Game) -> list[list[Matrix]]:
    return named_matrices(game, [texts(table) for table in (game.welfare, *game.utilities)])


def named_matrices(game: Game, tables: Sequence[Array]) -> list[list[Matrix]]:
    """The matrices of W and each utility, from text. Equal tables stand once, under all their names."""
    groups = [(["W"], tables[0])]
    for i, u in enumerate(tables[1:]):
        if equal := [names for names, table in groups if (table == u).all()]:
            equal[0].append(indexed("U", i))
        else:
            groups.append(([indexed("U", i)], u))
    return [matrices(game, " = ".join(names), table) for names, table in groups]
