"""`hunt` and `verify`: verdicts on claims."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any, Unpack

from cxsearch.catalog.statements import PAPER, ClaimLike, catalogue, group_named, in_catalogue, resolve
from cxsearch.display import Results
from cxsearch.errors import InputError, LimitError, ShapeError
from cxsearch.games.evaluators import EvaluatorLike, name_of
from cxsearch.games.exact import Number
from cxsearch.games.links import HideLike
from cxsearch.games.shapes import (
    MAX_SOLVER_PROFILES,
    Shape,
    Shapes,
    check_players,
    check_size,
    parse_players,
    parse_shapes,
    shape_text,
    shapes_to_search,
)
from cxsearch.games.structures.rules import RuleLike
from cxsearch.lemmas.registry import TWO_ACTIONS, parse_without
from cxsearch.problem.results import Verdict
from cxsearch.problem.statement import Statement
from cxsearch.problem.subjects import ALWAYS, Predicate, uses_evaluator
from cxsearch.search.all_shapes import PRICES_IN_ONE_PROCESS, price_question
from cxsearch.search.driver import drive, is_small
from cxsearch.search.hunting import Hunts, Plan
from cxsearch.search.settings import Options, Settings

# How far a search goes by default: for a proof, and for a witness.
PROOF_PROFILES, HUNT_PROFILES = 8, 64
# A claim with an index that is wrong on every shape should not keep its author waiting.
_SECONDS_TO_FIT = 0.4


def hunt(
    claim: ClaimLike,
    *,
    let: Mapping[str, str] | None = None,
    exists: bool = False,
    assume: str | Predicate | None = None,
    game_class: str | None = None,
    basis: RuleLike = None,
    utility: RuleLike = None,
    shape: Shapes | None = None,
    players: int | Iterable[int] | None = None,
    max_profiles: int | None = None,
    epsilon: Number | None = None,
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
    hide: HideLike | None = None,
    coupling: HideLike | None = None,
    rule: str | None = None,
    failure: str | None = None,
    **options: Unpack[Options],
) -> tuple[Verdict, ...]:
    """Look for a counterexample, shapes smallest first. One verdict for each evaluator.

    `claim` is a catalogue name, a TOML file, an expression or a function of the game. `let` and `exists` go
    with the last two. The other keywords override what a file says, except `assume`, which adds to it.

    With `players` and no shape, a bound on a price of anarchy is settled for all shapes.
    """
    statement, settings = resolve(claim, let, exists), Settings.parse(options)
    scope = _scope(assume, game_class, basis, utility, epsilon, evaluator, hide, coupling, rule, failure)
    return _run(
        _plans(
            statement,
            scope,
            parse_shapes(shape),
            max_profiles,
            parse_players(players),
            HUNT_PROFILES,
            settings,
        ),
        settings,
    )


def verify(
    *claims: ClaimLike,
    let: Mapping[str, str] | None = None,
    exists: bool = False,
    assume: str | Predicate | None = None,
    game_class: str | None = None,
    basis: RuleLike = None,
    utility: RuleLike = None,
    shape: Shapes | None = None,
    players: int | Iterable[int] | None = None,
    max_profiles: int | None = None,
    epsilon: Number | None = None,
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
    hide: HideLike | None = None,
    coupling: HideLike | None = None,
    rule: str | None = None,
    failure: str | None = None,
    **options: Unpack[Options],
) -> tuple[Verdict, ...]:
    """Check statements against what is expected of them; with none, the paper's. The keywords are `hunt`'s.

    One that should hold is proved on the small shapes, and one that should fail or exist is hunted. A group
    of the catalogue stands for all its statements.
    """
    asked, plans, settings = parse_shapes(shape), [], Settings.parse(options, default_seconds=100)
    scope = _scope(assume, game_class, basis, utility, epsilon, evaluator, hide, coupling, rule, failure)
    groups = (catalogue(group) if (group := group_named(claim)) else [claim] for claim in claims or [PAPER])
    for statement in [resolve(claim, let, exists) for group in groups for claim in group]:
        to_prove = not (statement.claim.exists or statement.expect == "fails")
        # For the whole catalogue, shapes say where to prove; a witness is sought where it can be found.
        where = (asked, max_profiles, parse_players(players)) if claims or to_prove else ((), None, ())
        plans += _plans(statement, scope, *where, PROOF_PROFILES if to_prove else HUNT_PROFILES, settings)
    verdicts = _run(plans, settings)
    # A statement of the paper need not apply to the shapes asked for: Proposition 14 needs three players.
    chosen = not claims and (asked or max_profiles or players)
    return Results(v for v in verdicts if not (chosen and v.verdict == "vacuous"))


def _scope(*overrides: object) -> dict[str, Any]:
    return dict(
        zip(
            (
                "assume",
                "game_class",
                "basis",
                "utility",
                "epsilon",
                "evaluator",
                "hide",
                "coupling",
                "rule",
                "failure",
            ),
            overrides,
            strict=True,
        )
    )


def _plans(
    statement: Statement,
    scope: dict[str, Any],
    asked: tuple[Shape, ...],
    most: int | None,
    players: tuple[int, ...],
    default: int,
    settings: Settings,
) -> list[Plan]:
    settings = replace(settings, without=settings.without | parse_without(statement.without))
    instances = [replace(x, without=tuple(sorted(settings.without))) for x in statement.instances(**scope)]
    first = instances[0]
    # A bound on size sets a file's shapes aside.
    named = asked or (statement.shapes if most is None and not players else ())
    check_players(named, players)
    players = () if named else players or statement.players
    # Why each instance cannot be settled for all shapes at once.
    objections = [
        next(filter(None, (TWO_ACTIONS.objection(x.question((2,) * n)) for n in players)), None)
        for x in instances
    ]
    if players and most is None and not any(objections):
        command, shapes = _command(instances, (), None, players, settings), tuple((2,) * n for n in players)
        for question in (instance.question(shape) for instance in instances for shape in shapes):
            price_question(question)
        return [Plan(instance, shapes, command=command, all_shapes=True) for instance in instances]
    least = max(first.players_needed, *players) if players else first.players_needed
    if players:
        check_size((2,) * least, MAX_SOLVER_PROFILES, "solver engines")
    found = shapes_to_search(named, most, max(default, 2**least), min(least, *players) if players else least)
    if not (shapes := tuple(x for x in found if len(x) in players or not players)):
        raise InputError("none of the shapes asked for has that many players; raise the bound on profiles")
    command, plans = _command(instances, named, None if named else prod(shapes[-1]), players, settings), []
    for instance, objection in zip(instances, objections, strict=True):
        start = 0 if named else _first_fit(instance, shapes)
        questions = [instance.question(shape).check() for shape in named or [shapes[start]]]
        settings.check(*questions, more_to_come=not named)
        notes = (
            f"only the shapes listed were searched, not all by the lemma {TWO_ACTIONS.name}: {objection}",
        )
        plans.append(
            Plan(
                instance, shapes[start:], bool(named), most, command, False, players, notes * bool(objection)
            )
        )
    return plans


def _first_fit(statement: Statement, shapes: Sequence[Shape]) -> int:
    """Where the shapes begin for which the statement is written. If it fits none, the first says why."""
    errors, end = [], time.monotonic() + _SECONDS_TO_FIT
    for k, shape in enumerate(shapes):
        try:
            statement.question(shape).check()
            return k
        except ShapeError as error:
            errors.append(error)
        except LimitError:
            if not errors:
                raise
            break
        if time.monotonic() > end:
            break
    raise errors[0]


def _command(
    instances: list[Statement],
    named: tuple[Shape, ...],
    most: int | None,
    players: tuple[int, ...],
    settings: Settings,
) -> str:
    """A file may not be at hand when the command is run again, so its claim is written out."""
    first, claim = instances[0], instances[0].claim
    options: dict[str, object] = {}
    if not (by_name := all(map(in_catalogue, instances))):
        options["let"] = [f"{name}={text}" for name, text in claim.test.let]
        options |= {"exists": claim.exists, "assume": None if claim.assume == ALWAYS else claim.assume.text}
    options |= {
        **first.game_class.options,
        "shape": list(map(shape_text, named)),
        "players": list(players),
        "max-profiles": most,
        "epsilon": first.epsilon,
        "evaluator": [name_of(x.evaluators[0]) for x in instances if uses_evaluator(claim)],
        "hide": first.hide,
        "coupling": first.coupling,
        **first.dynamics.options,
    }
    return settings.command("hunt", options, first.name if by_name else claim.test.text)


def _run(plans: list[Plan], settings: Settings) -> tuple[Verdict, ...]:
    first = [plan.statement.question(plan.shapes[0]) for plan in plans]
    portable = all(question.encodable for question in first)
    if all(plan.all_shapes for plan in plans):
        portable = sum(len(plan.shapes) for plan in plans) > PRICES_IN_ONE_PROCESS
    return drive(settings, lambda resources: Hunts(resources, plans), portable, is_small(first))
