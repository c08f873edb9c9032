"""A class of games says once how its parameters become payoffs.

The parameters are the welfare table W and, for each player, a table g_i of her own. Her utility is
`tied(i, W) + g_i`. Membership, sampling, shrinking and the solvers' unknowns all follow from that.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from cxsearch.errors import InputError
from cxsearch.games import exact
from cxsearch.games.draws import Draws
from cxsearch.games.evaluators import DEFAULT_EVALUATORS
from cxsearch.games.exact import Array
from cxsearch.games.game import Game, from_arrays
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Shape
from cxsearch.games.structures.rules import RuleLike, several
from cxsearch.solvers.linear import Formula, Lin, every

# `tied` may multiply W by this much before int64 would need care.
_LARGEST_WEIGHT = 2**20


@dataclass(frozen=True)
class GameClass:
    name: ClassVar[str]
    breadth: ClassVar[int] = 5
    """Orders the classes from the narrowest, 0, to all games, 9. It only chooses what is shown first."""
    takes_parameters: ClassVar[bool] = False
    """Whether it is written with a colon, as in `weighted:1,3`. The object found is only a pattern."""
    costs: ClassVar[bool] = False
    """Whether its members' utilities and W are costs."""
    default_evaluators: ClassVar[tuple[str, ...]] = DEFAULT_EVALUATORS
    default_epsilon: ClassVar[Fraction | None] = Fraction(1, 10)

    # What the lemmas may take for granted. The contract test checks each property that a class declares.
    invariance: ClassVar[Invariance] = Invariance.NONE
    """The changes that turn every member into a member."""
    exact_potential: ClassVar[bool] = False
    """In every member, a player who moves gains exactly what W gains (equation 2)."""

    def with_parameters(self, text: str) -> "GameClass":
        """The class that has this text after its colon."""
        raise NotImplementedError

    def with_rules(self, basis: RuleLike, utility: RuleLike) -> "GameClass":
        """The class with this basis and this utility, as far as they are given."""
        if several(basis) or several(utility):
            raise InputError(
                f"the class {self} has no basis and no utility rule; those go with covering, resource, "
                "congestion and submodular"
            )
        return self

    @property
    def options(self) -> dict[str, Any]:
        """What names it, on a command line and in a finding's scope."""
        return {"class": self.name}

    @property
    def players_named(self) -> int:
        return 0

    def check(self, players: int) -> None:
        """Raise ShapeError if it is written for another number of players."""

    def check_search(self, shape: Shape) -> None:
        """Raise LimitError if its members of this shape have too many parameters."""

    def tied(self, i: int, welfare: Array) -> Array:
        """The part of U_i that W fixes. It is linear in W, whose entries may be numbers or unknowns."""
        raise NotImplementedError

    def own_axes(self, i: int, players: int) -> Collection[int] | None:
        """The players on whose actions g_i may depend; None if there is no g_i."""
        raise NotImplementedError

    def conditions(self, welfare: Array, utilities: Sequence[Array]) -> Iterable[Formula]:
        """Anything else that members obey. The entries are `Lin`s, so comparing two gives a formula."""
        return ()

    def drawn(self, draws: Draws) -> Game:
        return from_arrays(*self.sample(draws), self.costs)

    def sample(self, draws: Draws) -> tuple[list[Array], Array]:
        """Utilities and welfare from drawn tables. This may miss the class or ε, and then it is dropped."""
        players = draws.players
        welfare = draws.welfare(draws.free(draws.unhidden) + draws.noise(players) // 2)
        own = [self.own_axes(i, len(players)) for i in players]
        tables = [
            None if axes is None else draws.free({*axes} & draws.seen_by(i)) for i, axes in enumerate(own)
        ]
        return self.utilities(welfare, tables), welfare

    def utilities(self, welfare: Array, own: Sequence[Array | None]) -> list[Array]:
        """The payoffs that these parameters give."""
        tied = (self.tied(i, welfare) for i in range(welfare.ndim))
        return [part if g is None else part + g for part, g in zip(tied, own, strict=True)]

    def own_table(self, i: int, welfare: Array, utility: Array) -> Array:
        """The g_i that gives this utility, written out over all profiles."""
        table: Array = utility - self.tied(i, welfare)
        return table

    def __contains__(self, game: Game) -> bool:
        return game.costs == self.costs and self.holds(game)

    def holds(self, game: Game) -> bool:
        """Membership, of a game that has costs if and only if the class does."""
        welfare = exact.roomy(game.welfare.numerators, _LARGEST_WEIGHT)
        for i, utility in enumerate(game.payoffs):
            g, axes = self.own_table(i, welfare, utility), self.own_axes(i, game.players)
            allowed = 0 if axes is None else g[tuple(slice(None if j in axes else 1) for j in range(g.ndim))]
            if (g != allowed).any():
                return False
        if type(self).conditions is GameClass.conditions:
            return True
        # Constants compare to True or False, so the formulas that the solver reads also decide membership.
        constants: Any = np.frompyfunc(Lin, 1, 1)
        w, *u = (constants(np.asarray(table)) for table in (game.welfare, *game.utilities))
        return every(self.conditions(w, u)) is True

    def __str__(self) -> str:
        name, *rules = self.options.values()
        return f"{name} ({'; '.join(text for texts in rules for text in texts)})" if rules else str(name)
