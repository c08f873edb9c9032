"""Other learning rules, and links that come and go."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, product
from math import prod
from typing import Any

from cxsearch.checker.games import Game
from cxsearch.checker.graphs import balanced, components, line_through, whole
from cxsearch.checker.reading import Links, Shape, States, require, table


class Impaired:
    """A game in which each observer's links are down at some of her revisions.

    She then goes by the proxies of `blind`; or, if there is none, by the actions that she last saw.
    """

    def __init__(self, nominal: Game, hidden: Links, blind: Game | None) -> None:
        self.nominal, self.hidden, self.blind, self.shape = nominal, hidden, blind, nominal.shape
        self.sized, self.sign, self.stable_under = (
            blind is None or blind.sized,
            nominal.sign,
            dict[str, States](),
        )


RULES = ("logit", "independent", "synchronous", "metropolis", "mistakes")
FAILURES = ("permanent", "intermittent", "last-seen")


class Process:
    """Every move of a rule, from its definition. A state is numbered profile * memories + memory."""

    def __init__(self, game: Game | Impaired, rule: str) -> None:
        require(rule in RULES, f"the rule {rule!r} is unknown")
        self.game, self.rule, self.shape = game, rule, game.shape
        remembers = isinstance(game, Impaired) and game.blind is None
        self.links = [(i, j) for i, others in game.hidden for j in others] if remembers else []
        self.memories = prod(self.shape[j] for _, j in self.links)
        require(prod(self.shape) * self.memories <= 10**6, "the process has too many states")
        self.states = list(product(*map(range, [*self.shape, *(self.shape[j] for _, j in self.links)])))
        number_of = {state: k for k, state in enumerate(self.states)}
        self.moves: list[tuple[int, int, Any]] = []
        for k, state in enumerate(self.states):
            options = [list(self.options(i, state)) for i in range(len(self.shape))]
            rests: Any = [[({}, 0)] * (rule == "independent") + own for own in options]
            for joint in (
                product(*rests) if rule in ("independent", "synchronous") else ([x] for x in chain(*options))
            ):
                changes = {place: x for change, _ in joint for place, x in change.items()}
                if (target := number_of[tuple(changes.get(place, x) for place, x in enumerate(state))]) != k:
                    self.moves.append((k, target, sum(cost for _, cost in joint)))
            require(len(self.moves) <= 10**7, "the process has too many moves")

    def options(self, i: int, state: Shape) -> Iterable[tuple[dict[int, int], Any]]:
        """What player i may change in the state when she revises, and at what resistance."""
        game, players = self.game, len(self.shape)
        own = {players + k: j for k, (observer, j) in enumerate(self.links) if observer == i}
        views: list[tuple[Game, dict[int, int], dict[int, int]]]
        if isinstance(game, Game):
            views = [(game, {}, {})]
        else:
            views = [(game.nominal, {}, {place: state[j] for place, j in own.items()})]
            if i in dict(game.hidden):
                views.append((game.blind or game.nominal, {j: state[place] for place, j in own.items()}, {}))
        for tables, believed, seen in views:
            a = sum(believed.get(j, state[j]) * prod(self.shape[j + 1 :]) for j in range(players))
            row = [tables.u[i][b] for b in line_through(self.shape, a, i)]
            top = row[state[i]] if self.rule == "metropolis" else max(row)
            for action, u in enumerate(row):
                yield {i: action, **seen}, int(u < top) if self.rule == "mistakes" else max(top - u, 0)

    def profiles(self, states: Iterable[int]) -> States:
        return frozenset(k // self.memories for k in states)

    def recurrent(self) -> States:
        root = components(free := [(a, b) for a, b, cost in self.moves if cost == 0])
        left = {root[a] for a, b in free if root[a] != root[b]}
        return self.profiles(k for k in range(len(self.states)) if root.get(k) not in left)

    def certify(self, given: Any, name: str) -> None:
        """As for the paper's rule: only the stochastic potential balances every cut."""
        v = table(given, (*self.shape, self.memories))
        (fluxes,) = whole([v[a] + cost for a, _, cost in self.moves])
        edges = [(flux, a, b) for flux, (a, b, _) in zip(fluxes, self.moves, strict=True)]
        require(min(v) == 0 and balanced(edges), f"the stochastic potential of {name} is wrong")
        self.game.stable_under[self.rule] = self.profiles(k for k, x in enumerate(v) if x == 0)


process_of = lru_cache(8)(Process)


def long_run(concept: str, game: Game | Impaired, rule: str) -> States | None:
    """abr or ss. If only best replies are known, it is undefined unless those decide it."""
    if not (game.sized or (rule != "metropolis" if concept == "abr" else rule == "mistakes")):
        return None
    if concept == "abr":
        return process_of(game, rule).recurrent()
    require(rule in game.stable_under, "a stochastic potential is missing")
    return game.stable_under[rule]
