"""Every move of a process, with who revises and what she sees. This is for showing, not for solving."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from cxsearch.concepts.impaired import Played, play_of
from cxsearch.dynamics.play import count_moves
from cxsearch.dynamics.rules import Revisers, Rule
from cxsearch.games import exact

MAX_SHOWN_MOVES = 3_000_000


class Revision(NamedTuple):
    target: int
    resistance: Fraction
    blind: tuple[int, ...] = ()
    """The observers who revise while their links are down."""


class Revisions:
    def __init__(self, played: Played, rule: Rule) -> None:
        play, unit = play_of(played)
        self.states, self._rule, self._unit = play.states, rule, 1 if rule.choice.by_best_replies else unit
        self.too_many = count_moves(play.states, rule, all_of_them=True) > MAX_SHOWN_MOVES
        players = range(0 if self.too_many else len(played.shape))
        self._options = [list(play.options(rule, i)) for i in players]

    def _own(self, i: int, state: int) -> list[Revision]:
        """Their targets are what they add to the state's number."""
        return [
            Revision(step, exact.scalar(cost) / self._unit, (i,) * (view.sees is False))
            for view in self._options[i]
            for step, cost in zip(
                view.steps[state].tolist(), view.resistances[0, state].tolist(), strict=True
            )
        ]

    def leaving(self, state: int, mistakes: bool = True) -> Iterator[Revision]:
        rest = [Revision(0, Fraction(0))] * (self._rule.revisers is Revisers.ANY)
        own = [
            rest + [x for x in self._own(i, state) if mistakes or not x.resistance]
            for i in range(len(self._options))
        ]
        for joint in (
            ([x] for options in own for x in options)
            if self._rule.revisers is Revisers.ONE
            else product(*own)
        ):
            if step := sum(x.target for x in joint):
                resistance = sum((x.resistance for x in joint), Fraction(0))
                yield Revision(state + step, resistance, tuple(i for x in joint for i in x.blind))
