"""Archiving a game that the user brings, with the scope read off the game where none is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cxsearch.archive.finding import Provenance
from cxsearch.archive.recheck import objection, outside
from cxsearch.archive.store import Archive
from cxsearch.catalog.statements import resolve
from cxsearch.concepts.quality import parse_measure
from cxsearch.concepts.solutions import parse_concept
from cxsearch.errors import InputError
from cxsearch.games.evaluators import DEFAULT_EVALUATORS, Evaluator, name_of, parse_evaluators
from cxsearch.games.game import Game
from cxsearch.games.reduction import reduce
from cxsearch.games.space import CLASSES, Space, in_class
from cxsearch.games.space import epsilon as least_epsilon
from cxsearch.problem.question import Condition, Objective, Question, Subject, Witness, uses_evaluator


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
    game_class: str | None = None,
    epsilon: str | None = None,
    evaluator: Sequence[str] = (),
    hide: str | None = None,
) -> Iterator[Added]:
    """Save what the game shows under each evaluator. The keywords are those of `cxsearch findings add`."""
    subject: Subject | None = None
    evaluators = parse_evaluators(evaluator)
    if claim is not None:
        if measure or concept:
            raise InputError("give --claim, or an objective with --measure and --concept, but not both")
        statement = resolve(claim)
        subject, hide, bound = statement.claim.assuming(assume), hide or statement.hide, statement.epsilon
        evaluators = evaluators if evaluator else statement.evaluators
        # A bare expression names no class of its own.
        game_class = game_class or (statement.game_class if statement.claim.name else None)
    else:
        bound = least_epsilon(game, hide := hide or "1:2")
        if measure or concept or assume:
            goal = parse_measure(measure or "q-minus"), parse_concept(concept or "abr")
            subject = Objective(*goal, Condition.parse(assume))
    game_class = game_class or next(name for name in CLASSES if in_class(game, name))
    space = Space.parse(game_class, game.shape, epsilon or bound, hide)
    for f in evaluators if subject is None or uses_evaluator(subject) else evaluators[:1]:
        before, outcome = archive.paths(), _save(archive, game, subject, space, f, provenance)
        if isinstance(outcome, Path):
            yield Added(name_of(f), outcome, outcome not in before)
        else:
            yield Added(name_of(f), reason=outcome)


def _save(
    archive: Archive, game: Game, subject: Subject | None, space: Space, f: Evaluator, provenance: Provenance
) -> Path | str:
    """The finding, or why there is none."""
    if subject is None:
        return outside(game, space) or archive.save_game(game, space, f, provenance)
    question = Question(subject, space, f)
    # A claim about a family falls with any one member, and these are the members at hand.
    members = DEFAULT_EVALUATORS if question.needs_proxy else ()
    offers = [Witness(game, reduce(game, member, space.hide)) for member in members] or [Witness(game)]
    for witness in offers:
        if question.value(witness) is not None:
            return archive.save(question, witness, provenance)
    return objection(question, offers[0]) + (f" (tried {', '.join(members)})" if members else "")
