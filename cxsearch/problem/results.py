"""What searches answer."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from cxsearch.display import Displayed
from cxsearch.games.evaluators import name_of
from cxsearch.games.game import Game
from cxsearch.games.ladder import Instance
from cxsearch.games.shapes import Shape
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Objective, Question, Witness
from cxsearch.problem.statement import Statement


@dataclass(frozen=True, kw_only=True)
class Result(Displayed):
    witness: Witness | None = None
    engine: str | None = None
    """What found the witness."""
    instance: Instance | None = None
    """The ladder that the witness was made from, if any."""
    finding: Path | None = None
    unsaved: str | None = None
    """Why the witness or the proof could not be archived."""
    proof: Proof | None = None
    notes: tuple[str, ...] = ()
    """Why the search ended short of an answer, if not for want of time."""
    command: str = ""
    """A command line that asks for this result again."""

    question: Question | None = None
    """The question that the witness answers."""

    @property
    def about(self) -> object:
        """The same for all states of one result, as a search goes on."""
        return self.question

    @property
    def game(self) -> Game | None:
        return self.witness.game if self.witness else None


@dataclass(frozen=True, kw_only=True)
class Minimum(Result):
    """The worst game found in one space under one evaluator."""

    question: Question = field()
    value: Fraction | None = None
    """Q of the witness."""
    lower_bound: Fraction | None = None
    """Proved for all real-valued games of the space."""
    bound_is_strict: bool = False
    """Proved as well: no game has Q equal to the lower bound."""
    infimum: Fraction | None = None
    attained: bool | None = None
    empty: bool = False
    """Proved: no game of the space meets the condition with Q defined."""

    @property
    def objective(self) -> Objective:
        assert isinstance(self.question.subject, Objective)
        return self.question.subject

    @property
    def is_upper_bound(self) -> bool:
        """Whether `value` only bounds the witness's Q, which differs among the evaluators of a family."""
        return self.question.bounds_objective

    @property
    def evaluator(self) -> str:
        return name_of(self.question.evaluator)

    @property
    def shape(self) -> Shape:
        return self.question.space.shape

    @property
    def epsilon(self) -> Fraction | None:
        return self.question.space.epsilon

    @property
    def loss(self) -> Fraction | None:
        """1 − Q in units of ε: of the infimum if it is known, else of the witness."""
        q = self.value if self.infimum is None else self.infimum
        return (1 - q) / self.epsilon if q is not None and self.epsilon else None

    def reaches(self, target: Fraction) -> bool | None:
        """True by the witness, False by proof, and None if it is open whether a game has Q ≤ `target`."""
        if self.value is not None and self.value <= target:
            return True
        above = self.lower_bound is not None and (self.lower_bound, self.bound_is_strict) > (target, False)
        return False if above or self.empty else None


@dataclass(frozen=True, kw_only=True)
class Collection(Result):
    """Games that meet a condition; or, with a proof, none."""

    games: tuple[Game, ...]


@dataclass(frozen=True)
class Sampling:
    """What the sampled games say about a claim."""

    games: int = 0
    undefined: int = 0
    """Games on which the assumption or the claim was undefined."""
    nonvacuous: int = 0
    """Games that met the assumption with the claim defined."""
    slack: Fraction | None = None
    """The least margin by which a comparison held."""
    biting: int = 0
    """Games on which a lower bound on welfare lay strictly between 0 and 1."""
    tightness: Fraction | None = None
    """Among those, the greatest share of the permitted loss that a game lost."""

    def __add__(self, other: "Sampling") -> "Sampling":
        return Sampling(
            self.games + other.games,
            self.undefined + other.undefined,
            self.nonvacuous + other.nonvacuous,
            min((s.slack for s in (self, other) if s.slack is not None), default=None),
            self.biting + other.biting,
            max((s.tightness for s in (self, other) if s.tightness is not None), default=None),
        )


@dataclass(frozen=True, kw_only=True)
class Verdict(Result):
    """What became of one statement under one evaluator."""

    statement: Statement
    evaluator: str | None
    """None if the claim does not depend on it."""
    verdict: str
    """`refuted`, `proved`, `witnessed`, `unrefuted` or `vacuous`."""
    shapes: tuple[Shape, ...] = ()
    """The shapes proved; or the witness's shape; or else those searched."""
    searched: tuple[Shape, ...] = ()
    proved: tuple[Shape, ...] = ()
    empty: tuple[Shape, ...] = ()
    """The shapes proved to have no game that meets the assumption with the claim defined."""
    found_in: Shape | None = None
    """The witness's shape before it was shrunk."""
    sampling: Sampling = Sampling()
    constructions: tuple[tuple[Fraction, bool], ...] = ()
    """For each parameter value tried, whether the catalogue's game is a witness."""

    @property
    def cross_checked(self) -> bool:
        return bool(self.proof and self.proof.cross_checked and not self.witness)

    @property
    def about(self) -> object:
        return self.statement

    @property
    def claim(self) -> str:
        return self.statement.name

    @property
    def expected(self) -> str:
        """`holds` or `fails`."""
        return self.statement.expect

    @property
    def conclusive(self) -> bool:
        return self.verdict in ("proved", "refuted", "witnessed")

    @property
    def as_expected(self) -> bool:
        settled = self.verdict in ("refuted", "witnessed")
        if self.statement.claim.exists:
            return settled == (self.expected == "holds") and all(ok for _, ok in self.constructions)
        return settled if self.expected == "fails" else self.verdict in ("proved", "unrefuted")
