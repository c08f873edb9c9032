"""Growing: solve a small shape, copy in new actions, and solve again only a window around the descent."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise
from math import prod
from random import Random

import numpy as np

from cxsearch.concepts.constraints.payoffs import groups
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.descent import descent
from cxsearch.concepts.quality import Failure
from cxsearch.concepts.solutions import best_replies
from cxsearch.engines.cpsat import denominators, descent_query
from cxsearch.engines.engine import AUTO, SMALL, Engine, View, anneals_well, descends
from cxsearch.games.exact import Mask
from cxsearch.games.links import hidden_from
from cxsearch.games.shapes import Profile, Shape
from cxsearch.language import tree as t
from cxsearch.problem.bound import Bound
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness, players_needed
from cxsearch.proofs.query import Query, Solver
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.solvers.linear import no
from cxsearch.witnesses.embedding import embedded, padded, select
from cxsearch.witnesses.polish import polish

# Sizes in profiles. Z3 settles the smallest shapes whole, and past the largest even a window's model is slow.
_SMALLEST, _LARGEST = 9, 1_000
# Profiles in a window, drawn for each task: about what Z3 solves in a fraction of a second.
_WINDOWS = (18, 18, 12, 24)
# How often the window lies at the end of the descent: in place, and when new actions can prolong it.
_AT_END_IN_PLACE, _AT_END_WHEN_GROWN = 0.25, 0.7
# Z3 settles windows several times faster, but CP-SAT's coarse grid leads to other patterns. So every fourth
# try of a move is on a grid that cuts ε in four.
_GRID_TURN = _GRID_PARTS = 4
# Beside annealing it adds nothing on large shapes. It stays for the runs that have no time to compile that.
_SHARE_IF_OUTDONE = 0.1

Move = tuple[Shape, Fraction, Shape]
"""From the game of one shape with one limit, to a shape."""


def _first_rung(question: Question) -> Shape:
    named = max(3, players_needed(question.subject, question.space.hide))
    return tuple(min(k, 2 if i < named else 1) for i, k in enumerate(question.space.shape))


def _next_rung(question: Question, shape: Shape) -> Shape:
    """One step towards the question's shape: first more players, then more actions, hidden players' last."""
    short = [i for i, k in enumerate(question.space.shape) if shape[i] < k]
    seen = [i for i in short if all(i != j for _, j in question.space.links)]
    grown = [i for i in short if shape[i] == 1][:1] or seen or short
    return tuple(k + (i in grown) for i, k in enumerate(shape))


def _window(question: Question, old: Shape, path: list[Profile], at: int, rng: Random) -> Mask:
    """A small box of profiles: the new actions, and those that the path uses near step `at`."""
    shape, hidden, size = question.space.shape, {j for _, j in question.space.links}, rng.choice(_WINDOWS)
    box = [{*range(0 if i in hidden else old[i], k), path[at][i]} for i, k in enumerate(shape)]
    # Actions join in order of their distance along the path, blurred a little; those off the path come last.
    near = [(abs(n - at) + 2 * rng.random(), i, a[i]) for n, a in enumerate(path) for i in range(len(shape))]
    near += [(4 + 40 * rng.random(), i, action) for i, k in enumerate(shape) for action in range(k)]
    for _, i, action in sorted(near):
        if prod(len(own | {action} if j == i else own) for j, own in enumerate(box)) <= size:
            box[i].add(action)
    free = np.zeros(shape, bool)
    free[np.ix_(*map(sorted, box))] = True
    return free


def _freeze(query: Query, witness: Witness, old: Shape, free: Mask) -> None:
    """Outside the window keep the best replies and the order of hidden payoffs, but not the payoffs."""
    model, reduced, game = query.model, query.terms(t.Reduced()), witness.game
    failure = Failure(
        game, "max" if query.question.certified else query.question.evaluator, query.question.space.hide
    )
    assert failure.reduced is not None and query.draft.bad
    frozen = np.flatnonzero(~free).tolist()
    model.add(query.unknowns.welfare[int(game.welfare.numerators.argmax())] >= 1)
    model.add(*(no(query.draft.bad[a]) for a in frozen if not failure.reduced[ABR].flat[a]))
    for i, best in enumerate(best_replies(failure.reduced.game)):
        # A copy starts out worse than its original.
        best[(slice(None),) * i + (slice(old[i], None),)] = False
        touched = np.broadcast_to(free.any(i, keepdims=True), free.shape)
        model.add(*(no(reduced.best[i][a]) for a in frozen if not best.flat[a]))
        model.add(*(reduced.best[i][a] for a in frozen if best.flat[a] and not touched.flat[a]))
    for i, hidden in hidden_from(query.question.space.links).items():
        for group in (group for group in groups(game.shape, hidden) if not free.flat[group[0]]):
            ordered = [query.unknowns.utilities[i][a] for a in sorted(group, key=game.payoffs[i].item)]
            model.add(*(x <= y for x, y in pairwise(ordered)))


def grow(
    budget: Budget, question: Question, start: Found | None, seed: int, on_grid: bool, target: Fraction | None
) -> Found | None:
    """A witness of the question's shape that is better than `start`, which may be of a smaller one."""
    rng, space, query = Random(seed), question.space, descent_query(question, budget)
    if start:
        old = start.witness.game.shape
        steps = descent(question.at(old).evaluation(start.witness).failure)
        path = [step.profile for step in steps or ()] or [(0,) * space.players]
        at = (
            len(path) - 1
            if rng.random() < (_AT_END_IN_PLACE if old == space.shape else _AT_END_WHEN_GROWN)
            else rng.randrange(len(path))
        )
        actions = [[*range(k), *[path[at][i]] * (space.shape[i] - k)] for i, k in enumerate(old)]
        _freeze(
            query,
            select(start.witness, space.game_class, actions),
            old,
            _window(question, old, path, at, rng),
        )
    solver: Solver
    if on_grid:
        from cxsearch.solvers.cpsat_grid import Grid

        solver = Grid(query.model, _GRID_PARTS * denominators(question)[0], seed)
    else:
        from cxsearch.solvers.z3_reals import Reals

        solver = Reals(query.model, seed)
    witness = query.find(solver, bound=Bound(start.limit if start else Fraction(1)))
    return polish(budget, question, judged(question, witness, "growing"), target, enveloped=True)


class Growing(Engine):
    options = ("cpsat",)

    def applies(self, view: View) -> bool:
        return descends(view.question) and _SMALLEST <= view.question.space.profiles <= _LARGEST

    def lanes(self, view: View) -> list[Lane]:
        tries: Counter[Move] = Counter()
        outdone = view.choice == AUTO and anneals_well(view.question) and view.question.space.profiles > SMALL
        share = _SHARE_IF_OUTDONE if outdone else 1
        retries = [
            Lane(_windows(view, tries, retry=True), share * (0.2 if view.choice == AUTO else 2))
            for _ in range(view.jobs)
        ]
        return [Lane(_windows(view, tries, retry=False), share), *retries]


def _windows(view: View, tries: Counter[Move], retry: bool) -> Steps:
    """Windows on the best game of each shape, whichever engine found it: in place, or one rung up.

    Each move is tried once, best games first. A lane that may `retry` goes on with the cheap and promising.
    """
    question, reach = view.question, view.question.space.epsilon or 1

    def order(move: Move) -> tuple[float, Fraction, int]:
        """Retries go where they are cheap and the game has already lost much."""
        _, limit, shape = move
        return tries[move] * prod(shape) / (1.001 - min(float(limit), 1)) ** 2, limit, -prod(shape)

    while True:
        moves: dict[Move, Found | None] = {((), Fraction(1), _first_rung(question)): None}
        for small, found in view.library.items():
            here = padded(small, question.space.players)
            for shape in (here, _next_rung(question, here)):
                if 0 < found.limit <= view.best_within(shape) + reach / 2:
                    moves[small, found.limit, shape] = found
        move = min(moves, key=order)
        if not view.searching or (tries[move] and not retry):
            yield None
            continue
        tries[move] += 1
        small, _, shape = move
        start = (source := moves[move]) and embedded(source, question.at(padded(small, len(shape))))
        on_grid = view.choice != AUTO or tries[move] % _GRID_TURN == 0
        arguments = question.at(shape), start, view.seed(), on_grid, view.target
        view.offer((yield Task(grow, arguments, 0.3 + prod(shape) / 200)))
