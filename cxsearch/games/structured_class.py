"""A class whose members are made from a structure, and not from W and tables of the players' own."""

from collections.abc import Sequence
from fractions import Fraction

from cxsearch.games.draws import Draws
from cxsearch.games.game import Game
from cxsearch.games.game_class import GameClass
from cxsearch.games.shapes import Shape
from cxsearch.games.structures.structure import Structure
from cxsearch.solvers.model import Model


class StructuredClass(GameClass):
    breadth = 3
    default_evaluators = ("absent",)
    default_epsilon = None

    def unknown(self, model: Model, shape: Shape) -> Structure:
        """A structure whose entries are unknowns, constrained to range over the whole class."""
        raise NotImplementedError

    def adopt(self, structure: Structure) -> Structure | None:
        """The same game in this class's own terms; None if it is not a member."""
        raise NotImplementedError

    def placed(self, structure: Structure) -> list[Fraction]:
        """The entries of `unknown` that stand for this member."""
        raise NotImplementedError

    def select(
        self, structure: Structure, actions: Sequence[Sequence[int]], without: int | None
    ) -> Structure:
        return structure.select(actions, without)

    def drawn_structure(self, draws: Draws) -> Structure:
        raise NotImplementedError

    def drawn(self, draws: Draws) -> Game:
        return Game.from_structure(self.drawn_structure(draws))

    def holds(self, game: Game) -> bool:
        return game.structure is not None and self.adopt(game.structure) is not None
