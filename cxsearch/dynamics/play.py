"""Games in play: what each player goes by when she revises, for a stack of games of one shape."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np

from cxsearch.dynamics.failures import States, View
from cxsearch.dynamics.rules import Dynamics, Revisers, Rule
from cxsearch.errors import LimitError
from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.shapes import shape_text
from cxsearch.kernels.process import Process

MAX_MOVES = 30_000_000


class Options(NamedTuple):
    """All that a player can do by one view, in each state: one column for each of her actions."""

    steps: Array
    """What each adds to the state's number."""
    resistances: Array
    staying: Array
    """Marks her present action."""
    sees: bool | None
    """Whether her links are up; None if she is no observer."""


def count_moves(states: States, rule: Rule, all_of_them: bool = False) -> int:
    """How many a process has. Where one player revises, a few on each line stand for all."""
    observers = {i for i, _ in states.links if states.outage is not states.outage.PERMANENT}
    ways = [(1 + (i in observers), count) for i, count in enumerate(states.shape)]
    if rule.revisers is Revisers.ONE:
        return states.count * sum(views * (count if all_of_them else 1) for views, count in ways)
    return states.count * prod(count * (views if states.remembered else 1) for views, count in ways)


def check_moves(
    states: States, rule: Rule, limit: int = MAX_MOVES, job: str = "analysis", all_of_them: bool = False
) -> None:
    if (moves := count_moves(states, rule, all_of_them)) > limit:
        raise LimitError(
            f"under {Dynamics(rule, states.outage).text or 'the rule logit'}, shape "
            f"{shape_text(states.shape)} has {states.count:,} states with {moves:,} moves; "
            f"the limit for {job} is {limit:,} moves"
        )


@dataclass(frozen=True)
class Play:
    states: States
    nominal: Array
    """What the players maximise, as an exact array (games, players, *shape)."""
    proxies: Mapping[int, Array]
    """For each observer who has any, hers in the same units: (games, *shape)."""

    def _payoffs(self, view: View, states: Array) -> Array:
        table = self.proxies[view.player] if view.blind else self.nominal[:, view.player]
        # The longest chain of moves that a kernel adds up sets each memory, and then each action.
        longest = len(self.states.shape) * (len(self.states.remembered) + 1)
        table = exact.roomy(table, longest // 16) if longest > 32 else table
        return np.asarray(table.reshape(len(table), -1)[:, self.states.profiles_read(view, states)])

    def options(self, rule: Rule, i: int) -> Iterator[Options]:
        states, here = self.states, np.arange(self.states.count, dtype=np.int32)
        changes = np.arange(states.shape[i], dtype=np.int32) - states.actions(i)[:, None]
        observes = any(observer == i for observer, _ in states.links)
        for view in states.views(i):
            starts = [(here, observes and not view.blind and view.refresh is None)]
            for start, sees in starts + ([] if view.refresh is None else [(view.refresh, True)]):
                targets = start[:, None] + changes * states.stride(i)
                costs = rule.choice.resistances(
                    self._payoffs(view, targets), self._payoffs(view, start[:, None])
                )
                yield Options(targets - here[:, None], costs, changes == 0, sees if observes else None)

    def process(self, rule: Rule, sized: bool = True) -> Process:
        """Unless `sized`, it has only the moves without resistance."""
        check_moves(self.states, rule)
        return self._in_turn(rule, sized) if rule.revisers is Revisers.ONE else self._at_once(rule)

    def _in_turn(self, rule: Rule, sized: bool) -> Process:
        states, games = self.states, len(self.nominal)
        free: list[Array] = []
        sources, costs = [], []
        for i, count in enumerate(states.shape):
            lines = states.lines(i)

            def by_state(table: Array, i: int = i, count: int = count) -> Array:
                return table.reshape(games, -1, states.stride(i), count).swapaxes(2, 3).reshape(games, -1)

            def state_at(
                positions: Array, first: Array = lines[:, :1], stride: int = states.stride(i)
            ) -> Array:
                return by_state(first + positions * np.int32(stride))

            for view in states.views(i):
                moves = rule.choice.moves(self._payoffs(view, lines))
                free += map(state_at, moves.free)
                free += [] if view.refresh is None else [state_at(moves.entry)[:, view.refresh]]
                if sized and count > 1:
                    sources.append(state_at(moves.sources))
                    costs.append(by_state(moves.costs))
        return Process.entering(free, sources, costs)

    def _at_once(self, rule: Rule) -> Process:
        games, count = len(self.nominal), self.states.count
        targets, costs = np.arange(count, dtype=np.int32)[:, None], np.zeros((games, count, 1), np.int64)
        for i in range(len(self.states.shape)):
            first, *others = self.options(rule, i)
            steps, own = first.steps, first.resistances
            if others and not self.states.remembered:
                own = np.minimum(own, others[0].resistances)
            own = np.where(first.staying, 0, own) if rule.revisers is Revisers.ANY else own
            if others and self.states.remembered:
                steps, own = (
                    np.hstack([steps, others[0].steps]),
                    np.concatenate([own, others[0].resistances], -1),
                )
            own = exact.roomy(own, len(self.states.shape) * (len(self.states.remembered) + 1))
            targets = (targets[..., None] + steps[:, None]).reshape(count, -1)
            costs = (costs[..., None] + own[:, :, None]).reshape(games, count, -1)
        return Process.leaving(targets, costs)
