"""A query with no payoffs: only the levels, the best replies and the path that a bad game would have."""

from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from cxsearch.concepts.constraints.payoffs import Line, States, groups, lines_of, suffixes
from cxsearch.games.links import hidden_from
from cxsearch.lemmas.levels.descent import Descent, Flags, Route
from cxsearch.lemmas.levels.scale import Scale
from cxsearch.lemmas.path import beginnings
from cxsearch.lemmas.relabelling import twins
from cxsearch.problem.question import Question
from cxsearch.runtime.budget import Budget
from cxsearch.solvers.linear import Formula, Values, every, holds, implies, no, some
from cxsearch.solvers.model import Model


class Sketch(NamedTuple):
    """The path of an outline."""

    start: int
    moves: list[tuple[int, int]]
    """Each mover, and the profile that she enters."""


class Outline:
    """Every game that descends `depth` levels gives it a solution. A solution need not come from a game.

    The path ends at profile 0. An outline looks the same under any numbering, whatever the question says.
    """

    def __init__(self, question: Question, budget: Budget, depth: int, top: int) -> None:
        space, scale = question.space, Scale.of(question)
        self.model = model = Model(budget)
        self._shape, self._names, self._lines = space.shape, suffixes(space.shape), lines_of(space.shape)
        self._observers, best = hidden_from(space.links), dict(self._flags("best"))
        with model.group("An observer's best replies do not depend on what is hidden from her."):
            for i, hidden in self._observers.items():
                best |= {
                    (i, a): best[i, own[0]]
                    for own in groups(self._shape, hidden)
                    for a in own
                    if (i, a) in best
                }
            model.add(*(some(best[line.player, a] for a in line.cells) for line in self._lines))
        tight = best if scale.strict else self._flags("tight")
        self._route = Route(self._lines, best, tight, self._flags("leaves"), self._flags("enters"))
        self._descent = descent = Descent(model, space, scale, self._route, depth, top)
        self._starts = [a > 0 and model.flag(f"starts_{name}") for a, name in enumerate(self._names)]
        with model.group(
            "The path starts at the top, uses no line twice, and ends at profile 0, on level 0."
        ):
            self._lay_path()
            model.add(
                *(
                    implies(x, level.reaches(top))
                    for x, level in zip(self._starts, descent.level, strict=True)
                )
            )
            model.add(descent.level[0].reaches(0), descent.level[0].below(1), descent.falls)
        with model.group("Actions and twin players are numbered as the path meets them, from its end."):
            model.add(
                some(self._ending(path, whole) for path, whole in beginnings(self._shape, twins(question)))
            )
        if scale.strict:
            self._trap()

    def sketch(self, values: Values) -> Sketch:
        route, moves = self._route, []
        start = a = next(a for a, flag in enumerate(self._starts) if holds(flag, values))
        while a:
            line = next(x for x in self._lines if a in x.cells and holds(route.leaves[x.player, a], values))
            a = next(b for b in line.cells if holds(route.enters[line.player, b], values))
            moves.append((line.player, a))
        return Sketch(start, moves)

    def _flags(self, kind: str) -> Flags:
        cells = ((line.player, a) for line in self._lines for a in line.cells)
        return {(i, a): self.model.flag(f"{kind}{i + 1}_{self._names[a]}") for i, a in cells}

    def _lay_path(self) -> None:
        """Loops may lie beside it, which only admits more."""
        model, leaves, enters = self.model, self._route.leaves, self._route.enters
        ins: list[list[Formula]] = [[flag] for flag in self._starts]
        outs: list[list[Formula]] = [[a == 0] for a in range(len(ins))]
        for line in self._lines:
            i = line.player
            for one, other in permutations([leaves, enters]):
                model.at_most_one([one[i, a] for a in line.cells])
                model.add(
                    *(implies(one[i, a], some(other[i, b] for b in line.cells if b != a)) for a in line.cells)
                )
            for a in line.cells:
                ins[a].append(enters[i, a])
                outs[a].append(leaves[i, a])
                model.add(implies(enters[i, a], self._route.tight[i, a]))
        model.at_most_one(self._starts)
        model.add(some(self._starts))
        for pair in zip(ins, outs, strict=True):
            for ways, others in permutations(pair):
                model.at_most_one(ways)
                model.add(*(implies(flag, some(others)) for flag in ways))

    def _ending(self, backwards: list[tuple[int, ...]], whole: bool) -> Formula:
        flat = np.ravel_multi_index(tuple(zip(*backwards, strict=True)), self._shape).tolist()
        movers = [next(i for i, x in enumerate(a) if x != b[i]) for a, b in pairwise(backwards)]
        moves = zip(movers, pairwise(flat), strict=True)
        steps = [x for i, (b, a) in moves for x in (self._route.leaves[i, a], self._route.enters[i, b])]
        return every([*steps, self._starts[flat[-1]] if whole else True])

    def _trap(self) -> None:
        """Under ABR, profile 0 is a best state of a recurrent class, and the nominal game leaves it."""
        model, level, best = self.model, self._descent.level, self._route.best
        inside = [a == 0 or model.flag(f"trap_{name}") for a, name in enumerate(self._names)]
        with model.group("No best reply leaves the trap, and nothing in it lies above profile 0."):
            model.add(*(implies(flag, x.below(1)) for flag, x in zip(inside, level, strict=True)))
            for line in self._lines:
                pairs = permutations(line.cells, 2)
                model.add(*(some([no(inside[a]), no(best[line.player, b]), inside[b]]) for a, b in pairs))
        with model.group("With all her links, an observer has a best reply at profile 0 outside the trap."):
            ways = []
            for line in (x for x in self._lines if x.player in self._observers and 0 in x.cells):
                ways += self._escapes(line, inside)
            model.add(some(ways))

    def _escapes(self, line: Line, inside: States) -> list[Formula]:
        i = line.player
        nominal = {(i, a): self.model.flag(f"true_best{i + 1}_{self._names[a]}") for a in line.cells}
        self._descent.peak(line, nominal, seeming=False)
        return [every([nominal[i, a], no(inside[a])]) for a in line.cells]
