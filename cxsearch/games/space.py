"""Spaces of games: a class, a shape, links, and a bound on ε of Definition 4."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod

import numpy as np

from cxsearch.errors import InputError, choice
from cxsearch.games import exact
from cxsearch.games.exact import Number
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike, Links, parse_hide, parse_links
from cxsearch.games.shapes import Shape, ShapeLike, parse_shape

CLASSES = ("identical", "marginal", "potential", "general")


def parse_class(name: object) -> str:
    return choice("class", name, CLASSES)


def parse_epsilon(value: Number | None) -> Fraction | None:
    if value is None:
        return None
    if (bound := exact.rational(value, "epsilon")) < 0:
        raise InputError(f"epsilon {value} is negative; it bounds an absolute difference, so give 0 or more")
    return bound


def epsilon(game: Game, hide: HideLike = "1:2") -> Fraction:
    """The least ε for which each hidden player is ε-inconsequential to her observer."""
    spreads = (np.ptp(game.payoffs[i], j) for i, j in parse_links(hide, game.players))
    return max(exact.scalar(spread.max()) for spread in spreads) / game.unit


def in_class(game: Game, game_class: str) -> bool:
    """Membership, with W as the common payoff or the potential."""
    w = game.welfare.numerators
    match parse_class(game_class):
        case "identical":
            return all((u == w).all() for u in game.payoffs)
        case "marginal":
            return all((u == w - w.take([0], i)).all() for i, u in enumerate(game.payoffs))
        case "potential":
            return game.has_potential(w)
    return True


@dataclass(frozen=True)
class Space:
    """The games of one class and shape with max W = 1 and eps ≤ `epsilon` (any eps if that is None)."""

    game_class: str
    shape: Shape
    epsilon: Fraction | None = None
    hide: str = "1:2"

    @classmethod
    def parse(
        cls, game_class: str, shape: ShapeLike, epsilon: Number | None = None, hide: HideLike = "1:2"
    ) -> "Space":
        space = cls(parse_class(game_class), parse_shape(shape), parse_epsilon(epsilon), parse_hide(hide))
        parse_links(space.hide, space.players)
        return space

    @cached_property
    def links(self) -> Links:
        return parse_links(self.hide, self.players)

    @property
    def players(self) -> int:
        return len(self.shape)

    @property
    def profiles(self) -> int:
        return prod(self.shape)

    def __contains__(self, game: Game) -> bool:
        return (
            game.shape == self.shape
            and game.welfare.max() == 1
            and (self.epsilon is None or epsilon(game, self.hide) <= self.epsilon)
            and in_class(game, self.game_class)
        )
