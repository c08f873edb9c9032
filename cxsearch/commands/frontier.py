"""`frontier`: the worst case over shapes, evaluators and ε; or the smallest shape that reaches a target."""

from collections.abc import Iterable
from typing import Unpack

from cxsearch.commands.minimize import Epsilons, Request
from cxsearch.errors import InputError, LimitError, whole_number
from cxsearch.games.evaluators import EvaluatorLike
from cxsearch.games.exact import Number
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import Shapes, parse_shapes, shapes_to_search
from cxsearch.problem.question import Condition, Objective, Predicate, players_needed
from cxsearch.problem.results import Minimum
from cxsearch.search.driver import drive
from cxsearch.search.job import Resources
from cxsearch.search.minima import Minima, MinimaInTurn
from cxsearch.search.settings import Options
from cxsearch.search.smallest import SmallestShapes

# How far the shapes go by default: for a map, and for a target.
_MAPPED_PROFILES, _TARGET_PROFILES = 12, 400
_MOST_SHAPES = 1_000


def frontier(
    *,
    measure: str = "q-minus",
    concept: str = "abr",
    game_class: str = "potential",
    shape: Shapes | None = None,
    epsilon: Epsilons = "1/10",
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
    hide: HideLike = "1:2",
    where: str | Predicate | None = None,
    target: Number | None = None,
    players: int | None = None,
    max_profiles: int | None = None,
    **options: Unpack[Options],
) -> tuple[Minimum, ...]:
    """One result for each evaluator, ε and shape, smallest shape first.

    With a `target`, each series stops at the smallest shape found to reach it. Without shapes, it takes all
    up to `max_profiles`. Unless `players` says otherwise, those for a target have three players.
    """
    objective = Objective.of(measure, concept, Condition.parse(where))
    request = Request.parse(objective, game_class, epsilon, evaluator, hide, target, options)
    goal, needed, named = request.target, players_needed(objective, request.hide), parse_shapes(shape)
    shapes = shapes_to_search(
        named, max_profiles, _MAPPED_PROFILES if goal is None else _TARGET_PROFILES, needed
    )
    if players is not None or not (named or goal is None):
        count = max(3, needed) if players is None else whole_number(players, "players")
        if named and any(len(s) != count for s in named):
            raise InputError(f"a shape is named that does not have {count} players; leave out one of the two")
        if not (shapes := [s for s in shapes if len(s) == count]):
            raise InputError(f"none of the shapes asked for has {count} players; raise the bound on profiles")
    if len(shapes) > (most := _MOST_SHAPES if goal is None else 10 * _MOST_SHAPES):
        raise LimitError(f"{len(shapes):,} shapes asked for; the limit is {most:,}")
    series = request.series(shapes)
    command = request.command("frontier", named, players=players, max_profiles=max_profiles)

    def start(resources: Resources) -> Minima:
        if goal is not None:
            return SmallestShapes(resources, command, series, goal)
        return MinimaInTurn(
            resources, command, (q for questions in series for q in questions), None, resume=True
        )

    return drive(request.settings, start, all(questions[0].encodable for questions in series))
