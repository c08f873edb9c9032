"""A spell of the compiled kernel: which set it scores, how hot it is, and what it costs."""

from fractions import Fraction
from math import ceil, inf

from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.pne import PNE
from cxsearch.concepts.definitions.ss import SS
from cxsearch.concepts.quality import Measure
from cxsearch.engines.annealing import kernel
from cxsearch.engines.annealing.run import Run
from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.games.exact import Array
from cxsearch.games.shapes import Shape
from cxsearch.kernels import dispatch, jit
from cxsearch.language import tree as t
from cxsearch.problem.question import Question

KERNEL = jit.Kernel(kernel.anneal, compile_seconds=7)
CODES = {PNE: dispatch.PNE, ABR: dispatch.ABR, SS: dispatch.SS}

SMALL = 32
"""Up to this many profiles, descents are short, and what SS itself adds to them counts."""

# The work of one step: for each entry of the tables, plus a fixed part worth so many entries.
_WORK_PER_ENTRY, _WORK_PER_ENTRY_UNDER_SS, _FIXED_ENTRIES = 3.5e-9, 8e-9, 250
_UNCOMPILED_SLOWDOWN = 400
_MOST_STEPS = 20_000
# Every third spell is this much colder, which clears away stray recurrent states that the warm ones allow.
_COLD = 0.35
# The score under SS changes in larger jumps.
_HOTTER_UNDER_SS = 3


def scored_set(question: Question, seed: int, turn: int) -> int:
    """The set that a run scores. ABR holds SS, and is the cheaper and the smoother of the two."""
    q = question.objective
    assert isinstance(q, t.Quality)
    if q.concept != SS:
        return CODES[q.concept]
    if not isinstance(question.evaluator, Weighted):
        return dispatch.ABR
    # Three runs in four score SS itself on a small shape, and one in four on a larger one.
    if seed % 4 < 3 if question.space.profiles <= SMALL else turn % 4 == 3:
        return dispatch.SS
    return dispatch.CLASSES if q.measure is Measure.PLUS else dispatch.ABR


def depth_for(shape: Shape, epsilon: Fraction | None, best: Fraction | float) -> int:
    """In units of ε: a little more than the best game loses, or than a descent through all actions."""
    lost = 1 - min(best, Fraction(1)) if best < inf else 0
    return max(ceil(lost / (epsilon or 1)) + 2, sum(shape) - 4)


def enveloped(q: t.Quality, code: int) -> bool:
    return code == dispatch.ABR and q.concept == SS


def spell(run: Run, q: t.Quality, code: int, work: float) -> tuple[int, Array, float]:
    """Go on for about this much work. Returns the greatest loss, its tables, and the work done."""
    under_ss, tables = code == dispatch.SS, run.tables.copy()
    cost = (_FIXED_ENTRIES + tables.size) * (_WORK_PER_ENTRY_UNDER_SS if under_ss else _WORK_PER_ENTRY)
    anneal, cost = (KERNEL, cost) if KERNEL.affordable else (KERNEL.plain, cost * _UNCOMPILED_SLOWDOWN)
    steps, minus = min(_MOST_STEPS, int(work / cost) + 2), q.measure is Measure.MINUS or enveloped(q, code)
    run.spells += 1
    heat = run.heat * (_HOTTER_UNDER_SS if under_ss else 1) * (1 if run.spells % 3 else _COLD)
    loss = anneal(run.rules, run.tables, run.peak, run.rng, code, minus, steps, heat, tables)
    return int(loss), tables, steps * cost
