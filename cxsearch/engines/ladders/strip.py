"""Neighbouring columns of a ladder whose numbers may be unknown, and the best replies among them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations, product
from typing import NamedTuple

from cxsearch.concepts.constraints.payoffs import Replies
from cxsearch.games.evaluators import Evaluator
from cxsearch.games.evaluators.single import in_order
from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.games.ladder import Column
from cxsearch.solvers.linear import Formula, Lin, Values, every, no, some
from cxsearch.solvers.model import Model, Range


@dataclass(frozen=True)
class Brief:
    """What a ladder must do."""

    evaluator: Evaluator
    own_payoff: bool
    """Whether U₁ may differ from W, as in a potential game."""
    climbs: bool
    """Whether all best-reply paths of the nominal game must lead to an optimum."""
    hidden: int = 2
    """The hidden player's actions."""


class State(NamedTuple):
    row: int
    hidden: int
    column: int


@dataclass(frozen=True)
class Unknown:
    """A `Column` of expressions."""

    welfare: Sequence[Sequence[Lin]]
    own: Sequence[Lin]

    @classmethod
    def free(cls, model: Model, brief: Brief, band: int, within: Range) -> "Unknown":
        welfare = [[model.real(within) for _ in range(brief.hidden)] for _ in range(band)]
        own = [model.real(Range(-1, 1)) if x and brief.own_payoff else Lin() for x in range(brief.hidden)]
        # Definition 4, on the band and off it.
        for row in [*welfare, [Lin()] * brief.hidden]:
            payoffs = [w + g for w, g in zip(row, own, strict=True)]
            model.add(*(x - y <= 1 for x, y in permutations(payoffs, 2)))
        return cls(welfare, own)

    @classmethod
    def known(cls, column: Column) -> "Unknown":
        return cls([list(map(Lin, row)) for row in column.welfare], list(map(Lin, column.own)))

    def raised(self, by: Lin | Fraction) -> "Unknown":
        return Unknown([[w + by for w in row] for row in self.welfare], self.own)

    def at(self, values: Values) -> Column:
        welfare = tuple(tuple(w.at(values) for w in row) for row in self.welfare)
        return Column(welfare, tuple(g.at(values) for g in self.own))


class Strip:
    def __init__(
        self,
        model: Model,
        brief: Brief,
        columns: Sequence[Unknown],
        trim: tuple[int, int] = (0, 0),
        floor: Lin | None = None,
    ) -> None:
        """`floor` is W off the band, where no best reply may lie. None means too low to matter."""
        self.model, self._brief, self._columns, self._floor = model, brief, columns, floor
        self._band, self._replies = len(columns[0].welfare), Replies(model)
        self._rows = range(trim[0], len(columns) + self._band - 1 - trim[1])
        self._best: dict[tuple[int, bool, State], list[Formula]] = {}

    def states(self, columns: Iterable[int]) -> list[State]:
        places = product(columns, range(self._band), range(self._brief.hidden))
        return [State(c + d, x, c) for c, d, x in places if c + d in self._rows]

    def welfare(self, a: State) -> Lin:
        return self._columns[a.column].welfare[a.row - a.column][a.hidden]

    def moves(self, a: State, failed: bool) -> Iterator[tuple[State, Formula]]:
        """Each other state on the lines of `a`, and whether it is a best reply."""
        lines = (
            [a._replace(row=r) for r in range(a.column, a.column + self._band) if r in self._rows],
            [a._replace(hidden=x) for x in range(self._brief.hidden)],
            [
                a._replace(column=c)
                for c in range(a.row - self._band + 1, a.row + 1)
                if 0 <= c < len(self._columns)
            ],
        )
        for player, line in enumerate(lines):
            if (key := (player, failed and player == 0, line[0])) not in self._best:
                self._best[key] = self._best_of(line, blind=key[1], leaves_band=player != 1)
            yield from ((b, best) for b, best in zip(line, self._best[key], strict=False) if b != a)

    def _best_of(self, line: list[State], blind: bool, leaves_band: bool) -> list[Formula]:
        column, off = self._columns[line[0].column], self._floor if leaves_band else None
        if blind:
            rows = [column.welfare[b.row - b.column] for b in line]
            rows += [] if off is None else [[off] * self._brief.hidden]
            seen = [self._proxy([w + g for w, g in zip(row, column.own, strict=True)]) for row in rows]
        else:
            seen = [[w] for w in (*map(self.welfare, line), off) if w is not None]
        best = self._replies(seen, ["best_"] * len(seen))
        self.model.add(*map(no, best[len(line) :]))
        return best

    def _proxy(self, payoffs: list[Lin]) -> list[Lin]:
        f = self._brief.evaluator
        return (
            [f.encode(self.model, payoffs, (len(payoffs),))]
            if isinstance(f, Weighted)
            else in_order(self.model, payoffs)
        )

    def drain(
        self, states: Sequence[State], failed: bool, goal: Callable[[State], Formula] | None = None
    ) -> None:
        """From each of the states a best-reply path leads to the goal; or, if there is none, out of them."""
        rank = {a: self.model.rank(len(states)) for a in states}
        for a in states:
            steps = [
                every([best, rank[b] < rank[a] if b in rank else goal is None])
                for b, best in self.moves(a, failed)
            ]
            self.model.add(some([goal(a) if goal else False, *steps]))
