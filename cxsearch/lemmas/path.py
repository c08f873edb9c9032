"""The path from an optimum to a bad state. Every witness has one, so requiring it loses nothing.

The order in which the path meets actions and players is a way to number them. So its first steps split the
space into cases, no two of which are relabellings of each other.
"""

from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations, pairwise, starmap

import numpy as np

from cxsearch.concepts.constraints.payoffs import Line
from cxsearch.concepts.constraints.process import Process
from cxsearch.concepts.constraints.stability import Potentials
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Profile, Shape
from cxsearch.language import tree as t
from cxsearch.lemmas.lemma import Case, Draft, Lemma
from cxsearch.problem.goals import steered
from cxsearch.problem.question import Question
from cxsearch.solvers.linear import Formula, every, implies, some

# Each case is a call to the solver. More of them cost more than the symmetry that they remove.
_MOST_CASES = 200
# Cases fix this many profiles at least, so that several workers have a share even where no symmetry is left.
_SHORTEST_BEGINNING = 3


def path_kind(question: Question) -> str | None:
    """`tight` or `best-reply`, if such a path leads from any optimum to a state within Q's numerator."""
    if (quality := steered(question)) is None:
        return None
    after = quality.sides[0]
    assert isinstance(after.states, t.Solutions)
    if after.states.concept.stable and not question.certified:
        return "tight"
    # Best replies lead to some recurrent state, but perhaps not to the worst one.
    return "best-reply" if after.states.concept.recurrent and after.greatest else None


def process_after(draft: Draft) -> Process:
    """The process on which Q's numerator is taken. Wherever there is a path, its rule is the paper's."""
    quality = steered(draft.terms.question)
    assert quality is not None
    return Process.of(draft.terms(t.Reduced(outage=quality.outage)))


class Path(Lemma):
    name = "path"
    says = (
        "From an optimum, a path in the reduced game leads to a state of the set whose welfare is at most "
        "the numerator. Under ABR it is a path of best replies. Under SS each move is tight: the flux into "
        "its target along its line equals the target's stochastic potential. Take a shortest such path from "
        "any optimum. It meets no other optimum, uses no line twice, and has no move that skips ahead. "
        "Number each player's actions in the order in which the path meets them. If the links are down only "
        "at times, a move may go by any view and any memory, and a profile's potential is the least of its "
        "states'."
    )
    needs = ("relabelling", "one-sided")

    def hypothesis(self, question: Question) -> bool:
        return Invariance.ACTIONS in question.invariance and path_kind(question) is not None

    def constrain(self, draft: Draft) -> None:
        assert draft.stand_in is not None
        model, welfare, move = draft.terms.model, draft.terms.unknowns.welfare, draft.moves
        process = process_after(draft)
        game = process.source.blind or process.source.nominal
        ss, entering_profile = (
            process.once(Potentials) if path_kind(draft.terms.question) == "tight" else None,
            process.by_profile(process.entering),
        )

        @cache
        def open_to(line: Line, b: int) -> Formula:
            """By any of her views, and with any memory."""
            ways = [(fan, k) for own in entering_profile[b] for fan, k in own if fan.player == line.player]
            opened = some(ss.arrival(fan, k) <= ss.least[b] if ss else fan.free()[k] for fan, k in ways)
            return opened if len(ways) == 1 else model.define(opened)

        end = [model.flag(game.label("end", a)) for a in game.states]
        draft.open_to, draft.ends = open_to, end
        leaving: list[list[Formula]] = [[flag] for flag in end]
        entering: list[list[Formula]] = [[] for _ in game.states]
        for line in game.lines:
            for a, b in (own := steps(line)):
                move[a, b] = model.flag(f"{game.label('move', a)}_{game.label('to', b)}")
                leaving[a].append(move[a, b])
                entering[b].append(move[a, b])
                model.add(implies(move[a, b], open_to(line, b)))
            model.at_most_one([move[step] for step in own])
        visited = [
            model.define(some(entering[a]), game.label("on_path", a)) if a else True for a in game.states
        ]
        for line in game.lines:
            # If a move could enter either of two visited states from the other, one follows the other at
            # once: a shortest path would skip what lies between. Profile 0 comes first, so it is never
            # entered.
            for a, b in combinations(line.cells, 2):
                adjacent = [move[a, b], move.get((b, a), False)]
                reachable = every([visited[a], visited[b], open_to(line, a) if a else True, open_to(line, b)])
                model.add(implies(reachable, some(adjacent)))
        for a in game.states:
            model.add(implies(visited[a], some(leaving[a])), implies(some(leaving[a]), visited[a]))
            model.add(implies(visited[a], welfare[a] < 1) if a else True)
            model.at_most_one(leaving[a])
            model.at_most_one(entering[a])
            model.add(implies(end[a], every([draft.bad[a], welfare[a] <= draft.stand_in.top])))

        def case(path: list[Profile], ends: bool) -> Case:
            flat = [int(np.ravel_multi_index(a, game.shape)) for a in path]
            return Case(
                f"the path {'is' if ends else 'begins with'} {' → '.join(map(str, path))}",
                [*map(move.__getitem__, pairwise(flat)), *[end[flat[-1]]] * ends],
                list if ends else partial(parts, path),
            )

        def parts(path: list[Profile]) -> list[Case]:
            longer = _next_steps(path, game.shape, draft.twins)
            return [case(path, True), *(case([*path, b], False) for b in longer)]

        draft.cases = list(starmap(case, beginnings(game.shape, draft.twins)))


def steps(line: Line) -> list[tuple[int, int]]:
    """The moves along a line. None leads back to profile 0."""
    return [(a, b) for a in line.cells for b in line.cells if b not in (a, 0)]


def beginnings(shape: Shape, twins: dict[int, int]) -> list[tuple[list[Profile], bool]]:
    """Paths from profile 0, each with whether it ends there. Any path can be renumbered to match one.

    Start from the one case "it begins at profile 0". A case is split into "it ends here" and one case for
    each next step, which together cover it. So the cases cover everything, wherever the splitting stops.
    """
    settled: list[tuple[list[Profile], bool]] = []
    waiting = [[(0,) * len(shape)]]
    while waiting and len(settled) + len(waiting) < _MOST_CASES:
        path = waiting.pop(0)
        met = _met(path)
        # Splitting pays while something can still be renumbered: two unmet actions, or an unmoved twin.
        symmetric = any(last < k - 2 for last, k in zip(met, shape, strict=True))
        symmetric |= any(not met[i] for i in twins.values())
        split = symmetric or len(path) < _SHORTEST_BEGINNING
        settled.append((path, split))
        if split:
            waiting += [[*path, b] for b in _next_steps(path, shape, twins)]
    return [*settled, *((path, False) for path in waiting)]


def _met(path: list[Profile]) -> list[int]:
    """For each player, the last of her actions that the path has met."""
    return list(map(max, zip(*path, strict=True)))


def _next_steps(path: list[Profile], shape: Shape, twins: dict[int, int]) -> Iterator[Profile]:
    """A mover picks an action that the path has met, or the first that it has not: the others are alike."""
    here, met = path[-1], _met(path)
    for i, count in enumerate(shape):
        line = [(*here[:i], action, *here[i + 1 :]) for action in range(min(count, met[i] + 2))]
        used = any(a in line and b in line for a, b in pairwise(path))
        if not used and (i not in twins or met[twins[i]]):
            yield from (b for b in line if b not in path)
