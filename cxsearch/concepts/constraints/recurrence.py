"""Recurrent classes and best-reply paths. Ranks that fall along a path stand for reachability."""

from collections.abc import Callable
from dataclasses import dataclass

from cxsearch.concepts.constraints.payoffs import PAIRWISE, Payoffs, States
from cxsearch.solvers.linear import Formula, Lin, every, implies, no, some


def flags(game: Payoffs, kind: str) -> States:
    return [game.model.flag(game.label(kind, a)) for a in game.states]


def _ranks(game: Payoffs, kind: str) -> list[Lin]:
    return [game.model.rank(len(game.states), game.label(kind, a)) for a in game.states]


def close(game: Payoffs, inside: States) -> None:
    """No best reply leaves the set."""
    for line in game.lines:
        cells, best = line.cells, game.best[line.player]
        if len(cells) > PAIRWISE:
            touched = game.model.define(some(inside[a] for a in cells))
            game.model.add(*(some([no(touched), no(best[b]), inside[b]]) for b in cells))
        else:
            pairs = [(a, b) for a in cells for b in cells if a != b]
            game.model.add(*(some([no(inside[a]), no(best[b]), inside[b]]) for a, b in pairs))


def reach(game: Payoffs, goal: States, start: States | None = None) -> None:
    """From each state of `start` (by default, all), a path within it leads to `goal`."""
    model, rank = game.model, _ranks(game, "distance")
    steps: list[list[Formula]] = [[] for _ in game.states]
    for line in game.lines:
        cells, best = line.cells, game.best[line.player]
        onward = {b: every([best[b], start[b] if start else True]) for b in cells}
        if len(cells) > PAIRWISE:
            hub, usable = model.rank(len(game.states)), model.flag()
            model.add(some([no(usable), *(every([onward[b], rank[b] <= hub]) for b in cells)]))
            for a in cells:
                steps[a].append(every([usable, hub < rank[a]]))
        else:
            for a in cells:
                steps[a] += [every([onward[b], rank[b] < rank[a]]) for b in cells if b != a]
    for a in game.states:
        model.add(some([goal[a], no(start[a]) if start else False, *steps[a]]))


@dataclass(frozen=True)
class Classes:
    """Exactly the recurrent states, with exactly one root in each class."""

    states: States
    roots: States

    @classmethod
    def of(cls, game: Payoffs) -> "Classes":
        """The set is closed, and holds a root that each state reaches; so it holds all recurrent states.

        Each of its states is reached from a root, whose number every move within the set carries along. So a
        state of the set reaches the very root that reaches it, and is recurrent.
        """
        model, inside, roots = game.model, flags(game, "recurrent"), flags(game, "root")
        name, rank = _ranks(game, "class"), _ranks(game, "from_root")
        close(game, inside)
        reach(game, roots)
        for b in game.states:
            arrivals = []
            for line in game.lines_at[b]:
                for a in (a for a in line.cells if a != b):
                    move = every([inside[a], game.best[line.player][b]])
                    model.add(implies(move, name[a].equals(name[b])))
                    arrivals.append(every([move, rank[a] < rank[b]]))
            model.add(implies(roots[b], every([inside[b], name[b].equals(b)])))
            model.add(some([no(inside[b]), roots[b], *arrivals]))
        return cls(inside, roots)


def weakly_acyclic(game: Payoffs) -> Formula:
    """The flagged states reach an equilibrium, and no move leads from the other states to them."""
    reaches = flags(game, "reaches_pne")
    reach(game, game.pne, reaches)
    close(game, [no(flag) for flag in reaches])
    game.model.add(*map(implies, game.pne, reaches))
    return every(reaches)


def paths_end(game: Payoffs, moves_from: Callable[[int], list[tuple[int, Formula]]]) -> Formula:
    """All moves from a flagged state lead to flagged ones of lower rank; from any other, one does not."""
    ends, rank = flags(game, "paths_end"), _ranks(game, "longest_path")
    for a in game.states:
        moves = moves_from(a)
        game.model.add(
            *(implies(every([ends[a], move]), every([ends[b], rank[b] < rank[a]])) for b, move in moves),
            some([ends[a], *(every([move, no(ends[b])]) for b, move in moves)]),
        )
    return every(ends)
