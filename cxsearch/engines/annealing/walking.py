"""The annealing moves under the exact slack, which serves any claim or function, at Python's pace."""

from fractions import Fraction
from itertools import count
from math import exp, inf
from random import Random

from cxsearch.engines.annealing import board, kernel
from cxsearch.engines.annealing.run import Run
from cxsearch.engines.engine import AUTO, Engine, View, plain_q
from cxsearch.engines.scoring import Tally, witness_of
from cxsearch.games.shapes import MAX_SEARCH_PROFILES
from cxsearch.kernels import jit
from cxsearch.problem.found import Found
from cxsearch.problem.question import Question
from cxsearch.problem.results import Sampling
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish

_KERNEL = jit.Kernel(kernel.wander, compile_seconds=3)
# With no bound on ε, each walk takes one of these, since a claim may fail only where ε is small.
_EPSILONS = (None, Fraction(1, 4), Fraction(1, 20))
_UNITS, _MOST_MOVES = (1, 2, 4), 4
# A walk from the best game takes steps of ε cut into so many parts.
_PARTS = (2, 5, 20, 50)
# A walk accepts a loss of about this share of one step.
_HEAT = 0.2
# The work of judging one game: a fixed part, and a part for each entry.
_WORK, _WORK_PER_ENTRY = 3e-4, 3e-6


class Walking(Engine):
    options = ("anneal",)
    most_profiles = MAX_SEARCH_PROFILES

    def applies(self, view: View) -> bool:
        return board.can_move_in(view.question.space) and not plain_q(view.question)

    def lanes(self, view: View) -> list[Lane]:
        share = 0.3 if view.question.encodable else 1
        return [Lane(_walks(view), share, 0.2 * (view.choice == AUTO)) for _ in range(view.jobs)]


def _walk(
    budget: Budget, question: Question, seed: int, target: Fraction | None, start: Found | None
) -> tuple[Found | None, Sampling]:
    rng, tally, space = Random(seed), Tally(question, "anneal"), question.space
    epsilon = rng.choice(_EPSILONS) if space.epsilon is None else space.epsilon
    run, score = Run.start(question, rng.choice(_UNITS), seed, epsilon, 4 * space.profiles), -inf
    if start and (moved := run.moved_to(start.witness.game, rng.choice(_PARTS))) is not run:
        run, score = moved, tally.score(start.witness)
    heat, wander = _HEAT * run.rules.step / run.rules.top, _KERNEL if _KERNEL.affordable else _KERNEL.plain
    while not (budget.spent or tally.settled):
        tables = run.tables.copy()
        # The first step scrambles the blank game.
        wander(
            run.rules, tables, run.peak, run.rng, rng.randint(1, _MOST_MOVES) if score > -inf else tables.size
        )
        new = tally.score(witness_of(question, board.as_game(run.space, tables, run.lift), seed))
        if new >= score or rng.random() < exp((new - score) / heat):
            run.tables, score = tables, new
        budget.work -= _WORK + tables.size * _WORK_PER_ENTRY
    return polish(budget, question, tally.best, target), tally.sampling


def _walks(view: View) -> Steps:
    for turn in count():
        while not view.searching:
            yield None
        # Where nothing can be polished, two walks in three go on from the best game.
        start = view.best if turn % 3 and not view.question.encodable else None
        arguments = view.question, view.seed(), view.target, start
        view.offer(*(yield Task(_walk, arguments, min(0.2 + turn / 10, 1.5))))
