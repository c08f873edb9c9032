"""The descent: a path from the optimum to a bad state. Every game has one, so stating it loses nothing.

It makes proofs short in two ways. Only an observer's move can lose welfare, and by no more than her proxy's
error, which bounds the whole loss by a sum. And the order in which the path meets actions and players is a
canonical labelling, so its first steps split the space into cases with no symmetric twins.

docs/proofs.md has the argument for each constraint.
"""

from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from cxsearch.concepts.constraints.payoffs import Line, Payoffs, States
from cxsearch.concepts.constraints.stability import Potentials
from cxsearch.encoding.unknowns import Unknowns
from cxsearch.games.shapes import Profile
from cxsearch.lemmas.loss_bound import proxy_errors
from cxsearch.lemmas.relabelling import twins
from cxsearch.solvers.linear import Formula, Lin, every, implies, no, some, total
from cxsearch.solvers.model import Range

_MOST_CASES = 200


class Descent:
    """A shortest path from an optimum, which is profile 0, to a state of `bad` with welfare at most `top`."""

    def __init__(
        self, unknowns: Unknowns, game: Payoffs, bad: States, top: Lin, ss: Potentials | None
    ) -> None:
        self.unknowns, self.game, model = unknowns, game, unknowns.model

        def open_to(line: Line, b: int) -> Formula:
            return ss.arrival(line, b) <= ss.v[b] if ss else game.best[line.player][b]

        self.end = [model.flag() for _ in game.states]
        self.move: dict[tuple[int, int], Formula] = {}
        leaving: list[list[Formula]] = [[end] for end in self.end]
        entering: list[list[Formula]] = [[] for _ in game.states]
        for line in game.lines:
            for a, b in (steps := _steps(line)):
                self.move[a, b] = move = model.flag()
                leaving[a].append(move)
                entering[b].append(move)
                model.add(implies(move, open_to(line, b)))
            model.at_most_one([self.move[step] for step in steps])
        visited = [model.define(some(entering[a])) if a else True for a in game.states]
        for line in game.lines:
            # A shortest path cannot jump ahead, so of two distant states on a line the later is out of reach.
            for a, b in combinations(line.cells, 2):
                adjacent = [self.move[a, b], self.move.get((b, a), False)]
                reachable = every([visited[a], visited[b], open_to(line, a) if a else True, open_to(line, b)])
                model.add(implies(reachable, some(adjacent)))
        for a in game.states:
            model.add(implies(visited[a], some(leaving[a])), implies(some(leaving[a]), visited[a]))
            model.add(implies(visited[a], unknowns.welfare[a] < 1) if a else True)
            model.at_most_one(leaving[a])
            model.at_most_one(entering[a])
            model.add(implies(self.end[a], every([bad[a], unknowns.welfare[a] <= top])))
        if unknowns.potential:
            self._bound_the_loss(top, ss)

    def _bound_the_loss(self, top: Lin, ss: Potentials | None) -> None:
        unknowns, model, space = self.unknowns, self.unknowns.model, self.unknowns.question.space
        height = [w + v for w, v in zip(unknowns.welfare, ss.v, strict=True)] if ss else unknowns.welfare
        eps = unknowns.eps if space.epsilon is None else Lin(space.epsilon)
        drops = []
        errors = proxy_errors(unknowns.question, ss is not None)
        for line in (line for line in self.game.lines if line.player in errors):
            drops.append(drop := model.real(Range(0, 1)))
            model.add(some([drop <= 0, *(self.move[step] for step in _steps(line))]))
            model.add(*(some([no(self.move[a, b]), drop <= height[a] - height[b]]) for a, b in _steps(line)))
            if (error := errors[line.player]) is not None:
                model.add(drop <= eps * error)
        model.add(total(drops) >= height[0] - top)

    def cases(self) -> list[list[Formula]]:
        """Beginnings of the path, such that every game can be relabelled to have one of them."""
        shape, twin = self.game.shape, twins(self.unknowns)
        done: list[tuple[list[Profile], bool]] = []
        paths = [[(0,) * len(shape)]]
        while paths and len(done) + len(paths) < _MOST_CASES:
            path = paths.pop(0)
            met = [max(a[i] for a in path) for i in range(len(shape))]
            free_actions = any(last < k - 2 for last, k in zip(met, shape, strict=True))
            if len(path) < 3 or free_actions or any(not met[i] for i in twin.values()):
                done.append((path, True))
                paths += [[*path, b] for b in _next_steps(path, met, shape, twin)]
            else:
                done.append((path, False))
        cases = []
        for path, ends in [*done, *((path, False) for path in paths)]:
            flat = [int(np.ravel_multi_index(a, shape)) for a in path]
            cases.append([*map(self.move.__getitem__, pairwise(flat)), *[self.end[flat[-1]]] * ends])
        return cases


def _steps(line: Line) -> list[tuple[int, int]]:
    return [(a, b) for a in line.cells for b in line.cells if b not in (a, 0)]


def _next_steps(
    path: list[Profile], met: list[int], shape: Profile, twin: dict[int, int]
) -> Iterator[Profile]:
    here = path[-1]
    for i, count in enumerate(shape):
        line = [(*here[:i], action, *here[i + 1 :]) for action in range(min(count, met[i] + 2))]
        used = any(a in line and b in line for a, b in pairwise(path))
        if not used and (i not in twin or met[twin[i]]):
            yield from (b for b in line if b not in path)
