"""`hunt` and `verify`: verdicts on claims."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from cxsearch.catalog.statements import ClaimLike, catalogue, constructed, resolve
from cxsearch.formats.atomic import write_atomically
from cxsearch.games.evaluators import Custom, EvaluatorLike, name_of, parse_evaluators
from cxsearch.games.exact import Number
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike, parse_hide
from cxsearch.games.shapes import Shape, Shapes, parse_shapes, shape_text, shapes_to_search
from cxsearch.games.space import parse_class, parse_epsilon
from cxsearch.problem.question import Predicate, conditions, players_needed
from cxsearch.problem.results import Verdict
from cxsearch.problem.statement import Statement
from cxsearch.runtime.scheduler import Scheduler
from cxsearch.search.hunting import Hunt, evaluators_of
from cxsearch.search.saving import delivered, saved
from cxsearch.search.settings import Options, Settings

# How far a search goes by default: for a proof, and for a witness.
PROOF_PROFILES, HUNT_PROFILES = 8, 64
_ARCHIVED_PROFILES = 20_000


def hunt(
    claim: ClaimLike,
    *,
    assume: str | Predicate | None = None,
    game_class: str | None = None,
    shape: Shapes | None = None,
    max_profiles: int | None = None,
    epsilon: Number | None = None,
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
    hide: HideLike | None = None,
    cross_check: bool = False,
    queries: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> tuple[Verdict, ...]:
    """Look for a counterexample, shapes smallest first. One verdict for each evaluator.

    `claim` is a catalogue name, a TOML file, an expression or a function of the game. The keywords
    override what a file says, except `assume`, which adds to it.
    """
    statement = resolve(claim)
    statement = replace(
        statement,
        claim=statement.claim.assuming(assume),
        game_class=parse_class(game_class or statement.game_class),
        epsilon=statement.epsilon if epsilon is None else parse_epsilon(epsilon),
        evaluators=parse_evaluators(evaluator) if evaluator else statement.evaluators,
        hide=parse_hide(hide or statement.hide),
    )
    settings = Settings.parse(options, cross_check=cross_check, queries=queries and Path(queries))
    return _run([_Plan(statement, parse_shapes(shape), max_profiles)], settings)


def verify(
    *claims: ClaimLike,
    shape: Shapes | None = None,
    max_profiles: int | None = None,
    cross_check: bool = False,
    queries: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> tuple[Verdict, ...]:
    """Check statements against what is expected of them; with none, the paper's.

    One that should hold is proved on the small shapes, and one that should fail or exist is hunted.
    """
    asked, plans = parse_shapes(shape), []
    for statement in [resolve(claim) for claim in claims] or catalogue():
        if not (statement.claim.exists or statement.expect == "fails"):
            plans.append(_Plan(statement, asked, max_profiles, PROOF_PROFILES))
        else:
            # For the whole catalogue, shapes say where to prove; a witness is sought where it can be found.
            plans.append(_Plan(statement, asked, max_profiles) if claims else _Plan(statement))
    settings = Settings.parse(options, 100, cross_check=cross_check, queries=queries and Path(queries))
    verdicts = _run(plans, settings)
    # A statement of the paper need not apply to the shapes asked for: Proposition 14 needs three players.
    chosen = not claims and (asked or max_profiles)
    return tuple(v for v in verdicts if not (chosen and v.verdict == "vacuous" and v.empty == v.searched))


@dataclass(frozen=True)
class _Plan:
    statement: Statement
    asked: tuple[Shape, ...] = ()
    most: int | None = None
    default: int = HUNT_PROFILES

    @property
    def named(self) -> tuple[Shape, ...]:
        """The shapes that the user or the file names. A bound on size sets the file's aside."""
        return self.asked or (self.statement.shapes if self.most is None else ())

    def hunts(self, scheduler: Scheduler) -> list[Hunt]:
        statement, players = self.statement, players_needed(self.statement.claim, self.statement.hide)
        shapes = shapes_to_search(self.named, self.most, self.default, players)
        # That a game of a named shape exists is not shown by a smaller one.
        keep_shape = statement.claim.exists and bool(self.named)
        return [Hunt(statement, f, shapes, scheduler, keep_shape) for f in evaluators_of(statement)]

    def covers(self, game: Game) -> bool:
        enough = game.players >= players_needed(self.statement.claim, self.statement.hide)
        within = self.most is None or game.profiles <= self.most
        return within and (game.shape in self.named if self.named else enough)


def _try_the_archive(planned: list[tuple[_Plan, Hunt]], scheduler: Scheduler) -> None:
    for game in scheduler.settings.archive.games(_ARCHIVED_PROFILES):
        for plan, hunt in planned:
            if scheduler.budget.seconds < scheduler.settings.seconds / 2:
                return
            if not hunt.found and plan.covers(game):
                hunt.try_game(game, "archive")


def _run(plans: list[_Plan], settings: Settings) -> tuple[Verdict, ...]:
    functions = any(c.predicate for plan in plans for c in conditions(plan.statement.claim))
    custom = any(isinstance(f, Custom) for plan in plans for f in plan.statement.evaluators)
    scheduler = Scheduler(settings, not (functions or custom))
    planned = [(plan, hunt) for plan in plans for hunt in plan.hunts(scheduler)]
    hunts = [hunt for _, hunt in planned]
    constructions = [tuple(constructed(hunt.statement, hunt.evaluator)) for hunt in hunts]
    _try_the_archive(planned, scheduler)
    scheduler.run(lambda: [lane for hunt in hunts for lane in hunt.lanes()])
    verdicts = [
        replace(hunt.verdict(), constructions=made) for hunt, made in zip(hunts, constructions, strict=True)
    ]
    verdicts = [saved(verdict, verdict.question, settings) for verdict in verdicts]
    if settings.queries:
        _write_queries(hunts, settings.queries)
    return delivered(verdicts, scheduler)


def _write_queries(hunts: list[Hunt], folder: Path) -> None:
    for number, hunt in enumerate(hunts, 1):
        for stage in (stage for stage in hunt.stages if stage.excluded):
            shape = shape_text(stage.question.space.shape)
            name = f"{number}-{hunt.statement.name[:40]}-{name_of(hunt.evaluator)[:20]}-{shape}"
            for case, script in stage.main.proof.scripts.items():
                write_atomically(
                    folder / f"{re.sub('[^A-Za-z0-9]+', '-', name)}-case-{case + 1}.smt2", script.encode()
                )
