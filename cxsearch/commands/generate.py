"""`generate`: games of a space that meet a condition, distinct up to relabelling."""

from collections.abc import Callable
from typing import Unpack

from cxsearch.dynamics.rules import PAPER
from cxsearch.engines.cpsat import Grids
from cxsearch.errors import CxsearchError, InputError, Interrupted, LimitError, brief, whole_number
from cxsearch.games.evaluators import EvaluatorLike, parse_evaluator
from cxsearch.games.exact import Number
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import MAX_SOLVER_PROFILES, ShapeLike, check_size
from cxsearch.games.space import Space, parse_class
from cxsearch.games.structures.rules import RuleLike
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import Claim, Condition, Let, Predicate, check_evaluator
from cxsearch.search.collecting import Collecting
from cxsearch.search.driver import drive
from cxsearch.search.settings import Options, Settings

MAX_COUNT = 100_000


def generate(
    count: int = 10,
    *,
    game_class: str = "potential",
    basis: RuleLike = None,
    utility: RuleLike = None,
    shape: ShapeLike = (2, 2, 2),
    epsilon: Number | tuple[()] | None = (),
    where: str | Predicate | None = None,
    evaluator: EvaluatorLike | None = None,
    hide: HideLike = "1:2",
    coupling: HideLike | None = None,
    rule: str | None = None,
    failure: str | None = None,
    let: Let | None = None,
    found: Callable[[Game], None] = lambda game: None,
    **options: Unpack[Options],
) -> tuple[Game, ...]:
    """`count` games, or fewer if the budget ends first. `found` is called with each as it turns up.

    `evaluator` is the one that `Gf` means in `where`. It and `epsilon` are max and 1/10 by default, or
    absent and no bound in a class of resource games.
    """
    if (count := whole_number(count, "count")) > MAX_COUNT:
        raise LimitError(f"{count:,} games asked for; the limit is {MAX_COUNT:,}")
    parsed, settings = parse_class(game_class, basis, utility), Settings.parse(options)
    space = Space.parse(
        parsed, shape, parsed.default_epsilon if isinstance(epsilon, tuple) else epsilon, hide, coupling
    )
    claim = Claim(Condition.parse(where, let), exists=True)
    check_evaluator(claim.under(dynamics := PAPER.given(rule, failure)), dynamics, evaluator)
    f = parse_evaluator(parsed.default_evaluators[0] if evaluator is None else evaluator)
    question = Question(claim, space, f, settings.without, dynamics).check()
    if settings.engine in ("anneal", "ladder", "z3"):
        raise InputError(f"generate has no {settings.engine} engine; choose from auto, hypothesis, cpsat")
    settings.check(question)
    if settings.uses("cpsat"):
        # No ladder helps here, so its higher limit does not apply.
        check_size(question.space.shape, MAX_SOLVER_PROFILES, "solver engines")
    try:
        (result,) = drive(
            settings, lambda given: Collecting(given, question, count, found), question.encodable
        )
    except (Interrupted, CxsearchError) as error:
        error.results = tuple(game for collection in error.results for game in collection.games)
        raise
    if proof := result.proof:
        said = f"no game of this class, shape and ε meets {brief(where)}; proved by {proof}"
        raise InputError(f"{said}; {result.unsaved}" if result.unsaved else said)
    if len(result.games) < count and settings.engine == "cpsat":
        settings.progress(f"note: {Grids().blind_spot(question)}")
    return result.games
