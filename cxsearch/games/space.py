"""Spaces of games: a class, a shape, links, and a bound on ε of Definition 4."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, prod

from cxsearch.discovery import instances
from cxsearch.errors import InputError, choice
from cxsearch.games import classes, exact
from cxsearch.games.classes.resource import ResourceClass
from cxsearch.games.classes.submodular import VALID, Submodular
from cxsearch.games.draws import Draw, Draws
from cxsearch.games.exact import Number, Table
from cxsearch.games.game import Game
from cxsearch.games.game_class import GameClass
from cxsearch.games.links import HideLike, Links, parse_coupling, parse_hide, parse_links
from cxsearch.games.rounding import without_noise
from cxsearch.games.shapes import Shape, ShapeLike, parse_shape
from cxsearch.games.structured_class import StructuredClass
from cxsearch.games.structures.resources import Resources
from cxsearch.games.structures.rules import RuleLike

_FOUND = {c.name: c for c in sorted(instances(classes, GameClass), key=lambda c: (c.breadth, c.name))}
CLASSES = {
    name: c for name, c in _FOUND.items() if not (c.takes_parameters or isinstance(c, StructuredClass))
}
"""Those that a game's tables alone decide, by name, narrowest first."""
FINEST = 6


def parse_class(name: object, basis: RuleLike = None, utility: RuleLike = None) -> GameClass:
    basis, utility = without_noise({"basis": basis, "utility": utility})[0].values()
    if isinstance(name, GameClass):
        return name.with_rules(basis, utility)
    head, _, parameters = str(name).partition(":")
    if (found := _FOUND[choice("class", head, _FOUND)]).takes_parameters:
        return found.with_parameters(parameters).with_rules(basis, utility)
    return _FOUND[choice("class", name, _FOUND)].with_rules(basis, utility)


def class_name(name: str) -> str:
    """The plain spelling, of a class that need not have its basis."""
    return parse_class(name).name if ":" in name else choice("class", name, _FOUND)


def classes_of(game: Game) -> list[GameClass]:
    """Those that it belongs to, but for the weighted ones. That of its structure comes first."""
    own: list[GameClass] = []
    if isinstance(game.structure, Resources):
        own = [ResourceClass.of(game.structure.rules)]
    elif game.structure:
        own = [Submodular(), Submodular(VALID)]
    return [game_class for game_class in (*own, *CLASSES.values()) if game in game_class]


def parse_epsilon(value: Number | None) -> Fraction | None:
    """None, or the word `any`, means no bound."""
    if value is None or (isinstance(value, str) and value.strip().lower() == "any"):
        return None
    if (bound := exact.rational(value, "epsilon")) < 0:
        raise InputError(f"epsilon {value} is negative; it bounds an absolute difference, so give 0 or more")
    return bound


def epsilon(game: Game, hide: HideLike = "1:2") -> Fraction:
    """The least ε for which each hidden player is ε-inconsequential to her observer."""
    spreads = (Table(game.payoffs[i], game.unit).spread(j) for i, j in parse_links(hide, game.players))
    return max(spreads, default=Fraction(0))


def in_class(
    game: Game, game_class: str | GameClass, basis: RuleLike = None, utility: RuleLike = None
) -> bool:
    """Membership, with W as the common payoff or the potential."""
    (parsed := parse_class(game_class, basis, utility)).check(game.players)
    return game in parsed


@dataclass(frozen=True)
class Space:
    """The games of one class and shape with max W = 1 and eps ≤ `epsilon` (any eps if that is None)."""

    game_class: GameClass
    shape: Shape
    epsilon: Fraction | None = None
    hide: str = "1:2"
    coupling: str | None = None
    """The links over which eps is taken, if they are not those of `hide`."""

    def __post_init__(self) -> None:
        if self.coupling == self.hide:
            vars(self)["coupling"] = None
        self.game_class.check(self.players)

    @classmethod
    def parse(
        cls,
        game_class: str | GameClass,
        shape: ShapeLike,
        epsilon: Number | None = None,
        hide: HideLike = "1:2",
        coupling: HideLike | None = None,
    ) -> "Space":
        links = parse_hide(hide), parse_coupling(coupling)
        space = cls(parse_class(game_class), parse_shape(shape), parse_epsilon(epsilon), *links)
        _ = space.links, space.coupled
        return space

    @property
    def all_shapes_text(self) -> str:
        return f"all of {self.players} player{'s' * (self.players > 1)}"

    @cached_property
    def links(self) -> Links:
        return parse_links(self.hide, self.players)

    @cached_property
    def coupled(self) -> Links:
        """The links that `epsilon` binds."""
        return parse_links(self.coupling or self.hide, self.players)

    @property
    def players(self) -> int:
        return len(self.shape)

    @property
    def profiles(self) -> int:
        return prod(self.shape)

    def grid(self, fineness: int) -> int:
        """A unit for `sample` that holds ε. `fineness` is from 1 to `FINEST`."""
        return fineness * (self.epsilon.denominator if self.epsilon else 2)

    def reaches(self, unit: int) -> list[int]:
        """The reaches that are worth a `sample`, the likeliest to matter first."""
        # A proxy changes a best reply only where the free part of the payoffs varies about as little as ε.
        near = min(unit, ceil((self.epsilon or 1) * unit))
        return [near, near // 2, 2 * near, unit]

    def sample(self, unit: int, reach: int, draw: Draw) -> Game:
        """A game that is meant to be a member, with payoffs in steps of about 1/`unit`; see `Draws`.

        The built-in classes never miss, and all zeros give the game in which W is 1 everywhere.
        """
        draws = Draws(self.shape, self.coupled, self.epsilon, unit, reach, draw)
        return self.game_class.drawn(draws)

    def eps_of(self, game: Game) -> Fraction:
        return epsilon(game, self.coupling or self.hide)

    def __contains__(self, game: Game) -> bool:
        return (
            game.shape == self.shape
            and game.welfare.max() == 1
            and (self.epsilon is None or self.eps_of(game) <= self.epsilon)
            and game in self.game_class
        )
