"""Recurrent classes and best-reply paths. Ranks that fall along a path stand for reachability."""

from collections.abc import Callable
from dataclasses import dataclass

from cxsearch.concepts.constraints.payoffs import PAIRWISE, Payoffs, States
from cxsearch.concepts.constraints.process import Process
from cxsearch.solvers.linear import Formula, Lin, every, implies, no, some


def flags(game: Process, kind: str) -> States:
    return [game.model.flag(game.label(kind, a)) for a in game.states]


def _ranks(game: Process, kind: str) -> list[Lin]:
    return [game.model.rank(len(game.states), game.label(kind, a)) for a in game.states]


def close(game: Process, inside: States) -> None:
    """No move without resistance leaves the set."""
    for fan in game.fans:
        moves = list(zip(fan.targets, fan.free(), strict=True))
        if len(fan.sources) > PAIRWISE:
            touched = game.model.define(some(inside[a] for a in fan.sources))
            game.model.add(*(some([no(touched), no(free), inside[b]]) for b, free in moves))
        else:
            pairs = [(a, b, free) for a in fan.sources for b, free in moves if a != b]
            game.model.add(*(some([no(inside[a]), no(free), inside[b]]) for a, b, free in pairs))


def reach(game: Process, goal: States, start: States | None = None) -> None:
    """From each state of `start` (by default, all), a path within it leads to `goal`."""
    model, rank = game.model, _ranks(game, "distance")
    steps: list[list[Formula]] = [[] for _ in game.states]
    for fan in game.fans:
        moves = zip(fan.targets, fan.free(), strict=True)
        onward = [(b, every([free, start[b] if start else True])) for b, free in moves]
        if len(fan.sources) > PAIRWISE:
            hub, usable = model.rank(len(game.states)), model.flag()
            model.add(some([no(usable), *(every([open_, rank[b] <= hub]) for b, open_ in onward)]))
            for a in fan.sources:
                steps[a].append(every([usable, hub < rank[a]]))
        else:
            for a in fan.sources:
                steps[a] += [every([open_, rank[b] < rank[a]]) for b, open_ in onward if b != a]
    for a in game.states:
        model.add(some([goal[a], no(start[a]) if start else False, *steps[a]]))


@dataclass(frozen=True)
class Classes:
    """Exactly the recurrent states, with exactly one root in each class."""

    states: States
    roots: States

    @classmethod
    def of(cls, game: Process) -> "Classes":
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
            for fan, k in game.entering[b]:
                for a in (a for a in fan.sources if a != b):
                    move = every([inside[a], fan.free()[k]])
                    model.add(implies(move, name[a].equals(name[b])))
                    arrivals.append(every([move, rank[a] < rank[b]]))
            model.add(implies(roots[b], every([inside[b], name[b].equals(b)])))
            model.add(some([no(inside[b]), roots[b], *arrivals]))
        return cls(inside, roots)


def weakly_acyclic(game: Payoffs) -> Formula:
    """The flagged states reach an equilibrium, and no move leads from the other states to them."""
    reaches = flags(process := Process.of(game), "reaches_pne")
    reach(process, game.pne, reaches)
    close(process, [no(flag) for flag in reaches])
    game.model.add(*map(implies, game.pne, reaches))
    return every(reaches)


def paths_end(game: Payoffs, moves_from: Callable[[int], list[tuple[int, Formula]]]) -> Formula:
    """All moves from a flagged state lead to flagged ones of lower rank; from any other, one does not."""
    ends, rank = flags(Process.of(game), "paths_end"), _ranks(Process.of(game), "longest_path")
    for a in game.states:
        moves = moves_from(a)
        game.model.add(
            *(implies(every([ends[a], move]), every([ends[b], rank[b] < rank[a]])) for b, move in moves),
            some([ends[a], *(every([move, no(ends[b])]) for b, move in moves)]),
        )
    return every(ends)
