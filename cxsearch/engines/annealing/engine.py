"""The annealing engine: runs of the compiled kernel from a blank game, each until it stalls."""

from fractions import Fraction
from itertools import count
from math import ceil, inf
from random import Random

from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.pne import PNE
from cxsearch.concepts.definitions.ss import SS
from cxsearch.concepts.quality import Measure
from cxsearch.engines.annealing import board, kernel
from cxsearch.engines.annealing.run import Run
from cxsearch.engines.engine import AUTO, Engine, View, anneals_well, descends, minimises_q, plain_q
from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.games.shapes import MAX_SEARCH_PROFILES, Shape
from cxsearch.kernels import dispatch, jit
from cxsearch.language import tree as t
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish

_KERNEL = jit.Kernel(kernel.anneal, compile_seconds=7)
_CODES = {PNE: dispatch.PNE, ABR: dispatch.ABR, SS: dispatch.SS}

# Up to this many profiles, descents are short, and what SS itself adds to them counts.
_SMALL = 32
# How many units ε is cut into, drawn for each run. Bad games are made of ties, which a coarse unit finds
# soonest. But a descent needs a strict step of one unit to end, and on a short one that is too large a share.
_UNITS_UNDER_SS, _UNITS_IF_SMALL, _UNITS_IF_LARGE = (2, 4, 6), (2, 2, 1), (1,) * 19 + (2,)

# The work of one step: for each entry of the tables, plus a fixed part worth so many entries.
_WORK_PER_ENTRY, _WORK_PER_ENTRY_UNDER_SS, _FIXED_ENTRIES = 3.5e-9, 8e-9, 250
_UNCOMPILED_SLOWDOWN = 400
# The kernel cannot be interrupted, so it runs in spells of about this much work.
_SPELL_WORK, _MOST_STEPS = 0.05, 20_000
# Every third spell is this much colder, which clears away stray recurrent states that the warm ones allow.
_COLD = 0.35
# The score under SS changes in larger jumps.
_HOTTER_UNDER_SS = 3
# With less time left than this, a record is handed in at once, so that it can still be polished.
_SECONDS_TO_POLISH = 0.5
# Polishing seldom gains more than this many times ε, so a game further from the best is not worth it.
_POLISH_GAIN = Fraction(3, 2)


class Annealing(Engine):
    options = ("anneal",)
    most_profiles = MAX_SEARCH_PROFILES

    def applies(self, view: View) -> bool:
        q = view.question.objective
        known = isinstance(q, t.Quality) and q.concept in _CODES and board.can_move_in(view.question.space)
        # Uncompiled it is of use only if nothing else runs.
        return known and minimises_q(view.question) and (view.choice != AUTO or _KERNEL.affordable)

    def lanes(self, view: View) -> list[Lane]:
        question = view.question
        outdone = not plain_q(question) or (descends(question) and question.space.profiles > _SMALL)
        share = 4 if plain_q(question) and anneals_well(question) else 0.3 if outdone else 1
        return [Lane(_runs(view), share, 0.3 * (view.choice == AUTO)) for _ in range(view.jobs)]


def _anneal(
    budget: Budget, question: Question, run: Run, code: int, worth: Fraction | float, target: Fraction | None
) -> tuple[Run, Found | None]:
    """Continue the run. Its best game is judged and polished if it could come near the value `worth`."""
    q, under_ss = question.objective, code == dispatch.SS
    assert isinstance(q, t.Quality)
    enveloped = code == dispatch.ABR and q.concept == SS
    cost = (_FIXED_ENTRIES + run.tables.size) * (_WORK_PER_ENTRY_UNDER_SS if under_ss else _WORK_PER_ENTRY)
    spell, cost = (_KERNEL, cost) if _KERNEL.affordable else (_KERNEL.plain, cost * _UNCOMPILED_SLOWDOWN)
    best, found, minus = None, None, q.measure is Measure.MINUS or enveloped
    while not budget.spent:
        steps, tables = min(_MOST_STEPS, int(_SPELL_WORK / cost) + 2), run.tables.copy()
        run.spells += 1
        heat = run.heat * (_HOTTER_UNDER_SS if under_ss else 1) * (1 if run.spells % 3 else _COLD)
        loss = spell(run.rules, run.tables, run.peak, run.rng, code, minus, steps, heat, tables)
        budget.work -= steps * cost
        improved = loss > run.record
        if improved or (loss == run.record and (loss > 0 or worth > 1)):
            run.record, best = int(loss), tables
        on_target = improved and run.value <= (target or 0)
        if best is not None and (on_target or budget.seconds < _SECONDS_TO_POLISH):
            break
    if best is not None and run.value - _POLISH_GAIN * (question.space.epsilon or 1) < worth:
        found = judged(question, Witness(board.as_game(run.space, best, run.lift)), "anneal")
    return run, polish(budget, question, found, target, enveloped)


def _code(question: Question, seed: int, turn: int) -> int:
    """The set that a run scores. ABR holds SS, and is the cheaper and the smoother of the two."""
    q = question.objective
    assert isinstance(q, t.Quality)
    if q.concept != SS:
        return _CODES[q.concept]
    if not isinstance(question.evaluator, Weighted):
        return dispatch.ABR
    # Three runs in four score SS itself on a small shape, and one in four on a larger one.
    if seed % 4 < 3 if question.space.profiles <= _SMALL else turn % 4 == 3:
        return dispatch.SS
    return dispatch.CLASSES if q.measure is Measure.PLUS else dispatch.ABR


def _depth(shape: Shape, epsilon: Fraction | None, best: Fraction | float) -> int:
    """In units of ε: a little more than the best game loses, or than a descent through all actions."""
    lost = 1 - min(best, Fraction(1)) if best < inf else 0
    return max(ceil(lost / (epsilon or 1)) + 2, sum(shape) - 4)


def _patience(profiles: int, turn: int) -> float:
    """The work that a run may spend without a new record. Larger games and later runs get more."""
    return (20 + profiles) * (1 + turn / 20) / 60


def _runs(view: View) -> Steps:
    question, space = view.question, view.question.space
    for turn in count():
        while not view.searching:
            yield None
        seed = view.seed()
        code, rng, stalled = _code(question, seed, turn), Random(seed), 0.0
        units = _UNITS_IF_SMALL if space.profiles <= _SMALL else _UNITS_IF_LARGE
        step = rng.choice(_UNITS_UNDER_SS if code == dispatch.SS else units)
        depth = _depth(space.shape, space.epsilon, view.improvement.value)
        run, work = (
            Run.start(question, step, seed, space.epsilon, depth),
            min(0.1 + space.profiles / 150, 1.5),
        )
        while stalled < _patience(space.profiles, turn):
            while not view.searching:
                yield None
            record = run.record
            run, found = yield Task(_anneal, (question, run, code, view.improvement.value, view.target), work)
            view.offer(found)
            stalled = stalled + work if run.record == record else 0
