"""`minimize` and `maximize`: the extreme game of a space, under each evaluator."""

from collections.abc import Iterable
from typing import Unpack, cast

from cxsearch.commands.request import Epsilons, Evaluators, Request, named_shapes, parse_objective
from cxsearch.errors import InputError
from cxsearch.games.exact import Number
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import Shapes, check_players, parse_players
from cxsearch.games.space import parse_class
from cxsearch.games.structures.rules import RuleLike
from cxsearch.problem.results import Extremum, Maximum, Minimum
from cxsearch.problem.subjects import Let, Predicate
from cxsearch.search.all_shapes import PRICES_IN_ONE_PROCESS, Prices
from cxsearch.search.driver import drive, is_small
from cxsearch.search.minima import Minima
from cxsearch.search.settings import Options


def minimize(
    objective: str | Predicate | None = None,
    *,
    measure: str | None = None,
    concept: str | None = None,
    let: Let | None = None,
    game_class: str = "potential",
    basis: RuleLike = None,
    utility: RuleLike = None,
    shape: Shapes | None = None,
    players: int | Iterable[int] | None = None,
    epsilon: Epsilons = (),
    evaluator: Evaluators = None,
    hide: HideLike = "1:2",
    coupling: HideLike | None = None,
    rule: str | None = None,
    failure: str | None = None,
    where: str | Predicate | None = None,
    target: Number | None = None,
    **options: Unpack[Options],
) -> tuple[Minimum, ...]:
    """Find the game with the least value, and prove how low it can go, for each evaluator, ε and shape.

    `objective` is an expression or a function of the game. Without one it is Q, by `measure` (q-minus) and
    `concept` (abr). `epsilon` is 1/10 by default if the objective involves the failure; None is no bound.

    `shape` is 2x2x2 by default. With `players` in its place, a price of anarchy is proved for all shapes.
    """
    asked = parse_objective(objective, measure, concept, where, let, False, rule, failure)
    request = Request.parse(
        asked, options, parse_class(game_class, basis, utility), epsilon, evaluator, hide, coupling, target
    )
    return cast(tuple[Minimum, ...], _search(request, shape, parse_players(players)))


def maximize(
    objective: str | Predicate,
    *,
    let: Let | None = None,
    game_class: str = "potential",
    basis: RuleLike = None,
    utility: RuleLike = None,
    shape: Shapes | None = None,
    players: int | Iterable[int] | None = None,
    epsilon: Epsilons = (),
    evaluator: Evaluators = None,
    hide: HideLike = "1:2",
    coupling: HideLike | None = None,
    rule: str | None = None,
    failure: str | None = None,
    where: str | Predicate | None = None,
    target: Number | None = None,
    **options: Unpack[Options],
) -> tuple[Maximum, ...]:
    """As `minimize`, for the greatest value."""
    if objective is None:
        raise InputError("maximize needs an objective: an expression or a function of the game")
    asked = parse_objective(objective, where=where, let=let, maximize=True, rule=rule, failure=failure)
    request = Request.parse(
        asked, options, parse_class(game_class, basis, utility), epsilon, evaluator, hide, coupling, target
    )
    return cast(tuple[Maximum, ...], _search(request, shape, parse_players(players)))


def _search(request: Request, shape: Shapes | None, players: tuple[int, ...]) -> tuple[Extremum, ...]:
    if players and shape is None:
        prices = request.prices(players)
        command = request.command(request.objective.sense.command, (), players=list(players))
        return drive(request.settings, lambda _: Prices(command, prices), len(prices) > PRICES_IN_ONE_PROCESS)
    shapes = named_shapes((2, 2, 2) if shape is None else shape)
    check_players(shapes, players)
    questions = request.questions(shapes)
    command, portable = (
        request.command(request.objective.sense.command, shapes),
        all(q.encodable for q in questions),
    )
    return drive(
        request.settings,
        lambda given: Minima(given, command, questions, request.target),
        portable,
        is_small(questions),
    )
