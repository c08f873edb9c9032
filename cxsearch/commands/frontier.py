"""`frontier`: the worst case over shapes, links, evaluators and ε; or the smallest shape for a target."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Unpack

from cxsearch.commands.request import Epsilons, Evaluators, Request, parse_objective
from cxsearch.errors import InputError, LimitError, ShapeError, whole_number
from cxsearch.games import graphs as information
from cxsearch.games.evaluators import Evaluator
from cxsearch.games.exact import Number
from cxsearch.games.invariance import Invariance
from cxsearch.games.links import NONE, HideLike, links_text, parse_hide
from cxsearch.games.shapes import Shape, Shapes, check_players, parse_players, parse_shapes, shapes_to_search
from cxsearch.games.space import parse_class
from cxsearch.games.structured_class import StructuredClass
from cxsearch.games.structures.rules import RuleLike
from cxsearch.lemmas.registry import TWO_ACTIONS
from cxsearch.problem.question import Question, players_needed
from cxsearch.problem.results import Extremum
from cxsearch.problem.subjects import Let, Predicate
from cxsearch.search.all_shapes import PRICES_IN_ONE_PROCESS, Prices
from cxsearch.search.driver import drive
from cxsearch.search.job import Resources
from cxsearch.search.minima import Minima, MinimaInTurn, Ranking
from cxsearch.search.settings import Options
from cxsearch.search.smallest import SmallestShapes

# How far the shapes go by default: for a map, and for a target.
_MAPPED_PROFILES, _TARGET_PROFILES = 12, 400
_MOST_SHAPES, _MOST_GRAPH_CELLS = 1_000, 20_000
_ALL = "all"


def frontier(
    *,
    objective: str | Predicate | None = None,
    maximize: bool = False,
    measure: str | None = None,
    concept: str | None = None,
    let: Let | None = None,
    game_class: str = "potential",
    basis: RuleLike = None,
    utility: RuleLike = None,
    shape: Shapes | None = None,
    epsilon: Epsilons = (),
    evaluator: Evaluators = None,
    hide: HideLike | None = None,
    coupling: HideLike | None = None,
    rule: str | None = None,
    failure: str | None = None,
    graphs: str | Iterable[HideLike] | None = None,
    where: str | Predicate | None = None,
    target: Number | None = None,
    players: int | None = None,
    max_profiles: int | None = None,
    **options: Unpack[Options],
) -> tuple[Extremum, ...]:
    """One result for each evaluator, ε and shape, smallest shape first. Most keywords are `minimize`'s.

    With a `target`, each series stops at the smallest shape found to reach it. Without shapes, it takes all
    up to `max_profiles`. Unless `players` says otherwise, those for a target have three players.

    `graphs` is `all` or several sets of links. Each shape then has a result for each set, worst first.

    With `players` alone, a price of anarchy of resource games has one result for all shapes.
    """
    if graphs is not None and (hide is not None or target is not None):
        raise InputError("graphs ranks sets of links, so it goes with neither hide nor target")
    asked = parse_objective(objective, measure, concept, where, let, maximize, rule, failure)
    hide = NONE if graphs is not None else "1:2" if hide is None else hide
    request = Request.parse(
        asked, options, parse_class(game_class, basis, utility), epsilon, evaluator, hide, coupling, target
    )
    link_sets, named, goal = _link_sets(graphs), parse_shapes(shape), request.target
    more: dict[str, object] = {"hide": None, "graphs": link_sets} if link_sets else {}
    if (
        players is not None
        and not (named or max_profiles or target)
        and (prices := _prices(request, players, link_sets))
    ):
        command = request.command("frontier", (), players=players, **more)
        return drive(
            request.settings, lambda _: Prices(command, prices, True), len(prices) > PRICES_IN_ONE_PROCESS
        )
    shapes = _shapes(request, link_sets, named, players, max_profiles)
    series = [
        [
            cell.within(epsilon)
            for cell in (
                _graph_cells(request, f, shapes, link_sets)
                if link_sets
                else _cells(request, f, shapes, bool(named))
            )
        ]
        for f in request.evaluators
        for epsilon in request.epsilons
    ]
    for questions in series:
        request.settings.check(*questions)
    command = request.command("frontier", named, players=players, max_profiles=max_profiles, **more)

    def start(resources: Resources) -> Minima:
        if goal is not None:
            return SmallestShapes(resources, command, series, goal)
        cells = (question for questions in series for question in questions)
        return (Ranking if link_sets else MinimaInTurn)(resources, command, cells, None, is_map=True)

    return drive(request.settings, start, all(questions[0].encodable for questions in series))


def _prices(request: Request, players: int, link_sets: list[str]) -> list[Question]:
    """The questions about all shapes, if the lemma serves them all."""
    shape = (2,) * parse_players(players)[0]
    failing = replace(request, hide="1:2") if link_sets else request
    asked = (failing.question(shape, f, e) for f in request.evaluators for e in request.epsilons)
    if not (isinstance(request.game_class, StructuredClass) and all(map(TWO_ACTIONS.usable, asked))):
        return []
    return request.prices([players], _texts(request, request.evaluators[0], shape, link_sets))


def _texts(request: Request, evaluator: Evaluator, shape: Shape, link_sets: list[str]) -> list[str]:
    if link_sets != [_ALL]:
        return link_sets
    information.check_players(len(shape))
    # The links of the graph itself are still missing here, so only the others must stay in place.
    plain = request.question(shape, evaluator, None)
    alike = Invariance.PLAYERS in plain.invariance
    orders = list(information.symmetries(shape, plain.link_sets)) if alike else []
    return list(map(links_text, information.graphs(len(shape), orders)))


def _link_sets(graphs: str | Iterable[HideLike] | None) -> list[str]:
    if graphs is None:
        return []
    given = [graphs] if isinstance(graphs, str) or not isinstance(graphs, Iterable) else list(graphs)
    if not given or any(str(links).strip().lower() == _ALL for links in given):
        if len(given) != 1:
            raise InputError("graphs: give all, or one set of links or more, as in 1:2,2:1")
        return [_ALL]
    return list(dict.fromkeys(map(parse_hide, given)))


def _shapes(
    request: Request, link_sets: list[str], named: Sequence[Shape], players: int | None, most: int | None
) -> list[Shape]:
    links = (request.hide, request.coupling, *(text for text in link_sets if text != _ALL))
    needed, aimed = players_needed(request.objective, request.game_class, *links), request.target is not None
    count = None if players is None else whole_number(players, "players")
    if count is None and not named and (aimed or link_sets):
        count = request.game_class.players_named or max(3, needed)
    if link_sets and count and not named and most is None:
        return list(parse_shapes([2] * min(count, 99)))
    shapes = shapes_to_search(named, most, _TARGET_PROFILES if aimed else _MAPPED_PROFILES, needed)
    if not named and most is None:
        shapes = [s for s in shapes if _is_searchable(request, s)]
    if count is not None:
        check_players(named, [count])
        if not (shapes := [s for s in shapes if len(s) == count]):
            raise InputError(f"none of the shapes asked for has {count} players; raise the bound on profiles")
    if len(shapes) > (limit := _MOST_SHAPES * (10 if aimed else 1)):
        raise LimitError(f"{len(shapes):,} shapes asked for; the limit is {limit:,}")
    return shapes


def _is_searchable(request: Request, shape: Shape) -> bool:
    with suppress(LimitError):
        request.game_class.check_search(shape)
        return True
    return False


def _cells(request: Request, evaluator: Evaluator, shapes: Sequence[Shape], named: bool) -> list[Question]:
    """A shape that nobody named is passed by if the question does not fit it."""
    questions, errors = [], []
    # The largest comes first, since it is the likeliest to be refused.
    for shape in reversed(shapes):
        try:
            questions.append(request.question(shape, evaluator, None).check())
        except ShapeError as error:
            errors.append(error)
    if errors and (named or not questions):
        raise errors[-1]
    return questions[::-1]


def _graph_cells(
    request: Request, evaluator: Evaluator, shapes: Sequence[Shape], link_sets: list[str]
) -> list[Question]:
    questions: list[Question] = []
    for shape in shapes:
        texts = _texts(request, evaluator, shape, link_sets)
        questions += [replace(request, hide=text).question(shape, evaluator, None).check() for text in texts]
        if len(questions) * len(request.evaluators) * len(request.epsilons) > _MOST_GRAPH_CELLS:
            raise LimitError(
                f"the graphs, shapes, evaluators and ε pass the limit of {_MOST_GRAPH_CELLS:,} cells"
            )
    if not questions:
        raise InputError("a game of one player has no links")
    return questions
