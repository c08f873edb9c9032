"""`construct`: a family of games with Q ≤ ε for every ε, from one repeating block."""

from collections.abc import Iterable
from typing import Unpack

from cxsearch.commands.request import Epsilons, Request
from cxsearch.engines.engine import descends
from cxsearch.engines.ladders.designs import CLASSES, MOST_HIDDEN, serves
from cxsearch.errors import InputError
from cxsearch.games.evaluators import Evaluator, EvaluatorLike, name_of
from cxsearch.games.evaluators.single import Custom
from cxsearch.games.ladder import LINK
from cxsearch.games.links import HideLike, parse_links, players_named
from cxsearch.games.space import Space, class_name, parse_class
from cxsearch.problem.constructions import Construction
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import Objective
from cxsearch.search.constructing import Constructing
from cxsearch.search.driver import drive
from cxsearch.search.settings import Options

_NOT_TAKEN = ("engine", "without", "cross_check", "queries")


def construct(
    *,
    measure: str = "q-minus",
    concept: str = "abr",
    game_class: str = "potential",
    epsilon: Epsilons = "1/10",
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] = "every",
    hide: HideLike = LINK,
    **options: Unpack[Options],
) -> tuple[Construction, ...]:
    """For each evaluator a ladder, and for each ε its smallest game with eps ≤ ε and Q ≤ ε."""
    for key in (key for key in _NOT_TAKEN if options.get(key)):
        raise InputError(f"construct has one engine and asks no solver for a proof; leave out {key}")
    if (name := class_name(game_class)) not in map(str, CLASSES):
        raise InputError(f"there is no ladder for the class {name}; give {' or '.join(map(str, CLASSES))}")
    request = Request.parse(
        Objective.of(measure, concept), options, parse_class(game_class), epsilon, evaluator, hide
    )
    if len(epsilons := list(filter(None, request.epsilons))) < len(request.epsilons):
        raise InputError("epsilon: a ladder needs a number above 0")
    if parse_links(request.hide, max(players_named(request.hide), 3)) != parse_links(LINK, 3):
        raise InputError(
            f"there is no ladder for the links {request.hide}. A ladder has three players and the one link "
            f"{LINK}, which stands for any single link; minimize searches other links"
        )
    if any(isinstance(f, Custom) for f in request.evaluators):
        raise InputError(
            "CP-SAT cannot read a Python function; the evaluator every serves all acceptable ones"
        )
    questions = [_question(request, f) for f in request.evaluators]
    if not descends(questions[0]):
        raise InputError(
            f"a ladder leads best replies astray, so it needs the concept abr or ss, not {concept}"
        )
    quality = request.objective.quality
    assert quality is not None
    asked = {"measure": quality.measure, "concept": quality.concept, "class": request.game_class}
    asked |= {"epsilon": epsilons, "evaluator": list(map(name_of, request.evaluators))}
    command = request.settings.command("construct", asked | {"engine": None})
    # Each evaluator has one lane, so for a single one a worker would only add its own start.
    parallel = len(questions) > 1
    return drive(request.settings, lambda given: Constructing(given, command, questions, epsilons), parallel)


def _question(request: Request, evaluator: Evaluator) -> Question:
    """On the fewest hidden actions that the evaluator takes."""
    for hidden in range(2, MOST_HIDDEN + 1):
        if serves(evaluator, hidden):
            return Question(
                request.objective, Space(request.game_class, (2, hidden, 2), None, LINK), evaluator
            )
    raise InputError(
        f"there is no ladder for the evaluator {name_of(evaluator)}. A ladder needs every, a named one, or "
        f"owa with 2 to {MOST_HIDDEN} weights of 0 or more; minimize searches with any evaluator"
    )
