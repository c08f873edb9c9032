"""`minimize`: the worst game of one space, under each evaluator."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Unpack

from cxsearch.concepts.quality import parse_measure
from cxsearch.concepts.solutions import parse_concept
from cxsearch.errors import InputError
from cxsearch.games import exact
from cxsearch.games.evaluators import EvaluatorLike, parse_evaluators
from cxsearch.games.exact import Number
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import ShapeLike
from cxsearch.games.space import Space
from cxsearch.problem.question import Condition, Objective, Predicate, Question
from cxsearch.problem.results import Minimum
from cxsearch.runtime.scheduler import Scheduler
from cxsearch.search.minima import Cells
from cxsearch.search.saving import delivered
from cxsearch.search.settings import Options, Settings


def parse_objective(measure: str, concept: str, where: str | Predicate | None) -> Objective:
    return Objective(parse_measure(measure), parse_concept(concept), Condition.parse(where))


def parse_target(target: Number | None) -> Fraction | None:
    if target is not None and (value := exact.rational(target, "target")) < 0:
        raise InputError(f"target {target} is negative, and Q never is")
    return None if target is None else value


def minimize(
    *,
    measure: str = "q-minus",
    concept: str = "abr",
    game_class: str = "potential",
    shape: ShapeLike = (2, 2, 2),
    epsilon: Number | None = "1/10",
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
    hide: HideLike = "1:2",
    where: str | Predicate | None = None,
    target: Number | None = None,
    **options: Unpack[Options],
) -> tuple[Minimum, ...]:
    """Find the game with the least Q, and prove how low Q can go. One result for each evaluator."""
    objective, space = parse_objective(measure, concept, where), Space.parse(game_class, shape, epsilon, hide)
    questions = [Question(objective, space, f) for f in parse_evaluators(evaluator)]
    scheduler = Scheduler(Settings.parse(options), all(question.encodable for question in questions))
    cells = Cells(scheduler, parse_target(target))
    campaigns = [cells.add(question) for question in questions]
    scheduler.run(lambda: [lane for campaign in campaigns if not campaign.done for lane in campaign.lanes])
    return delivered(cells.results(campaigns), scheduler)
