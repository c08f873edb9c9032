"""`formula`: an infimum or a supremum as a proved function of ε."""

from dataclasses import replace
from typing import Unpack

from cxsearch.commands.request import Evaluators, Request, named_shapes, parse_objective
from cxsearch.errors import InputError
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import Shapes, check_size
from cxsearch.games.space import parse_class
from cxsearch.games.structures.rules import RuleLike
from cxsearch.language import tree as t
from cxsearch.language.parse import parse
from cxsearch.lemmas.registry import AS_LABELLED
from cxsearch.problem.formulas import Piecewise
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import ALWAYS, Let
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget
from cxsearch.search.driver import drive, is_small
from cxsearch.search.settings import Options
from cxsearch.search.sweeping import Formulas

MAX_FORMULA_PROFILES = 400


def formula(
    *,
    objective: str | None = None,
    maximize: bool = False,
    measure: str | None = None,
    concept: str | None = None,
    let: Let | None = None,
    game_class: str = "potential",
    basis: RuleLike = None,
    utility: RuleLike = None,
    shape: Shapes = (2, 2, 2),
    evaluator: Evaluators = None,
    hide: HideLike = "1:2",
    coupling: HideLike | None = None,
    rule: str | None = None,
    failure: str | None = None,
    where: str | None = None,
    **options: Unpack[Options],
) -> tuple[Piecewise, ...]:
    """For each evaluator and shape, the infimum at every ε, with a symbolic witness for each piece.

    The keywords are `minimize`'s. With `maximize` it is the supremum.
    """
    asked = parse_objective(objective, measure, concept, where, let, maximize, rule, failure)
    request = Request.parse(
        asked, options, parse_class(game_class, basis, utility), "any", evaluator, hide, coupling
    )
    for each in (shapes := named_shapes(shape)):
        check_size(each, MAX_FORMULA_PROFILES, "a formula")
    questions = request.questions(shapes)
    if not all(question.encodable for question in questions):
        raise InputError("a formula needs the solvers, which cannot read a Python function")
    if not (asked.quality or _is_a_ratio_of_lines(questions[0])):
        raise InputError(
            "a formula is a ratio of two lines in ε, so its objective may divide once, but not multiply two "
            "numbers that depend on the payoffs; minimize and maximize take any objective"
        )
    if parse("eps", let, t.Node) != t.Eps():
        raise InputError("let: a formula is a function of eps, so that name cannot have another meaning")
    if not request.settings.uses("z3"):
        raise InputError(f"the engine {request.settings.engine} proves nothing; a formula needs auto or z3")
    command = request.command("formula", shapes, epsilon=None)
    return drive(
        request.settings, lambda given: Formulas(given, command, questions), small=is_small(questions)
    )


def _is_a_ratio_of_lines(question: Question) -> bool:
    alone = replace(question, subject=replace(question.subject, assume=ALWAYS))
    return Query(alone, Budget(), AS_LABELLED).model.linear
