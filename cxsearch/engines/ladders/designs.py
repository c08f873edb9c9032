"""Whole ladders: the steepest block that is found, with every choice of ends."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import TypeVar

from cxsearch.concepts.quality import Measure
from cxsearch.engines.ladders.parts import assembled, bottom_end, steepest_block, top_end
from cxsearch.engines.ladders.strip import Brief
from cxsearch.errors import ShapeError
from cxsearch.games.classes.identical import IDENTICAL
from cxsearch.games.classes.potential import POTENTIAL
from cxsearch.games.evaluators import Evaluator, Family
from cxsearch.games.evaluators.weighted import Named, Owa
from cxsearch.games.ladder import Instance, Ladder
from cxsearch.language import tree as t
from cxsearch.problem.question import Question
from cxsearch.runtime.budget import Budget, Undecided

T = TypeVar("T")

CLASSES = (POTENTIAL, IDENTICAL)
MOST_HIDDEN = 5
"""With more hidden actions than this, a block of their own is out of CP-SAT's quick reach."""
ROUNDS = 4
"""Each round has another seed, and every second one has wider ends."""
WORK = 12
"""Enough for a round, which takes a twentieth of this if no part resists."""

# Columns and rows of a block, simplest first. With two hidden actions the second is as steep as any can be.
PERIODS_AND_BANDS = ((1, 2), (2, 3))
_WORK_PER_PART = 1


def serves(evaluator: Evaluator, hidden: int) -> bool:
    """Whether a table may be raised, and its hidden actions turned, with no change to the best replies.

    The checker must see this from the evaluator's name, so an expression does not serve.
    """
    try:
        return isinstance(evaluator, Family) or (
            isinstance(evaluator, Named | Owa) and evaluator.acceptable(hidden)
        )
    except ShapeError:
        return False


def brief_of(question: Question, hidden: int = 2) -> Brief:
    q = question.objective
    assert isinstance(q, t.Quality)
    climbs = q.measure is Measure.MINUS and not q.concept.only_optima
    return Brief(question.evaluator, question.space.game_class == POTENTIAL, climbs, hidden)


def designs(budget: Budget, brief: Brief, seed: int, round_: int) -> list[Ladder]:
    def solved(part: Callable[..., T | None], choices: Iterable[tuple[object, ...]]) -> list[T]:
        found = []
        for choice in choices:
            own = budget.aside(_WORK_PER_PART)
            with suppress(Undecided):
                found.append(part(own, brief, *choice, seed))
            budget.work -= _WORK_PER_PART - own.work
        return list(filter(None, found))

    if not (blocks := solved(steepest_block, PERIODS_AND_BANDS)):
        return []
    block, width = max(blocks, key=lambda block: block.slope), 1 + round_ // 2
    # The top's widths let a ladder have any number of columns.
    tops = solved(top_end, product([block], range(width, width + len(block.columns)), range(2)))
    bottoms = solved(bottom_end, product([block], [width], range(2), (True, False)))
    return list(dict.fromkeys(assembled(top, block, bottom) for top, bottom in product(tops, bottoms)))


def fitted(
    ladder: Ladder, rows: int, columns: int, epsilon: Fraction, target: Fraction | None
) -> Instance | None:
    """The shortest game that reaches the target; failing that, the longest that fits."""
    first, _, last = ladder.shape(0)
    lengths = range(1, min(rows - first, columns - last) // len(ladder.block) + 1)
    if not lengths:
        return None
    enough = bisect_left(
        lengths,
        True,
        key=lambda repeats: target is not None and Instance(ladder, repeats, epsilon).bound <= target,
    )
    return Instance(ladder, lengths[min(enough, len(lengths) - 1)], epsilon)
