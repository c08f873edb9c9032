"""`hunt` and `verify`: verdicts on claims."""

import re
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from cxsearch.catalog.statements import ClaimLike, catalogue, constructed, resolve
from cxsearch.claims.question import Predicate, conditions, players_needed
from cxsearch.claims.results import Verdict
from cxsearch.claims.statement import Statement
from cxsearch.evaluators import EvaluatorLike, name_of, parse_evaluators
from cxsearch.exact import Number
from cxsearch.formats.atomic import write_atomically
from cxsearch.links import HideLike, parse_hide
from cxsearch.search.hunting import Hunt, evaluators_of
from cxsearch.search.saving import delivered, saved
from cxsearch.search.scheduler import Scheduler
from cxsearch.search.settings import Options, Settings
from cxsearch.shapes import Shape, Shapes, parse_shapes, shape_text, shapes_to_search
from cxsearch.space import parse_class, parse_epsilon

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
    return _run([(statement, HUNT_PROFILES)], parse_shapes(shape), max_profiles, settings)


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
    statements = [resolve(claim) for claim in claims] or catalogue()
    plans = [
        (s, HUNT_PROFILES if s.claim.exists or s.expect == "fails" else PROOF_PROFILES) for s in statements
    ]
    settings = Settings.parse(options, 100, cross_check=cross_check, queries=queries and Path(queries))
    return _run(plans, parse_shapes(shape), max_profiles, settings)


def _named(statement: Statement, asked: tuple[Shape, ...], most: int | None) -> tuple[Shape, ...]:
    """The shapes that the user or the file names. A bound on size sets the file's aside."""
    return asked or (statement.shapes if most is None else ())


def _try_the_archive(
    hunts: list[Hunt], asked: tuple[Shape, ...], most: int | None, scheduler: Scheduler
) -> None:
    for game in scheduler.settings.archive.games(most or _ARCHIVED_PROFILES):
        for hunt in hunts:
            if scheduler.budget.seconds < scheduler.settings.seconds / 2:
                return
            named = _named(hunt.statement, asked, most)
            if game.shape in named if named else game.players >= len(hunt.shapes[0]):
                hunt.try_game(game, "archive")


def _run(
    plans: list[tuple[Statement, int]], asked: tuple[Shape, ...], most: int | None, settings: Settings
) -> tuple[Verdict, ...]:
    functions = any(c.predicate for statement, _ in plans for c in conditions(statement.claim))
    custom = any(name_of(f).startswith("python:") for statement, _ in plans for f in statement.evaluators)
    scheduler, hunts = Scheduler(settings, not (functions or custom)), []
    for statement, default in plans:
        named, players = _named(statement, asked, most), players_needed(statement.claim, statement.hide)
        shapes = shapes_to_search(named, most, default, players)
        # That a game of a named shape exists is not shown by a smaller one.
        keep_shape = statement.claim.exists and bool(named)
        hunts += [Hunt(statement, f, shapes, scheduler, keep_shape) for f in evaluators_of(statement)]
    constructions = [tuple(constructed(hunt.statement, hunt.evaluator)) for hunt in hunts]
    _try_the_archive(hunts, asked, most, scheduler)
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
