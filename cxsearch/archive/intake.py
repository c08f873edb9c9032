"""Archiving a game that the user brings, with the scope read off the game where none is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cxsearch.archive.finding import Provenance
from cxsearch.archive.recheck import objection, outside
from cxsearch.archive.store import Archive
from cxsearch.catalog.statements import resolve
from cxsearch.concepts.impaired import NO_EVALUATOR
from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import InputError
from cxsearch.games.evaluators import DEFAULT_EVALUATORS, MAX, Evaluator, name_of, parse_evaluators
from cxsearch.games.game import Game
from cxsearch.games.game_class import GameClass
from cxsearch.games.links import default_hide
from cxsearch.games.reduction import reduce
from cxsearch.games.space import Space, classes_of, parse_class
from cxsearch.games.space import epsilon as least_epsilon
from cxsearch.games.structures.rules import RuleLike
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import ALWAYS, Claim, Condition, Objective, Subject


@dataclass(frozen=True)
class Added:
    evaluator: str
    finding: Path | None = None
    new: bool = False
    reason: str | None = None
    """Why the game is no finding under this evaluator."""


def add(
    archive: Archive,
    game: Game,
    provenance: Provenance,
    *,
    claim: str | None = None,
    measure: str | None = None,
    concept: str | None = None,
    assume: str | None = None,
    game_class: str | GameClass | None = None,
    basis: RuleLike = None,
    utility: RuleLike = None,
    epsilon: str | None = None,
    evaluator: Sequence[str] = (),
    hide: str | None = None,
    coupling: str | None = None,
    rule: str | None = None,
    failure: str | None = None,
) -> Iterator[Added]:
    """Save what the game shows under each evaluator. The keywords are those of `cxsearch findings add`."""
    cases: list[tuple[Subject | None, Evaluator]]
    if claim is not None:
        if measure or concept:
            raise InputError("give --claim, or an objective with --measure and --concept, but not both")
        statement = resolve(claim)
        # A bare expression names no class of its own.
        bare = not statement.claim.name and not claim.lower().endswith(".toml")
        game_class = _narrowest(game) if game_class is None and bare else game_class
        scope: dict[str, Any] = {
            "assume": assume,
            "game_class": game_class,
            "basis": basis,
            "utility": utility,
            "epsilon": epsilon,
            "hide": hide,
            "coupling": coupling,
            "rule": rule,
            "failure": failure,
        }
        instances = statement.instances(evaluator=evaluator, **scope)
        space, dynamics = instances[0].question(game.shape).space, instances[0].dynamics
        cases = [(instance.claim, instance.evaluators[0]) for instance in instances]
    else:
        hide, subject = default_hide(game.players) if hide is None else hide, None
        if measure or concept or assume:
            subject = Objective.of(measure or "q-minus", concept or "abr", Condition.parse(assume))
        bound = least_epsilon(game, coupling or hide) if epsilon is None else epsilon
        parsed = parse_class(_narrowest(game) if game_class is None else game_class, basis, utility)
        space = Space.parse(parsed, game.shape, bound, hide, coupling)
        if not (dynamics := PAPER.given(rule, failure)).outage.uses_proxies and evaluator:
            raise InputError(NO_EVALUATOR)
        default = parsed.default_evaluators if dynamics.outage.uses_proxies else [MAX.name]
        cases = [(subject, f) for f in parse_evaluators(evaluator, default)]
    for about, f in cases:
        before, outcome = archive.paths(), _save(archive, game, about, space, f, dynamics, provenance)
        if isinstance(outcome, Path):
            yield Added(name_of(f), outcome, outcome not in before)
        else:
            yield Added(name_of(f), reason=outcome)


def _narrowest(game: Game) -> GameClass:
    return classes_of(game)[0]


def _save(
    archive: Archive,
    game: Game,
    subject: Subject | None,
    space: Space,
    f: Evaluator,
    dynamics: Dynamics,
    provenance: Provenance,
) -> Path | str:
    """The finding, or why there is none."""
    question = Question(subject or Claim(ALWAYS, exists=True), space, f, dynamics=dynamics)
    question.check_processes()
    if subject is None:
        return outside(game, space) or archive.save_game(game, space, f, provenance, dynamics)
    # A claim about a family falls with any one member, and these are the members at hand.
    members = DEFAULT_EVALUATORS if question.needs_proxy else ()
    offers = [Witness(game, reduce(game, member, space.hide)) for member in members] or [Witness(game)]
    for witness in offers:
        if question.value(witness) is not None:
            return archive.save(question, witness, provenance)
    return objection(question, offers[0]) + (f" (tried {', '.join(members)})" if members else "")
