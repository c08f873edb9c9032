"""Entries on their way into an archive: the text of each, and which stored entry would make it redundant."""

import gc
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from hashlib import sha256
from operator import eq
from pathlib import Path
from typing import Any

from cxsearch import checker
from cxsearch.archive.document import compose, compose_proof, facts, layout
from cxsearch.archive.entry import THEOREMS, Entry, sense_of
from cxsearch.archive.finding import Finding, Provenance
from cxsearch.archive.proof_finding import ProofFinding, Shown
from cxsearch.archive.recheck import objection, recheck
from cxsearch.concepts.quality import Failure
from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import ArchiveError, InputError
from cxsearch.games.canonical import same_up_to_relabelling
from cxsearch.games.evaluators import Evaluator, name_of
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance
from cxsearch.games.links import Links, parse_links
from cxsearch.games.shapes import MAX_SEARCH_PROFILES, Shape, fits, shape_text
from cxsearch.games.space import Space
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.results import Extremum, Result, Verdict
from cxsearch.problem.subjects import Claim, Objective, Subject

# What saving and showing take, on the slow side: for any entry, and for each payoff of a game.
QUICK_SAVE, _SECONDS_PER_PAYOFF = 0.002, 1.5e-5
_TIMES_QUICKER = 100
_HASH_DIGITS = 6


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:_HASH_DIGITS]


def _word(text: object) -> str:
    return re.sub("[^a-z0-9]+", "-", str(text).lower())[:48].strip("-")


def _meaning(subject: Subject | None) -> object:
    """A subject without its name and its spelling."""
    if subject is None:
        return None
    goal = subject.sense if isinstance(subject, Objective) else subject.exists
    return goal, subject.trees, [expression.text for expression in subject.expressions if expression.function]


def _links(space: Space, players: int) -> tuple[Links, Links]:
    return parse_links(space.hide, players), parse_links(space.coupling or space.hide, players)


def _content_hash(document: dict[str, Any]) -> str:
    return _hash(json.dumps({key: part for key, part in document.items() if key != "provenance"}))


@contextmanager
def _without_collector() -> Iterator[None]:
    """A large finding is millions of small lists, none of them garbage. Looking for some doubles the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def seconds_to_save(space: Space) -> float:
    """A game past the limit is saved as its ladder, but it is still judged and shown."""
    size = space.profiles if space.profiles <= MAX_SEARCH_PROFILES else space.profiles / _TIMES_QUICKER
    return QUICK_SAVE + _SECONDS_PER_PAYOFF * size * space.players


@lru_cache(256)
def _stands(old: Entry) -> bool:
    return not recheck(old).differences


class NewEntry:
    subject: Subject | None
    space: Space
    evaluator: Evaluator
    dynamics: Dynamics = PAPER

    def compose(self) -> dict[str, Any]:
        raise NotImplementedError

    def parse(self, document: dict[str, Any]) -> Entry:
        """Read it back whole, so that what the reader would refuse fails while the caller has it."""
        raise NotImplementedError

    def adds_nothing_to(self, old: Entry) -> bool:
        """Whether `old`, which has the same subject and scope but for its shape, says all that this does."""
        raise NotImplementedError

    def covered_by(self, old: Entry) -> bool:
        """Whether `old` makes this entry redundant, and still checks."""
        space, theirs = self.space, old.space
        players = max(space.players, theirs.players)
        try:
            return (
                (old.evaluator, theirs.game_class, theirs.epsilon, old.dynamics)
                == (name_of(self.evaluator), space.game_class, space.epsilon, self.dynamics)
                and self.may_hold(theirs.shape)
                and _links(theirs, players) == _links(space, players)
                and _meaning(old.subject) == _meaning(self.subject)
                and self.adds_nothing_to(old)
                and self.stands(old)
            )
        except ArchiveError:
            return False

    def stands(self, old: Entry) -> bool:
        return _stands(old)

    def is_unedited(self, old: Entry) -> bool:
        """No quick check can tell a true proof from a false one, so an edited file stands for nothing."""
        return self.tag + _content_hash(old.document) in old.path.name

    def may_hold(self, shape: Shape) -> bool:
        """Whether an entry of this shape could make this one redundant."""
        return fits(shape, self.space.shape)

    @property
    def profiles(self) -> int:
        return self.space.profiles

    @property
    def seconds_to_save(self) -> float:
        return QUICK_SAVE if "content" in vars(self) else seconds_to_save(self.space)

    @cached_property
    def words(self) -> str:
        """The class, the evaluator and the dynamics, as they stand in the file's name."""
        evaluator = [name_of(self.evaluator)] * self.dynamics.outage.uses_proxies
        return (
            f"-{'-'.join(map(_word, [self.space.game_class, *evaluator, *self.dynamics.options.values()]))}-"
        )

    @cached_property
    def tag(self) -> str:
        """In the names of all entries on this subject and scope, so that a save need not read others."""
        return "-" + _hash(
            repr((type(self).__name__, _meaning(self.subject), self.words, self.space.epsilon))
        )

    @cached_property
    @_without_collector()
    def content(self) -> tuple[str, bytes]:
        """The file's name without its ending, and its text, which the checker has accepted."""
        try:
            text = layout(self.compose()) + "\n"
            # What is checked is the text, as a referee will get it.
            checker.check(document := json.loads(text))
        except checker.Rejected as error:
            raise ArchiveError(f"not archived, because the checker rejects it: {error}") from None
        except InputError:
            raise
        except ValueError as error:
            # Python refuses to write out an integer of over 4,300 digits unless its user allows it.
            raise ArchiveError(f"not archived: {error}") from None
        self.parse(document)
        subject, kind = document["subject"], document["kind"]
        about = _word(
            "{measure}-{concept}".format(**subject) if "measure" in subject else subject.get("name") or ""
        )
        about = sense_of(document).extremum if "objective" in subject else about
        head = "-".join(filter(None, [kind * (kind in THEOREMS or not about), about]))
        shape = (
            f"{self.space.players}-players" if kind == "certificate" else _word(shape_text(self.space.shape))
        )
        return f"{head}{self.words}{shape}{self.tag}{_content_hash(document)}", text.encode()


class _WithGame(NewEntry):
    def parse(self, document: dict[str, Any]) -> Entry:
        finding = Finding.parse(Path("not archived"), document)
        _ = finding.failure
        return finding


@dataclass
class NewGame(_WithGame):
    """A game about which nothing is claimed."""

    game: Game
    space: Space
    evaluator: Evaluator
    provenance: Provenance
    dynamics: Dynamics = PAPER
    subject = None

    def compose(self) -> dict[str, Any]:
        return compose(
            None,
            self.space,
            Failure(self.game, self.evaluator, self.space.hide, None, self.space.coupling, self.dynamics),
            self.provenance,
        )

    def covered_by(self, old: Entry) -> bool:
        """Any finding holds the game's sets and Q, whatever else it says."""
        same = (old.evaluator, old.dynamics) == (name_of(self.evaluator), self.dynamics) and _links(
            old.space, old.space.players
        ) == _links(self.space, self.space.players)
        relabelled = Invariance.ACTIONS in self.evaluator.invariance and not (
            self.game.structure or self.game.costs
        )
        try:
            return (
                isinstance(old, Finding)
                and same
                and (same_up_to_relabelling if relabelled else eq)(old.game, self.game)
                and _stands(old)
            )
        except ArchiveError:
            return False


class OfQuestion(NewEntry):
    question: Question

    def __post_init__(self) -> None:
        self.dynamics = self.question.dynamics
        self.subject, self.space, self.evaluator = (
            self.question.subject,
            self.question.space,
            self.question.evaluator,
        )


@dataclass
class NewFinding(OfQuestion, _WithGame):
    question: Question
    witness: Witness
    provenance: Provenance

    @cached_property
    def value(self) -> Fraction:
        if (value := self.question.value(self.witness)) is None:
            raise ArchiveError(f"not archived: {objection(self.question, self.witness)}")
        return value

    def compose(self) -> dict[str, Any]:
        _ = self.value
        return compose(
            self.subject, self.space, self.question.evaluation(self.witness).failure, self.provenance
        )

    def may_hold(self, shape: Shape) -> bool:
        # A smaller game does not show that one of this shape exists, nor its value unless it can be copied.
        # A Python function may index the game, so it is only shown the shape that it was written for.
        subject = self.question.subject
        carries = (
            not subject.exists
            if isinstance(subject, Claim)
            else Invariance.COPIES in self.question.invariance
        )
        return super().may_hold(shape) if carries and self.question.encodable else shape == self.space.shape

    def adds_nothing_to(self, old: Entry) -> bool:
        if not isinstance(old, Finding) or (old.sense.signed(old.value) or 0) > self.value:
            return False
        if self.question.encodable:
            return True
        # Two Python functions can share a name, so the new one is run on the old game.
        if self.question.value(old.witness) != (old.sense.signed(old.value) or 0):
            return False
        return facts(old.subject, self.question.evaluation(old.witness).failure) == facts(
            old.subject, old.failure
        )


@dataclass
class NewProof(OfQuestion):
    question: Question
    """At the largest of its shapes."""
    shapes: tuple[Shape, ...]
    shown: Shown
    proof: Proof
    witness: Witness | None
    provenance: Provenance

    @classmethod
    def of(cls, result: Result, provenance: Provenance) -> "NewProof | None":
        """None for a lemma's own bound, and for small shapes proved on the way to a counterexample."""
        if result.proof is None:
            return None
        proof = replace(result.proof, parts=())
        if isinstance(result, Extremum) and (proof.solver or result.extremum is not None):
            witness = result.witness if result.extremum is not None else None
            return cls(result.question, (result.shape,), Shown.of(result), proof, witness, provenance)
        if isinstance(result, Verdict) and not result.witness:
            shapes = tuple(shape for shape in result.searched if shape in result.proved + result.empty)
            return cls(
                result.statement.question(shapes[-1]), shapes, Shown(result.empty), proof, None, provenance
            )
        return None

    @property
    def seconds_to_save(self) -> float:
        return QUICK_SAVE

    def compose(self) -> dict[str, Any]:
        return compose_proof(
            self.question, self.shapes, self.shown, self.proof, self.witness, self.provenance
        )

    def parse(self, document: dict[str, Any]) -> Entry:
        entry = ProofFinding.parse(Path("not archived"), document)
        _ = entry.questions, entry.witness
        return entry

    def may_hold(self, shape: Shape) -> bool:
        return isinstance(self.subject, Claim) or shape == self.space.shape

    def adds_nothing_to(self, old: Entry) -> bool:
        return (
            isinstance(old, ProofFinding)
            and self.is_unedited(old)
            and set(old.shapes) >= set(self.shapes)
            and old.shown.implies(self.shown)
            and set(old.proof.lemmas) <= set(self.proof.lemmas)
            and old.proof.cross_checked >= self.proof.cross_checked
        )
