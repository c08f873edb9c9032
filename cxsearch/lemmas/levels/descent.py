"""What the levels along a path of best replies or tight moves must obey.

Each comparison says that one height is at most another plus a whole number of levels. Rounding keeps all such
comparisons true, and so does cutting the levels off at both ends.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from math import gcd
from typing import NamedTuple

import numpy as np

from cxsearch.concepts.constraints.payoffs import Line, groups, suffixes
from cxsearch.games.classes.identical import IDENTICAL
from cxsearch.games.links import hidden_from
from cxsearch.games.space import Space
from cxsearch.lemmas.levels.scale import Scale
from cxsearch.solvers.linear import Formula, every, implies, no, some
from cxsearch.solvers.model import Model
from cxsearch.solvers.unary import Unary, too_many

Flags = Mapping[tuple[int, int], Formula]
"""By player and profile."""

# With more levels than this to spare, counting those that are wasted says little and costs much.
_MOST_SPARE = 24


@dataclass(frozen=True)
class Route:
    """The reduced game and its path, as far as flags tell them."""

    lines: Sequence[Line]
    best: Flags
    tight: Flags
    """Under ABR these are the best replies."""
    leaves: Flags
    """The path leaves the profile by this player's move."""
    enters: Flags


class _Move(NamedTuple):
    """The path's move on one line, if it has one."""

    name: str
    fall: int
    unused: Formula
    before: Unary
    after: Unary


class Descent:
    """Levels for a path that falls `depth` levels, to level 0. Those from `top` up are not told apart."""

    def __init__(self, model: Model, space: Space, scale: Scale, route: Route, depth: int, top: int) -> None:
        self._model, self._space, self._scale, self._route = model, space, scale, route
        self._depth, self._top, self._names = depth, top, suffixes(space.shape)
        with model.group("The lemma levels: each profile's height, and how it seems to each observer."):
            self.level = [self._number(f"level_{name}") for name in self._names]
            self._seeming = {i: self._observe(i, hidden) for i, hidden in hidden_from(space.links).items()}
        with model.group("The lemma levels: a move goes to a profile that seems highest on its line."):
            self._peaks = {line: self.peak(line, route.tight, seeming=True) for line in route.lines}
        if not scale.strict:
            with model.group("The lemma levels: tight moves lead from any profile to any other."):
                model.add(*self._connected())
        with model.group("The lemma levels: what the path loses on each line."):
            self.falls = self._falls()
            """The path crosses from each level to the next, and wastes no more than it can spare."""

    def _number(self, name: str) -> Unary:
        return Unary(self._model, -self._scale.strict, self._top, name)

    def _observe(self, i: int, hidden: tuple[int, ...]) -> list[Unary]:
        model, scale, level, shape = self._model, self._scale, self.level, self._space.shape
        seeming = [self._number(f"seeming{i + 1}_{name}") for name in self._names]
        for x, y in zip(level, seeming, strict=True):
            model.add(*x.at_most(y, scale.under[i]), *y.at_most(x, scale.over[i]))
        profiles, greatest = np.indices(shape).reshape(len(shape), -1).T, dict[int, Formula]()
        # A proxy is at most the greatest payoff that it stands for, and at least the least.
        for word, small, large, most in (
            ("greatest", seeming, level, scale.over[i]),
            ("least", level, seeming, scale.under[i]),
        ):
            for group in groups(shape, hidden) * bool(most):
                flags = {a: model.flag(f"{word}{i + 1}_{self._names[a]}") for a in group}
                model.add(some(flags.values()))
                greatest |= flags if word == "greatest" else {}
                for a in group:
                    for b in group:
                        apart = scale.per_epsilon * int(np.count_nonzero(profiles[a] != profiles[b]))
                        if apart < most:
                            model.add(*small[b].at_most(large[b], apart, [no(flags[a])]))
        if self._space.game_class == IDENTICAL:
            model.add(*self._shared(seeming, hidden, greatest))
        return seeming

    def _shared(
        self, seeming: list[Unary], hidden: tuple[int, ...], greatest: dict[int, Formula]
    ) -> Iterator[Formula]:
        """With identical interests, a hidden player's move changes a seeming height only through v."""
        best = self._route.best
        for line in (line for line in self._route.lines if line.player in hidden):
            j = line.player
            if j not in self._scale.over:
                yield from (implies(greatest.get(a, False), best[j, a]) for a in line.cells)
            for a, b in permutations(line.cells, 2):
                yield from seeming[a].at_most(seeming[b], 0, [] if self._scale.strict else [no(best[j, a])])

    def peak(self, line: Line, chosen: Flags, seeming: bool) -> Unary:
        """The greatest level on the line. The chosen profiles are those with the greatest height."""
        model, i = self._model, line.player
        levels = self._seeming.get(i, self.level) if seeming else self.level
        peak = self._number(f"{'peak' if seeming else 'true_peak'}{i + 1}_{self._names[line.cells[0]]}")
        model.add(some(chosen[i, a] for a in line.cells))
        for a in line.cells:
            model.add(*levels[a].at_most(peak), *peak.at_most(levels[a], 0, [no(chosen[i, a])]))
            # An even level below the top is one height, so all that reach it there are tied.
            exact = range(0, self._top, 2) if self._scale.strict else ()
            model.add(*(some([chosen[i, a], levels[a].below(k), peak.reaches(k + 1)]) for k in exact))
        return peak

    def _connected(self) -> Iterator[Formula]:
        """Stated for single profiles, for pairs on a line and for lines."""
        route = self._route
        through: dict[int, list[Line]] = {}
        for line in route.lines:
            for a in line.cells:
                through.setdefault(a, []).append(line)
                yield implies(route.best[line.player, a], route.tight[line.player, a])
        pairs = [pair for line in route.lines for pair in combinations(line.cells, 2)]
        for inside in dict.fromkeys([*((a,) for a in through), *pairs, *(x.cells for x in route.lines)]):
            across = dict.fromkeys(x for a in inside for x in through[a] if not set(x.cells) <= set(inside))
            for entering in (True, False) * bool(across):
                yield some(
                    route.tight[x.player, b] for x in across for b in x.cells if (b in inside) == entering
                )

    def _falls(self) -> Formula:
        lines, scale, top = self._route.lines, self._scale, self._top
        moves = [self._move(line) for line in lines if scale.fall(line.player)]
        crossed = [some(self._crosses(move, k) for move in moves) for k in range(1, top + 1)]
        spare = sum(move.fall for move in moves) - self._depth
        if top < self._depth:
            # The moves from above the top must lose the rest of the depth, so enough lines must have one.
            unit = gcd(*(move.fall for move in moves)) or 1
            low = [self._model.define(some([x.unused, x.before.below(top)])) for x in moves]
            wasted = [flag for flag, move in zip(low, moves, strict=True) for _ in range(move.fall // unit)]
            spare = (spare + top - 1) // unit
        elif spare <= _MOST_SPARE:
            moves += [self._move(line) for line in lines if not scale.fall(line.player)]
            wasted = [self._loses_under(move, lost) for move in moves for lost in range(move.fall + 1)]
        return every([*crossed, spare > _MOST_SPARE or no(too_many(self._model, wasted, spare))])

    def _move(self, line: Line) -> _Move:
        model, route, i, peak = self._model, self._route, line.player, self._peaks[line]
        name = f"{i + 1}_{self._names[line.cells[0]]}"
        unused = model.define(every(no(route.leaves[i, a]) for a in line.cells), f"unused{name}")
        before, after = self._number(f"before{name}"), self._number(f"after{name}")
        for a in line.cells:
            model.add(*before.at_most(self.level[a], 0, [no(route.leaves[i, a])]))
            model.add(*self.level[a].at_most(after, 0, [no(route.enters[i, a])]))
        model.add(*before.at_most(peak, self._scale.under.get(i, 0), [unused]))
        model.add(*peak.at_most(after, self._scale.over.get(i, 0), [unused]))
        return _Move(name, self._scale.fall(i), unused, before, after)

    def _crosses(self, move: _Move, k: int) -> Formula:
        flag = self._model.flag(f"crosses{move.name}_from_{k}")
        self._model.add(
            *(implies(flag, x) for x in (no(move.unused), move.before.reaches(k), move.after.below(k)))
        )
        return flag

    def _loses_under(self, move: _Move, lost: int) -> Formula:
        """A flag that must hold if the path loses fewer levels than these on the line."""
        flag = self._model.flag(f"loses{move.name}_under_{lost}")
        self._model.add(
            *move.after.at_most(move.before, -lost, [flag]), lost == 0 or implies(move.unused, flag)
        )
        return flag
