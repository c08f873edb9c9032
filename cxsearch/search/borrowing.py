"""A start for a question with a Python function: the archive's games, and the worst games of its stand-ins.

A *stand-in* is a question near it that every engine can read. Its games are only candidates, and its bounds
are never used.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import prod

import numpy as np

from cxsearch.archive.store import Archive
from cxsearch.engines.scoring import witness_of
from cxsearch.errors import InputError
from cxsearch.games.evaluators import Evaluator, parse_evaluator
from cxsearch.games.evaluators.single import Custom
from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.games.exact import table_of
from cxsearch.games.links import hidden_shapes
from cxsearch.games.shapes import fits
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import ALWAYS, Objective, is_python
from cxsearch.runtime.budget import Budget
from cxsearch.witnesses.embedding import embeddings

_BUILT_IN = tuple(map(parse_evaluator, ("max", "min", "mean")))
# What stands in for a function that judges the whole game, and the ε for it if none is given.
_QUALITIES, _EPSILON = (("q-minus", "abr"), ("q-plus", "ss")), Fraction(1, 10)
# Weights are fitted to so many payoffs at most, and rounded to such a denominator.
_MOST_FITTED, _LONGEST_DENOMINATOR = 16, 60
_WORK_PER_GAME = 0.002


def stand_ins(budget: Budget, question: Question) -> list[Question]:
    """The nearest comes first."""
    subject, space, found = question.subject, question.space, []
    subject = replace(subject, assume=ALWAYS) if subject.assume.function else subject
    subjects = [subject]
    if opaque := is_python(subject):
        subjects = [replace(Objective.of(*q), assume=subject.assume) for q in _QUALITIES]
        space = replace(space, epsilon=_EPSILON if space.epsilon is None else space.epsilon)
    for f in (
        _evaluators(question) if opaque or isinstance(question.evaluator, Custom) else [question.evaluator]
    ):
        for asked in subjects:
            with suppress(InputError):
                found.append(replace(question, subject=asked, space=space, evaluator=f).check())
    return found


def _evaluators(question: Question) -> Iterator[Evaluator]:
    """The built-in ones, after the weights that a user's function gives to payoffs within ε of 1."""
    f, space = question.evaluator, question.space
    counts = {prod(hidden) for hidden in hidden_shapes(space.links, space.shape).values()}
    if not isinstance(f, Custom) or len(counts) != 1 or (count := counts.pop()) > _MOST_FITTED:
        yield from _BUILT_IN
        return
    step = min(space.epsilon or _EPSILON, _EPSILON) / (2 * count)
    payoffs = np.array([1 - 2 * k * step for k in range(count, 0, -1)], object)
    rows = np.array([payoffs, *(payoffs + np.eye(count, dtype=object) * step)])
    base, *raised = f.apply(table_of(rows), (count,)).tolist()
    weights = [((x - base) / step).limit_denominator(_LONGEST_DENOMINATOR) for x in raised]
    alike: list[Evaluator] = [x for x in _BUILT_IN if isinstance(x, Weighted) and x.weights(count) == weights]
    yield from dict.fromkeys(
        [*(alike or [parse_evaluator(f"owa:{','.join(map(str, weights))}")]), *_BUILT_IN]
    )


def archived(budget: Budget, question: Question, archive: Archive) -> Found | None:
    """The best of the archive's games that fit, with actions copied to fill the shape."""
    space, best = question.space, None
    for game in archive.games(space.profiles):
        if (
            fits(game.shape, space.shape)
            and game.players >= space.game_class.players_named
            and game in space.game_class
        ):
            whole = next(embeddings(Witness(game), space.game_class, space.shape)).game
            found = judged(question, witness_of(question, whole), "archive")
            best = found if found and (best is None or found.value < best.value) else best
        budget.work -= _WORK_PER_GAME
        if budget.spent:
            break
    return best
