"""`formula`: the infimum of Q as a proved function of ε."""

from collections.abc import Iterable
from typing import Unpack

from cxsearch.commands.minimize import Request
from cxsearch.errors import InputError
from cxsearch.games.evaluators import EvaluatorLike
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import Shapes, check_size, parse_shapes
from cxsearch.problem.formulas import Piecewise
from cxsearch.problem.question import Condition, Objective
from cxsearch.search.driver import drive
from cxsearch.search.settings import Options
from cxsearch.search.sweeping import Formulas

MAX_FORMULA_PROFILES = 400


def formula(
    *,
    measure: str = "q-minus",
    concept: str = "abr",
    game_class: str = "potential",
    shape: Shapes = (2, 2, 2),
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
    hide: HideLike = "1:2",
    where: str | None = None,
    **options: Unpack[Options],
) -> tuple[Piecewise, ...]:
    """For each evaluator and shape, the infimum of Q at every ε, with a symbolic witness for each piece."""
    objective = Objective.of(measure, concept, Condition.parse(where))
    request = Request.parse(objective, game_class, "any", evaluator, hide, None, options)
    if not (shapes := parse_shapes(shape)):
        raise InputError("shape: give one or more, as in 2x2x2")
    for each in shapes:
        check_size(each, MAX_FORMULA_PROFILES, "a formula")
    questions = [question for series in request.series(shapes) for question in series]
    if not all(question.encodable for question in questions):
        raise InputError("a formula needs the solvers, which cannot read a Python function")
    if not request.settings.uses("z3"):
        raise InputError(f"the engine {request.settings.engine} proves nothing; a formula needs auto or z3")
    command = request.command("formula", shapes, epsilon=None)
    return drive(request.settings, lambda given: Formulas(given, command, questions))
