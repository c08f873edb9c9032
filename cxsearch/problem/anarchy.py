"""A price of anarchy for all numbers of actions: its proof, and a game that meets it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import gcd
from typing import NamedTuple

import numpy as np

from cxsearch.games import exact
from cxsearch.games.game import Game
from cxsearch.games.links import Links, hidden_from
from cxsearch.games.shapes import MAX_SEARCH_PROFILES
from cxsearch.games.structures.design import Design
from cxsearch.games.structures.resources import Resources
from cxsearch.games.structures.structure import Structure

_LONG = 10**6


class Step(NamedTuple):
    """One of a set function's inequalities, with its multiplier."""

    name: str
    about: tuple[int, ...]
    multiplier: Fraction


@dataclass(frozen=True)
class Price:
    """For all profiles a and a*, W(a) ≥ value·W(a*) + Σ λ_i·(Ũ_i(a) − Ũ_i(a*_i, a_-i)); with costs, ≤."""

    links: Links
    value: Fraction | None
    """None if costs can be any multiple of the least."""
    multipliers: tuple[Fraction, ...]
    """λ. None is needed if there is no bound."""
    structure: Structure
    """Each agent has two actions. All play the first in an equilibrium, and the second in an optimum."""
    steps: tuple[Step, ...] = ()
    """For a set function, what the inequality is the sum of. For resources it holds for each on its own."""
    design: tuple[int, Design] | None = None
    """A basis, and a game of it that is as bad under every utility rule."""

    @property
    def players(self) -> int:
        return len(self.structure.shape)

    @cached_property
    def game(self) -> Game | None:
        """None if its tables would be too large."""
        return Game.from_structure(self.structure) if 2**self.players <= MAX_SEARCH_PROFILES else None

    @property
    def welfares(self) -> tuple[Fraction, Fraction]:
        """Of the equilibrium and of the optimum."""
        return self.structure.at((0,) * self.players), self.structure.at((1,) * self.players)

    def in_whole_numbers(self) -> "Price":
        """With the game scaled for print, if that makes its entries short whole numbers."""
        tops = exact.table_of(np.array(self.structure.entries, object)).numerators.tolist()
        if max(tops) >= _LONG * (step := gcd(*tops)):
            return self
        return replace(self, structure=self.structure.with_entries(Fraction(x, step) for x in tops))

    def fault(self) -> str | None:
        """What an exact look at the game has against it."""
        at, start, hidden = self.structure.at, (0,) * self.players, hidden_from(self.links)
        for i in range(self.players):
            moved = (*start[:i], 1, *start[i + 1 :])
            gain = at(moved, i, hidden.get(i, ())) - at(start, i, hidden.get(i, ()))
            if (-gain if self.structure.costs else gain) > 0:
                return f"Player {i + 1} gains by leaving the equilibrium"
        equilibrium, optimum = self.welfares
        if not (equilibrium or optimum) or (equilibrium / optimum if optimum else None) != self.value:
            return f"the game has W = {equilibrium} in the equilibrium and {optimum} in the optimum"
        return None

    def beyond(self, bound: Fraction) -> Structure:
        """The game. If its optimum costs nothing, a little is added, which leaves its price above `bound`."""
        game = self.structure
        if self.value is not None or not isinstance(game, Resources):
            return game
        curves = game.rules.w(self.players)
        basis, load = next((b, k) for k in range(self.players + 1) for b, w in enumerate(curves) if w[k])
        little = self.welfares[0] / curves[basis][load] / (abs(bound) + 1)
        values = (*game.values, tuple(little * (b == basis) for b in range(len(curves))))
        shared = [(game.size,) * (i < load) for i in range(self.players)]
        actions = tuple(tuple(x + more for x in own) for own, more in zip(game.actions, shared, strict=True))
        return replace(game, values=values, actions=actions)
