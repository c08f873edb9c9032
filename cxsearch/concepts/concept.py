"""A solution concept says where play ends up: in a given game, and in an unknown one."""

from dataclasses import dataclass
from typing import ClassVar

from cxsearch.concepts.constraints.payoffs import Payoffs, Subset
from cxsearch.dynamics.rules import Rule
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance


@dataclass(frozen=True)
class Concept:
    name: ClassVar[str]
    """As claims spell it."""

    # What may be taken for granted. The contract test checks each property that a concept declares.
    invariance: ClassVar[Invariance] = Invariance.NONE
    """The changes to a game that carry its set along."""
    by_best_replies: ClassVar[bool] = False
    """Games with the same best replies have the same set, whatever the sizes of their payoffs."""
    holds_optima: ClassVar[bool] = False
    """In an exact potential game, every optimum is in the set."""
    only_optima: ClassVar[bool] = False
    """In an exact potential game, the set is not empty and holds only optima."""
    recurrent: ClassVar[bool] = False
    """The set is exactly the recurrent states of best replies, with one player moving at a time."""
    stable: ClassVar[bool] = False
    """The set is exactly the states whose stochastic potential under log-linear learning is 0."""
    envelope: ClassVar["Concept | None"] = None
    """A concept that goes by best replies and whose set always holds this one, which is never empty."""

    def under(self, rule: Rule) -> "Concept":
        """The same concept for another learning rule, if the rule matters to it."""
        return self

    def solve(self, game: Game) -> Mask:
        """The set, as a Boolean array of the game's shape."""
        raise NotImplementedError

    def encode(self, game: Payoffs) -> Subset:
        """For each profile, a formula that is true exactly when the profile is in the set."""
        raise NotImplementedError

    def solve_by_replies(self, game: Game) -> Mask | None:
        """The set that all games with these best replies share; None if they are not known to share one."""
        return self.solve(game) if self.by_best_replies else None

    def encode_by_replies(self, game: Payoffs) -> Subset:
        """`solve_by_replies` as formulas."""
        return (
            self.encode(game) if self.by_best_replies else Subset([False] * len(game.states), defined=False)
        )

    def __str__(self) -> str:
        return self.name
