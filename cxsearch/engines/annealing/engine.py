"""The annealing engine: runs of the compiled kernel, or its moves under a score computed in Python."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import ceil, exp, inf, prod
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from cxsearch.engines import stacking
from cxsearch.engines.annealing import board, kernel
from cxsearch.engines.scoring import Tally, witness_of
from cxsearch.games.evaluators import Weighted
from cxsearch.games.exact import Array
from cxsearch.games.space import Space
from cxsearch.kernels import jit
from cxsearch.kernels.dispatch import ABR, CLASSES, CODES, SS
from cxsearch.problem.question import ALWAYS, Objective, Question, Witness
from cxsearch.problem.results import Sampling
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.scheduler import Steps, Task
from cxsearch.witnesses.polish import Found, judged, polish

if TYPE_CHECKING:
    from cxsearch.search.campaign import Campaign

# Past this size a run does better on a piece of the shape, which is then stacked.
_LARGE = 130


@dataclass
class Run:
    """A walk that can be put down in one task and taken up in another."""

    space: Space
    rules: board.Rules
    tables: Array
    peak: int
    lift: int
    rng: Array
    heat: float
    record: int = 0
    spells: int = 0

    @classmethod
    def start(cls, question: Question, step: int, seed: int, epsilon: Fraction | None, depth: int) -> "Run":
        """`epsilon` is `step` units. Bad games are made of ties, so a coarse unit finds them soonest.

        W spans `depth` times ε at most. A wider span is easier to descend, but then the pattern needs that
        span, and will not fit between 0 and 1 at the end of a long descent.
        """
        space = question.space
        unit = ceil(step / epsilon) if epsilon else 4 * step
        # A little room below lets a descent finish, and polishing takes it back.
        top = min(unit, depth * step) + (3, 3, 4, 5, 6)[seed % 5] * step * question.encodable
        evaluator = question.evaluator if isinstance(question.evaluator, Weighted) else None
        if evaluator and evaluator.integer_weights(2)[1] > 10**6:
            evaluator = None
        eps = step if epsilon else 0 if epsilon == 0 else top
        peak = space.profiles - 1 if space.game_class == "marginal" and seed % 2 else 0
        rules = board.rules(space, evaluator, top, eps, step)
        return cls(
            space,
            rules,
            board.blank(space, top, peak),
            peak,
            max(unit - top, 0),
            np.array([Random(seed).getrandbits(62) + 1]),
            0.125 if space.players > 4 else 0.1,
        )


def _value(run: Run) -> Fraction:
    """The Q that the run's record is worth before polishing gains anything."""
    return 1 - run.record * (run.space.epsilon or Fraction(run.rules.step, run.rules.top)) / run.rules.step


def anneal(
    budget: Budget,
    question: Question,
    run: Run,
    code: int,
    worth: Fraction,
    target: Fraction | None,
) -> tuple[Run, Found | None]:
    """Continue the run. Its best game is judged and polished if it could come near the value `worth`."""
    objective, compiled = question.subject, jit.compiled(kernel.anneal)
    assert isinstance(objective, Objective)
    via_abr = code == ABR and objective.concept == "ss"
    cost = (250 + run.tables.size) * (8e-9 if code == SS else 3.5e-9)
    best, found = None, None
    while not budget.spent:
        steps, tables = min(20_000, int(0.05 / cost) + 2), run.tables.copy()
        # A cold spell now and then clears away the stray recurrent states that the warm ones allow.
        run.spells += 1
        heat = run.heat * (3 if code == SS else 1) * (1 if run.spells % 3 else 0.35)
        minus = objective.measure == "q-minus" or via_abr
        loss = compiled(run.rules, run.tables, run.peak, run.rng, code, minus, steps, heat, tables)
        budget.work -= steps * cost
        improved = loss > run.record
        if improved or (loss == run.record and (loss > 0 or worth > 1)):
            run.record, best = loss, tables
        if best is not None and (budget.seconds < 0.5 or (improved and _value(run) <= (target or 0))):
            break
    if best is not None and _value(run) - 3 * (question.space.epsilon or Fraction(1)) / 2 < worth:
        found = judged(question, Witness(board.as_game(run.space, best, run.lift)), "anneal")
    return run, polish(budget, question, found, target, via_abr)


def lane(campaign: "Campaign") -> Steps:
    """Runs from a blank game, each until it stalls; later ones are more patient."""
    question, objective = campaign.question, campaign.question.subject
    assert isinstance(objective, Objective)
    shapes = stacking.pieces(question, _LARGE) if question.encodable else [question.space.shape]
    for turn in count():
        seed = campaign.seed()
        # ABR holds SS, and is the cheaper and smoother of the two; small shapes need SS itself.
        exact_ss = objective.concept == "ss" and isinstance(question.evaluator, Weighted)
        small = question.space.profiles <= 32
        code = CODES[objective.concept]
        if code == SS and not (exact_ss and (seed % 4 < 3 if small else turn % 4 == 3)):
            code = CLASSES if exact_ss and objective.measure == "q-plus" else ABR
        rng = Random(seed)
        here = question.at(rng.choices(shapes, [prod(shape) for shape in shapes])[0])
        # Closing a descent costs a unit, which a short one cannot spare.
        step = rng.choice(
            (2, 4, 6) if code == SS else (2, 2, 1) if here.space.profiles <= 32 else (1,) * 19 + (2,)
        )
        epsilon, lost = here.space.epsilon, 1 - min(campaign.best_within(here.space.shape), Fraction(1))
        depth = max(ceil(lost / (epsilon or 1)) + 2, sum(here.space.shape) - 4)
        run, stalled = Run.start(here, step, seed, epsilon, depth), 0.0
        while stalled < (20 + here.space.profiles) * (1 + turn / 20) / 60:
            while not campaign.searching:
                yield None
            record, worth = run.record, campaign.best_within(here.space.shape)
            work = min(0.1 + here.space.profiles / 150, 1.5)
            arguments = here, run, code, worth, campaign.target
            run, found = yield Task(anneal, arguments, work)
            campaign.offer(found)
            stalled = stalled + work if run.record == record else 0


def walk(
    budget: Budget, question: Question, seed: int, target: Fraction | None
) -> tuple[Found | None, Sampling]:
    """Metropolis steps under the exact slack, which serves any claim or function at Python's pace."""
    rng, tally, wander = Random(seed), Tally(question, "anneal"), jit.compiled(kernel.wander)
    epsilon = question.space.epsilon
    epsilon = rng.choice([None, Fraction(1, 4), Fraction(1, 20)]) if epsilon is None else epsilon
    run, score = Run.start(question, rng.choice((1, 2, 4)), seed, epsilon, 4 * question.space.profiles), -inf
    heat = 0.2 * run.rules.step / run.rules.top
    while not (budget.spent or tally.settled):
        tables = run.tables.copy()
        wander(run.rules, tables, run.peak, run.rng, rng.randint(1, 4) if score > -inf else tables.size)
        new = tally.score(witness_of(question, board.as_game(run.space, tables, run.lift), seed))
        if new >= score or rng.random() < exp((new - score) / heat):
            run.tables, score = tables, new
        budget.work -= (100 + tables.size) * 3e-6
    return polish(budget, question, tally.best, target), tally.sampling


def walking_lane(campaign: "Campaign") -> Steps:
    for turn in count():
        while not campaign.searching:
            yield None
        arguments = campaign.question, campaign.seed(), campaign.target
        found, sampling = yield Task(walk, arguments, min(0.2 + turn / 10, 1.5))
        campaign.sampling += sampling
        campaign.offer(found)


def compile_for(question: Question) -> None:
    """Compile or load the kernels that the question's lanes will call."""
    run = Run.start(question.at((1,) * question.space.players), 1, 0, None, 1)
    if isinstance(question.subject, Objective):
        jit.compiled(kernel.anneal)(run.rules, run.tables, 0, run.rng, ABR, True, 0, 0.0, run.tables)
    if not steers(question):
        jit.compiled(kernel.wander)(run.rules, run.tables, 0, run.rng, 0)


def steers(question: Question) -> bool:
    """Whether the compiled score is the whole of what is asked."""
    subject = question.subject
    return isinstance(subject, Objective) and subject.assume == ALWAYS and question.encodable
