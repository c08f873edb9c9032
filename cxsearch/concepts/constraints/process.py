"""A process whose resistances are expressions: its states, and its moves in fans."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cxsearch.concepts.constraints.payoffs import Payoffs, States
from cxsearch.dynamics import failures
from cxsearch.dynamics.rules import LOGIT, Revisers, Rule
from cxsearch.solvers.linear import Formula, Lin, every, some, total

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Fan:
    """A move from each of the sources to each of the targets. Its parts are made only if they are needed."""

    sources: tuple[int, ...]
    targets: tuple[int, ...]
    free: Callable[[], Sequence[Formula]]
    """For each target, whether the move has no resistance."""
    costs: Callable[[], Sequence[Lin]]
    """For each target, the resistance. With several sources, that may be short of it by one amount."""
    player: int | None = None


class Source(NamedTuple):
    """The tables that a process is made from."""

    name: str
    states: failures.States
    nominal: Payoffs
    blind: Payoffs | None = None


class _Row(NamedTuple):
    """One line as a player sees it."""

    game: Payoffs
    player: int
    states: tuple[int, ...]
    profiles: tuple[int, ...]

    def payoffs(self) -> list[Lin]:
        return [self.game.payoff(self.player, a) for a in self.profiles]

    def best(self) -> list[Formula]:
        return [self.game.best[self.player][a] for a in self.profiles]


class _Option(NamedTuple):
    step: int
    free: Callable[[], Formula]
    cost: Callable[[], Lin]


class Process:
    def __init__(self, source: Source, rule: Rule) -> None:
        self.source, self.rule, self.model = source, rule, source.nominal.model
        self.name = source.name + f"_{rule}" * (rule != LOGIT)
        self.states, self.memories = range(source.states.count), source.states.memories
        self.built: dict[object, Any] = {}
        self.fans = list(self._in_turn() if rule.revisers is Revisers.ONE else self._at_once())

    @classmethod
    def of(cls, game: Payoffs | Source, rule: Rule = LOGIT) -> "Process":
        """Made once, so that the terms that need the same unknowns share them."""
        source = game if isinstance(game, Source) else Source(game.name, failures.States(game.shape), game)
        known = source.nominal.replies.processes
        if (source.name, rule) not in known:
            known[source.name, rule] = cls(source, rule)
        made: Process = known[source.name, rule]
        return made

    def label(self, kind: str, state: int) -> str:
        """The name of a variable about one state, such as `stable_Gf_0_1_0`, or `stable_Gl_0_1_0_m1`."""
        profile, memory = self.source.states.split(state)
        return "_".join([kind, self.name, *map(str, profile), *(f"m{x}" for x in memory)])

    def once(self, build: Callable[["Process"], T]) -> T:
        if build not in self.built:
            self.built[build] = build(self)
        made: T = self.built[build]
        return made

    def by_profile(self, values: Sequence[T]) -> list[Sequence[T]]:
        return [values[start : start + self.memories] for start in self.states[:: self.memories]]

    def projected(self, inside: States) -> States:
        """The profiles that are in the set with some memory."""
        return [self.model.define(some(own)) for own in self.by_profile(inside)]

    @cached_property
    def entering(self) -> list[list[tuple[Fan, int]]]:
        """For each state, the fans that lead to it, with its place among their targets."""
        entering: list[list[tuple[Fan, int]]] = [[] for _ in self.states]
        for fan in self.fans:
            for k, b in enumerate(fan.targets):
                entering[b].append((fan, k))
        return entering

    def _rows(self, i: int) -> Iterator[tuple[_Row, list[tuple[int, int]]]]:
        """Each line of each view, with the other states that lead to it, and where on it each arrives."""
        states = self.source.states
        for view in states.views(i):
            game, lines = (self.source.blind if view.blind else self.source.nominal), states.lines(i)
            assert game is not None
            stale = defaultdict(list)
            for a in () if view.refresh is None else np.flatnonzero(view.refresh != self.states).tolist():
                stale[int(view.refresh[a])].append(a)  # type: ignore[index]
            for cells, profiles in zip(
                lines.tolist(), states.profiles_read(view, lines).tolist(), strict=True
            ):
                arrivals = [(a, k) for k, b in enumerate(cells) for a in stale[b]]
                yield _Row(game, i, tuple(cells), tuple(profiles)), arrivals

    def _regrets(self, row: _Row) -> list[Lin]:
        """But for one amount."""
        if self.rule.choice.by_best_replies:
            return [self.model.choose(best, Lin(), Lin(1)) for best in row.best()]
        return [-x for x in row.payoffs()]

    def _in_turn(self) -> Iterator[Fan]:
        for i in range(len(self.source.states.shape)):
            for row, arrivals in self._rows(i):
                if not self.rule.choice.free_if_best:
                    yield from self._tries(row, arrivals)
                elif len(sources := (*row.states, *(a for a, _ in arrivals))) > 1:
                    yield Fan(sources, row.states, row.best, partial(self._regrets, row), i)

    def _tries(self, row: _Row, arrivals: list[tuple[int, int]]) -> Iterator[Fan]:
        """Under Metropolis the resistance depends on where she starts, so each state has its own fan."""
        u = row.payoffs()

        def losses(k: int) -> list[Lin]:
            # One maximum serves both directions.
            return [self.model.maximum([u[min(j, k)], u[max(j, k)]]) - u[j] for j in range(len(u)) if j != k]

        def gains(k: int) -> list[Formula]:
            return [self.model.define(u[j] >= u[k]) for j in range(len(u)) if j != k]

        for k, a in enumerate(row.states if len(u) > 1 else ()):
            yield Fan(
                (a,), row.states[:k] + row.states[k + 1 :], _once(gains, k), partial(losses, k), row.player
            )
        for a, k in arrivals:
            yield Fan((a,), (row.states[k],), lambda: [True], lambda: [Lin()], row.player)

    def _at_once(self) -> Iterator[Fan]:
        players = range(len(self.source.states.shape))
        options: list[list[list[_Option]]] = [[[] for _ in players] for _ in self.states]
        for i in players:
            for row, arrivals in self._rows(i):
                for a, b in product([*row.states, *(a for a, _ in arrivals)], range(len(row.states))):
                    if row.states[b] != a or self.rule.revisers is Revisers.ALL:
                        options[a][i].append(_Option(row.states[b] - a, *self._reply(row, b)))
            for own in options if self.rule.revisers is Revisers.ANY else ():
                own[i].append(_Option(0, lambda: True, Lin))
        for a, own in enumerate(options):
            self.model.budget.check()
            joint = [x for x in product(*own) if any(option.step for option in x)]
            targets = tuple(a + sum(option.step for option in x) for x in joint)
            yield Fan((a,), targets, _once(self._all_free, joint), partial(_summed, joint))

    def _reply(self, row: _Row, k: int) -> tuple[Callable[[], Formula], Callable[[], Lin]]:
        return lambda: row.best()[k], lambda: self.model.maximum(row.payoffs(), "top_") - row.payoffs()[k]

    def _all_free(self, joint: Sequence[Sequence[_Option]]) -> list[Formula]:
        return [self.model.define(every(option.free() for option in x)) for x in joint]


def _summed(joint: Sequence[Sequence[_Option]]) -> list[Lin]:
    return [total(option.cost() for option in x) for x in joint]


def _once(function: Callable[..., T], *arguments: Any) -> Callable[[], T]:
    return cache(partial(function, *arguments))
