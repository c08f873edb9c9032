"""The unknown game of a question: its class, ε, and its reductions."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np

from cxsearch.concepts.constraints.payoffs import PAIRWISE, Column, Payoffs, Replies, groups, suffixes
from cxsearch.concepts.constraints.process import Source
from cxsearch.dynamics.failures import Outage, States
from cxsearch.encoding.givens import Givens
from cxsearch.games.evaluators import Evaluator, Family, name_of
from cxsearch.games.evaluators.absent import ABSENT
from cxsearch.games.evaluators.single import Single, in_order
from cxsearch.games.exact import Array, table_of
from cxsearch.games.game import Game
from cxsearch.games.links import Links, hidden_from, links_text
from cxsearch.games.structured_class import StructuredClass
from cxsearch.games.structures.structure import Structure
from cxsearch.problem.question import Question, Witness
from cxsearch.solvers.linear import Formula, Lin, Values, every, implies, some
from cxsearch.solvers.model import Model, Range

# Where CP-SAT looks. Z3 knows only the constraints, under which utilities are unbounded.
_WELFARE, _UTILITY = Range(0, 1), Range(-2, 2)


class Unknowns:
    """Variables that range over the question's whole space, but for what `givens` settles."""

    def __init__(self, model: Model, question: Question, givens: Givens) -> None:
        self.model, self.question, self.givens, space = model, question, givens, question.space
        self.shape, self.replies = space.shape, Replies(model)
        self._reduced: dict[tuple[object, Links], Payoffs] = {}

        self.sign = -1 if space.game_class.costs else 1
        """Turns a utility into what its player maximises."""
        self.structure: Structure | None = None
        if isinstance(space.game_class, StructuredClass):
            self.welfare, self.utilities = self._from_structure(space.game_class)
        else:
            self.welfare, self.utilities = self._from_tables()
        if space.epsilon is not None:
            with model.group(
                f"Definition 4: no hidden player changes her observer's payoff by over {space.epsilon}."
            ):
                model.add(*(spread <= space.epsilon for spread in self.link_spreads(space.coupled)))
        stakes = [self.welfare] * space.players if givens.common_payoff else self.utilities
        self.nominal = Payoffs("G", self.replies, self.shape, [[[x * self.sign] for x in u] for u in stakes])

    def _normalise(self, welfare: Column) -> None:
        with self.model.group("Welfare lies between 0 and 1, and reaches 1."):
            self.model.add(*(every([w >= 0, w <= 1]) for w in welfare), some(w >= 1 for w in welfare))

    def _from_tables(self) -> tuple[Column, list[Column]]:
        model, game_class = self.model, self.question.space.game_class
        column = [
            Lin(1) if self.givens.optimum_first and a == 0 else model.real(_WELFARE, f"W_{suffix}")
            for a, suffix in enumerate(suffixes(self.shape))
        ]
        self._normalise(column)
        welfare = np.array(column, object).reshape(self.shape)
        self._own = [self._own_table(i) for i in range(len(self.shape))]
        utilities = game_class.utilities(welfare, self._own)
        with model.group(f"The conditions of the class {game_class}."):
            model.add(*game_class.conditions(welfare, utilities))
        return column, [u.ravel().tolist() for u in utilities]

    def _from_structure(self, game_class: StructuredClass) -> tuple[Column, list[Column]]:
        with self.model.group(f"The conditions of the class {game_class}."):
            self.structure = game_class.unknown(self.model, self.shape)
        self._named: dict[object, Lin] = {}
        self._normalise(welfare := self._column("W"))
        with self.model.group("The lemma relabelling."):
            self.model.add(welfare[0] >= 1 if self.givens.optimum_first else True)
        return welfare, [self._column(f"U{i + 1}", i) for i in range(len(self.shape))]

    def _column(self, name: str, player: int | None = None, absent: Sequence[int] = ()) -> Column:
        """A table of the structure. Each long sum gets a variable, so that other constraints stay short."""
        assert self.structure is not None
        model, column = self.model, []
        with model.group(f"{name} as the structure gives it."):
            for x, suffix in zip(self.structure.column(player, absent), suffixes(self.shape), strict=True):
                if (key := x.key()) not in self._named:
                    self._named[key] = model.real(model.span([x]), f"{name}_{suffix}")
                    model.add(self._named[key].equals(x))
                column.append(self._named[key])
        return column

    def _own_table(self, i: int) -> Array | None:
        """g_i, with length 1 along the axes that it does not depend on."""
        if (axes := self.question.space.game_class.own_axes(i, len(self.shape))) is None:
            return None
        table = np.empty([k if j in axes else 1 for j, k in enumerate(self.shape)], object)
        others = self.givens.zero_when.get(i)
        for a in np.ndindex(table.shape):
            if others is not None and not any(a[j] for j in (i, *others)):
                table[a] = Lin()
            else:
                suffix = "_".join(str(x) if j in axes else "x" for j, x in enumerate(a))
                table[a] = self.model.real(_UTILITY, f"g{i + 1}_{suffix}")
        return table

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

    def link_spreads(self, links: Links) -> list[Lin]:
        """Expressions whose greatest is ε of Definition 4, over these links."""
        return [x for i, j in links for x in self.spreads(self.utilities[i], j)]

    def eps(self, links: Links) -> Lin:
        with self.model.group(
            f"eps is the most that a hidden player changes her observer's payoff, on {links_text(links)}."
        ):
            return self.model.maximum(self.link_spreads(links) or [Lin()], "eps")

    def reduced(self, evaluator: Single | None = None, links: Links | None = None) -> Payoffs:
        """G_f, by default under the question's evaluator and links."""
        own = self.question.evaluator, self.question.space.links
        key = f, links = evaluator or own[0], own[1] if links is None else links
        if key not in self._reduced:
            name = "Gf" if key == own else f"Gf{len(self._reduced) + 2}"
            with self.model.group(
                f"The proxies of {name}, under {name_of(f)} on the links {links_text(links)} (equation 6)."
            ):
                self._reduced[key] = Payoffs(name, self.replies, self.shape, self._proxy_rows(f, links))
        return self._reduced[key]

    def impaired(self, evaluator: Single | None, links: Links, outage: Outage) -> Source:
        """The tables that are played where the links are down only at times."""
        blind = self.reduced(evaluator, links) if outage.uses_proxies else None
        others = sorted(set(self.question.link_sets) - {self.question.space.links})
        name = f"{blind.name}i" if blind else "Gm" + (str(others.index(links) + 2) if links in others else "")
        return Source(name, States(self.shape, links, outage), self.nominal, blind)

    def _proxy_rows(self, f: Evaluator, links: Links) -> list[list[Sequence[Lin]]]:
        rows, table = [list(x) for x in self.nominal.rows], []
        for i, hidden in hidden_from(links).items():
            if f == ABSENT:
                rows[i] = [[x * self.sign] for x in self._column(f"proxy{i + 1}", i, hidden)]
                continue
            for group in groups(self.shape, hidden):
                payoffs = [self.utilities[i][a] for a in group]
                name = f"proxy{i + 1}_{suffixes(self.shape)[group[0]]}"
                if isinstance(f, Single):
                    row = [f.encode(self.model, payoffs, tuple(self.shape[j] for j in hidden), name)]
                elif self.question.certified:
                    row = in_order(self.model, payoffs)
                else:
                    # A family is a table of unknowns. Every member gives one that obeys Definition 1.
                    row = [self.model.real(_UTILITY, name)]
                    table.append((payoffs, row[0]))
                for a in group:
                    rows[i][a] = [x * self.sign for x in row]
        if f in (Family.ACCEPTABLE, Family.BOUNDED):
            self._definition_1([(in_order(self.model, s), x) for s, x in table], f is Family.BOUNDED)
        return rows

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
            [x * self.sign for (x,) in reduced.rows[i]] if i in observers else u
            for i, u in enumerate(self.utilities)
        ]

    def _game(self, columns: Sequence[Column], values: Values) -> Game:
        welfare, *utilities = (
            table_of(np.array([x.at(values) for x in column], object).reshape(self.shape))
            for column in (self.welfare, *columns)
        )
        return Game.from_tables(utilities, welfare, costs=self.sign < 0)

    def witness(self, values: Values) -> Witness:
        proxy = self._game(self._proxies(), values) if self.question.needs_proxy else None
        if self.structure:
            return Witness(Game.from_structure(self.structure.map(lambda x: x.at(values)).pruned()), proxy)
        return Witness(self._game(self.utilities, values), proxy)

    def equal_to(self, witness: Witness) -> Formula:
        """That the variables stand for this witness, with each g_i shifted to be 0 where the givens say."""
        pairs = self._parameters(witness.game)
        if witness.proxy:
            for i in hidden_from(self.question.space.links):
                pairs += zip(self._proxies()[i], np.asarray(witness.proxy.utilities[i]).flat, strict=True)
        return every(x.equals(value) for x, value in pairs)

    def _parameters(self, game: Game) -> list[tuple[Lin, Fraction]]:
        game_class, welfare = self.question.space.game_class, np.asarray(game.welfare)
        if isinstance(game_class, StructuredClass):
            assert self.structure and game.scaled_structure
            return list(zip(self.structure.entries, game_class.placed(game.scaled_structure), strict=True))
        pairs = list(zip(self.welfare, welfare.flat, strict=True))
        for i, own in enumerate(self._own):
            if own is None:
                continue
            g = game_class.own_table(i, welfare, np.asarray(game.utilities[i]))
            if (others := self.givens.zero_when.get(i)) is not None:
                g = g - g[tuple(slice(1 if j in (i, *others) else None) for j in range(g.ndim))]
            pairs += zip(own.flat, g[tuple(map(slice, own.shape))].flat, strict=True)
        return pairs
