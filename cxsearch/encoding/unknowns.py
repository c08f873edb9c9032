"""The unknown game of a question: its class, ε, and its reductions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from cxsearch.concepts.constraints.payoffs import PAIRWISE, Column, Payoffs, Replies, groups
from cxsearch.games.evaluators import Family, Weighted
from cxsearch.games.game import Game
from cxsearch.games.links import Links, hidden_from, parse_links
from cxsearch.language import tree as t
from cxsearch.problem.question import Question, Witness, terms
from cxsearch.solvers.linear import Formula, Lin, Values, every, implies, some, total
from cxsearch.solvers.model import Model, Range

_WELFARE, _UTILITY = Range(0, 1), Range(-2, 2)


class Unknowns:
    """Variables that range over the question's whole space, up to changes that no term can notice.

    With `anchored`, profile 0 is an optimum. Relabelling actions brings that about, except where action 0
    has a meaning of its own.
    """

    def __init__(self, model: Model, question: Question, anchored: bool) -> None:
        self.model, self.question, space = model, question, question.space
        self.shape, self.replies = space.shape, Replies(model)
        self.anchored = anchored and space.game_class != "marginal"
        self.potential = space.game_class != "general"
        named = {n.hide for n in terms(question.subject) if isinstance(n, t.Reduced) and n.hide}
        self.link_sets = [parse_links(hide, space.players) for hide in sorted({space.hide, *named})]
        self._reduced: dict[tuple[object, Links], Payoffs] = {}

        self.welfare = [model.real(_WELFARE) for _ in range(space.profiles - self.anchored)]
        if self.anchored:
            self.welfare.insert(0, Lin(1))
        model.add(*(every([w >= 0, w <= 1]) for w in self.welfare), some(w >= 1 for w in self.welfare))
        self.utilities = [self._utility(i) for i in range(space.players)]
        if space.epsilon is not None:
            model.add(*(spread <= space.epsilon for spread in self._spreads))
        # In a potential game the term g_i(a_-i) cancels along each of player i's lines.
        stakes = [self.welfare] * space.players if self.potential else self.utilities
        self.nominal = Payoffs(self.replies, self.shape, [[[x] for x in u] for u in stakes])

    def _utility(self, i: int) -> Column:
        game_class, w = self.question.space.game_class, self.welfare
        if game_class == "general":
            return [self.model.real(_UTILITY) for _ in w]
        utility = list(w)
        if game_class == "marginal" or (game_class == "potential" and self._hidden(i)):
            for line in groups(self.shape, [i]):
                if game_class == "marginal":
                    g = -w[line[0]]
                else:
                    g = Lin() if self._gauges[i][line[0]] == line[0] else self.model.real(_UTILITY)
                for a in line:
                    utility[a] = w[a] + g
        return utility

    def _hidden(self, i: int) -> list[int]:
        return sorted({j for links in self.link_sets for k, j in links if k == i})

    @cached_property
    def _gauges(self) -> list[list[int]]:
        """For each player and profile, the profile at which g_i is taken to be 0, or −1.

        A built-in evaluator shifts with its payoffs, so only the way that g_i varies with the hidden actions
        matters. An unknown evaluator need not shift, so then nothing is fixed.
        """
        gauges = [[-1] * len(self.welfare) for _ in self.shape]
        for i, gauge in enumerate(gauges):
            if self._hidden(i) and not self.question.needs_proxy:
                for group in groups(self.shape, self._hidden(i)):
                    for a in group:
                        gauge[a] = group[0]
        return gauges

    def spreads(self, column: Column, player: int) -> list[Lin]:
        """Expressions whose greatest is the most that `player` can change the column."""
        spreads = [Lin()]
        for line in groups(self.shape, [player]):
            values = [column[a] for a in line]
            if len(values) > PAIRWISE:
                spreads.append(self.model.maximum(values) - self.model.minimum(values))
            else:
                spreads += [x - y for x, y in permutations(values, 2)]
        return spreads

    @cached_property
    def _spreads(self) -> list[Lin]:
        return [x for i, j in self.question.space.links for x in self.spreads(self.utilities[i], j)]

    @cached_property
    def eps(self) -> Lin:
        return self.model.maximum(self._spreads)

    def reduced(self, evaluator: Weighted | None = None, links: Links | None = None) -> Payoffs:
        """G_f, by default under the question's evaluator and links."""
        f, links = evaluator or self.question.evaluator, links or self.question.space.links
        if (f, links) not in self._reduced:
            rows = [list(x) for x in self.nominal.rows]
            proxied = []
            for i, hidden in hidden_from(links).items():
                for group in groups(self.shape, hidden):
                    payoffs = [self.utilities[i][a] for a in group]
                    if isinstance(f, Weighted):
                        row = [self._weighted(f, payoffs)]
                    elif self.question.certified:
                        row = self._sorted(payoffs)
                    else:
                        row = [self.model.real(_UTILITY)]
                        proxied.append((payoffs, row[0]))
                    for a in group:
                        rows[i][a] = row
            if f in (Family.ACCEPTABLE, Family.BOUNDED) and proxied:
                self._definition_1([(self._sorted(s), proxy) for s, proxy in proxied], f is Family.BOUNDED)
            self._reduced[f, links] = Payoffs(self.replies, self.shape, rows)
        return self._reduced[f, links]

    def _weighted(self, f: Weighted, payoffs: list[Lin]) -> Lin:
        weights = f.weights(len(payoffs))
        if len(set(weights)) == 1:
            return total(payoffs) * weights[0]
        if any(weights[1:-1]):
            return total(x * w for x, w in zip(self._sorted(payoffs), weights, strict=True))
        ends = ((weights[0], self.model.minimum), (weights[-1], self.model.maximum))
        return total(end(payoffs) * weight for weight, end in ends if weight)

    def _sorted(self, payoffs: list[Lin]) -> list[Lin]:
        ordered = list(payoffs)
        for end in range(len(ordered) - 1, 0, -1):
            for k in range(end):
                pair = ordered[k : k + 2]
                greater = self.model.maximum(pair)
                ordered[k : k + 2] = total(pair) - greater, greater
        return ordered

    def _definition_1(self, table: list[tuple[list[Lin], Lin]], bounded: bool) -> None:
        if bounded:
            self.model.add(*(every([row[0] <= proxy, proxy <= row[-1]]) for row, proxy in table))
        for (row, proxy), (other, its_proxy) in combinations(table, 2):
            if len(row) == len(other):
                pairs = list(zip(row, other, strict=True))
                self.model.add(
                    implies(every(x > y for x, y in pairs), proxy > its_proxy),
                    implies(every(x < y for x, y in pairs), proxy < its_proxy),
                    implies(every(x.equals(y) for x, y in pairs), proxy.equals(its_proxy)),
                )

    def _proxies(self) -> list[Column]:
        observers, reduced = hidden_from(self.question.space.links), self.reduced()
        return [
            [x for (x,) in reduced.rows[i]] if i in observers else u for i, u in enumerate(self.utilities)
        ]

    def game(self, columns: Sequence[Column], values: Values) -> Game:
        def table(column: Column) -> object:
            return np.array([x.at(values) for x in column], object).reshape(self.shape)

        return Game(np.array([table(column) for column in columns]), table(self.welfare))

    def witness(self, values: Values) -> Witness:
        proxy = self.game(self._proxies(), values) if self.question.needs_proxy else None
        return Witness(self.game(self.utilities, values), proxy)

    def equal_to(self, witness: Witness) -> Formula:
        """That the variables stand for this witness."""

        def flat(table: object) -> list[Fraction]:
            return list(np.asarray(table).ravel())

        w = flat(witness.game.welfare)
        pairs = list(zip(self.welfare, w, strict=True))
        for i, table in enumerate(witness.game.utilities):
            u = flat(table)
            if self.question.space.game_class == "potential" and self._hidden(i):
                u = [
                    x if zero < 0 else x - u[zero] + w[zero]
                    for x, zero in zip(u, self._gauges[i], strict=True)
                ]
            elif self.potential:
                continue
            pairs += zip(self.utilities[i], u, strict=True)
        if witness.proxy:
            for i in hidden_from(self.question.space.links):
                pairs += zip(self._proxies()[i], flat(witness.proxy.utilities[i]), strict=True)
        return every(x.equals(value) for x, value in pairs)
