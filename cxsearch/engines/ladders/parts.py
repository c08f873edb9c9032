"""The three parts of a ladder, each a small problem of its own.

Solved together, the ends would do the work and the block none. So the block is found first, on an endless
ladder. Whatever comes out is judged exactly afterwards.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from cxsearch.engines.ladders.strip import Brief, State, Strip, Unknown
from cxsearch.games.ladder import Column, Ladder
from cxsearch.runtime.budget import Budget
from cxsearch.solvers.linear import Lin, Values, every, implies, some
from cxsearch.solvers.model import Model, Range

# The steepest blocks lie on the grid of ε itself, and so does the top end. Only the bottom must turn a tie
# into a strict preference, so that play stays there, and that costs one step of its grid.
_BOTTOM_GRID = 20
# How far an end's numbers may lie from the block's, in units of ε for each of its columns and hidden actions.
_ROOM = 2


@dataclass(frozen=True)
class Block:
    columns: tuple[Column, ...]
    """Their least W is 0."""
    drop: Fraction

    @property
    def band(self) -> int:
        return len(self.columns[0].welfare)

    @property
    def slope(self) -> Fraction:
        return self.drop / len(self.columns)

    def levels(self, high: int, low: int) -> list[Unknown]:
        return [
            Unknown.known(c.raised(k * self.drop)) for k in range(high, low - 1, -1) for c in self.columns
        ]

    @property
    def reach(self) -> int:
        """How many repeats of the block one move can cross."""
        return ceil((self.band - 1) / len(self.columns))


@dataclass(frozen=True)
class End:
    """On the scale of the block next to it."""

    columns: tuple[Column, ...]
    trim: int
    level: Fraction
    """At the top, the greatest W; at the bottom, the greatest W at which play can rest."""
    floor: Fraction = Fraction(0)
    """At the bottom, W off the band."""


def _solve(model: Model, objective: Lin, grid: int, seed: int) -> Values | None:
    from cxsearch.solvers.cpsat_grid import Grid

    return Grid(model, grid, seed, objective).solve()


def steepest_block(budget: Budget, brief: Brief, period: int, band: int, seed: int) -> Block | None:
    """From every state of the endless ladder play can drift down for ever, and before the failure up.

    Each state of the block has a rank, which some best reply lowers. Each level on the way counts against it.
    """
    model, most = Model(budget), brief.hidden * period
    drop, reach = model.real(Range(1, most)), ceil((band - 1) / period)
    block = [Unknown.free(model, brief, band, Range(0, most + brief.hidden)) for _ in range(period)]
    strip = Strip(model, brief, [c.raised(drop * -k) for k in range(-reach, reach + 1) for c in block])
    states = strip.states(range(reach * period, (reach + 1) * period))
    for failed in (True, False)[: 1 + brief.climbs]:
        rank = {a: model.rank(len(states) * (reach + 2)) for a in states}
        for a in states:
            steps = []
            for b, best in strip.moves(a, failed):
                down = b.column // period - reach
                home = State(b.row - down * period, b.hidden, b.column - down * period)
                steps.append(every([best, rank[home] - len(states) * (down if failed else -down) < rank[a]]))
            model.add(some(steps))
    if (values := _solve(model, -drop, 1, seed)) is None:
        return None
    least = min(strip.welfare(a).at(values) for a in states)
    return Block(tuple(c.at(values).raised(-least) for c in block), drop.at(values))


def top_end(budget: Budget, brief: Brief, block: Block, width: int, trim: int, seed: int) -> End | None:
    """The highest columns from which all play falls into the block, and to whose peak it climbed before."""
    model, within = Model(budget), Range(0, ceil(block.drop) + _ROOM * brief.hidden * width)
    end, peak = [Unknown.free(model, brief, block.band, within) for _ in range(width)], model.real(within)
    strip = Strip(model, brief, [*end, *block.levels(0, 1 - 3 * block.reach)], (trim, 0))
    states = strip.states(range(width + 2 * block.reach * len(block.columns)))
    model.add(*(strip.welfare(a) <= peak for a in states))
    model.add(some(strip.welfare(a) >= peak for a in strip.states(range(width))))
    strip.drain(states, failed=True)
    if brief.climbs:
        strip.drain(states, False, lambda a: strip.welfare(a) >= peak)
    if (values := _solve(model, -peak, 1, seed)) is None:
        return None
    return End(tuple(c.at(values) for c in end), trim, peak.at(values))


def bottom_end(
    budget: Budget, brief: Brief, block: Block, width: int, trim: int, deep: bool, seed: int
) -> End | None:
    """Columns in which all play comes to rest after the failure, and from which it climbed before.

    If `deep`, play rests as far below the block as it can. If not, as near to the floor as it can.
    """
    model, depth = Model(budget), _ROOM * brief.hidden * width
    within = Range(-depth, ceil(block.drop) + brief.hidden)
    end = [Unknown.free(model, brief, block.band, within) for _ in range(width)]
    rest, floor = model.real(within), model.real(Range(-depth, 0))
    columns = [*block.levels(3 * block.reach - 1, 0), *end]
    strip = Strip(model, brief, columns, (0, trim), floor)
    states = strip.states(range(block.reach * len(block.columns), len(columns)))
    resting = {a: model.flag() for a in strip.states(range(len(columns) - width, len(columns)))}
    for a, rests in resting.items():
        model.add(strip.welfare(a) >= floor, implies(rests, strip.welfare(a) <= rest))
        model.add(*(implies(every([rests, best]), resting.get(b, False)) for b, best in strip.moves(a, True)))
    strip.drain(states, True, lambda a: resting.get(a, False))
    if brief.climbs:
        strip.drain(states, failed=False)
    first, second = (rest, rest - floor) if deep else (rest - floor, rest)
    objective = first * (_BOTTOM_GRID * depth) + second
    if (values := _solve(model, objective, _BOTTOM_GRID, seed)) is None:
        return None
    return End(tuple(c.at(values) for c in end), trim, rest.at(values), floor.at(values))


def assembled(top: End, block: Block, bottom: End) -> Ladder:
    base, band, last = -bottom.floor, block.band, len(bottom.columns) - 1

    def placed(column: Column, by: Fraction, kept: range) -> Column:
        rows = column.raised(by).welfare
        return Column(tuple(tuple(w * (d in kept) for w in row) for d, row in enumerate(rows)), column.own)

    return Ladder(
        top=tuple(placed(c, base - block.drop, range(top.trim - k, band)) for k, c in enumerate(top.columns)),
        block=tuple(c.raised(base) for c in block.columns),
        bottom=tuple(
            placed(c, base, range(band - bottom.trim + last - k)) for k, c in enumerate(bottom.columns)
        ),
        drop=block.drop,
        trim=(top.trim, bottom.trim),
        peak=top.level + base - block.drop,
        rest=bottom.level + base,
    )
