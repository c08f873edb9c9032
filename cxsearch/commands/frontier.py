"""`frontier`: the worst case over shapes, evaluators and ε; or the smallest shape that reaches a target."""

from collections.abc import Iterable
from itertools import islice, product
from typing import Unpack

from cxsearch.commands.minimize import parse_objective, parse_target
from cxsearch.errors import InputError, LimitError, whole_number
from cxsearch.games.evaluators import EvaluatorLike, parse_evaluators
from cxsearch.games.exact import Number
from cxsearch.games.links import HideLike, parse_hide
from cxsearch.games.shapes import Shapes, parse_shapes, shapes_to_search
from cxsearch.games.space import Space
from cxsearch.problem.question import Predicate, Question, players_needed
from cxsearch.problem.results import Minimum
from cxsearch.runtime.scheduler import Lane, Scheduler
from cxsearch.search.minima import Cells
from cxsearch.search.saving import delivered
from cxsearch.search.settings import Options, Settings
from cxsearch.search.smallest import Smallest

_MAPPED_PROFILES, _TARGET_PROFILES = 12, 400
_MOST_SHAPES = 1_000


def _in_turn(cells: Cells, whole: float) -> list[Lane]:
    """The first cells that have not had their share of the budget. Settled cells leave theirs to the rest."""
    campaigns, spent = cells.campaigns, cells.spent
    unsettled = [campaign for campaign in campaigns if not campaign.done]
    used = sum(min(spent(campaign), whole / len(campaigns)) for campaign in campaigns if campaign.done)
    share = (whole - used) / max(len(unsettled), 1)
    waiting = (c for c in unsettled if spent(c) < share and not c.exhausted)
    cells.checkpoint()
    return [lane for campaign in islice(waiting, cells.scheduler.jobs) for lane in campaign.lanes]


def frontier(
    *,
    measure: str = "q-minus",
    concept: str = "abr",
    game_class: str = "potential",
    shape: Shapes | None = None,
    epsilon: Number | Iterable[Number] = "1/10",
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
    objective, goal = parse_objective(measure, concept, where), parse_target(target)
    needed = players_needed(objective, parse_hide(hide))
    named, default = parse_shapes(shape), _MAPPED_PROFILES if goal is None else _TARGET_PROFILES
    shapes = shapes_to_search(named, max_profiles, default, needed)
    if players or not (named or goal is None):
        count = whole_number(players or max(3, needed), "players")
        if not (shapes := [s for s in shapes if len(s) == count]):
            raise InputError(f"none of the shapes asked for has {count} players; raise the bound on profiles")
    if len(shapes) > (most := _MOST_SHAPES if goal is None else 10 * _MOST_SHAPES):
        raise LimitError(f"{len(shapes):,} shapes asked for; the limit is {most:,}")
    bounds = [epsilon] if isinstance(epsilon, str) or not isinstance(epsilon, Iterable) else list(epsilon)
    series = dict.fromkeys(
        tuple(Question(objective, Space.parse(game_class, s, bound, hide), f) for s in shapes)
        for f, bound in product(parse_evaluators(evaluator), bounds or ["1/10"])
    )
    settings = Settings.parse(options)
    for questions in series:
        settings.check(questions[-1])
    cells = Cells(Scheduler(settings, all(questions[0].encodable for questions in series)), goal, resume=True)
    if goal is not None:
        searches = [Smallest(cells, questions) for questions in series]
        cells.scheduler.run(lambda: [lane for search in searches for lane in search.lanes()])
        return delivered([result for search in searches for result in search.results()], cells.scheduler)
    for index in range(len(shapes)):
        for questions in series:
            cells.add(questions[index])
    cells.scheduler.run(lambda: _in_turn(cells, cells.scheduler.capacity))
    ordered = [c for start in range(len(series)) for c in cells.campaigns[start :: len(series)]]
    return delivered(cells.results(ordered), cells.scheduler)
