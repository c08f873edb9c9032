"""What `construct` answers."""

from dataclasses import dataclass
from fractions import Fraction

from cxsearch.games.game import Game
from cxsearch.games.ladder import Instance, Ladder
from cxsearch.games.shapes import Shape
from cxsearch.problem.results import Answer


@dataclass(frozen=True)
class Example:
    """A ladder at one ε."""

    instance: Instance
    value: Fraction | None = None
    """Q by the exact judge; None if the game was not built."""

    @property
    def epsilon(self) -> Fraction:
        return self.instance.epsilon

    @property
    def shape(self) -> Shape:
        return self.instance.shape

    @property
    def game(self) -> Game:
        """Built afresh each time, since it can be large."""
        return self.instance.game()


@dataclass(frozen=True)
class Lengths:
    """The numbers of repeats at which the checker has found a ladder to work."""

    checked: tuple[int, ...] = ()
    reference: int | None = None
    """The number at which it meets the conditions that carry over to all greater ones."""

    @property
    def every(self) -> bool:
        return self.reference is not None and set(range(1, self.reference + 1)) <= set(self.checked)


@dataclass(frozen=True, kw_only=True)
class Construction(Answer):
    """Its question gives the objective, the class and the evaluator. The shape and ε there mean nothing."""

    ladder: Ladder | None = None
    lengths: Lengths = Lengths()
    instances: tuple[Example, ...] = ()

    @property
    def every_length(self) -> bool:
        return self.lengths.every

    @property
    def loss_per_action(self) -> Fraction | None:
        """In units of ε, for each action of Player 3."""
        return self.ladder.loss_per_action if self.ladder else None
