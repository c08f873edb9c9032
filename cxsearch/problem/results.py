"""What searches answer."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from cxsearch.display import Displayed
from cxsearch.games.game import Game
from cxsearch.games.ladder import Instance
from cxsearch.games.shapes import Shape
from cxsearch.games.structures.structure import Structure
from cxsearch.problem.anarchy import Price
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.sense import Sense
from cxsearch.problem.statement import Statement
from cxsearch.problem.subjects import Objective


@dataclass(frozen=True, kw_only=True)
class Result(Displayed):
    witness: Witness | None = None
    engine: str | None = None
    """What found the witness."""
    instance: Instance | None = None
    """The ladder that the witness was made from, if any."""
    price: Price | None = None
    """The price of anarchy for all shapes that the result comes from, if any."""
    finding: Path | None = None
    unsaved: str | None = None
    """Why the witness or the proof could not be archived."""
    proof: Proof | None = None
    notes: tuple[str, ...] = ()
    """Why the search ended short of an answer, if not for want of time; and remarks on the evaluator."""
    command: str = ""
    """A command line that asks for this result again."""

    question: Question | None = None
    """The question that the witness answers."""

    @property
    def about(self) -> object:
        """The same for all states of one result, as a search goes on."""
        return self.question

    @property
    def priced(self) -> "Extremum | None":
        """The result whose question `price` answers."""
        return None

    @property
    def game(self) -> Game | None:
        return self.witness.game if self.witness else None

    @property
    def structure(self) -> Structure | None:
        """The witness's resources or set function, which it has even if it is too large for tables."""
        return self.game.structure if self.game else None


@dataclass(frozen=True, kw_only=True)
class Answer(Result):
    """The result of one question about an objective."""

    question: Question = field()

    @property
    def evaluator(self) -> str | None:
        """None if the objective does not depend on it."""
        return self.question.evaluator_name

    @property
    def shape(self) -> Shape:
        return self.question.space.shape


@dataclass(frozen=True, kw_only=True)
class Extremum(Answer):
    """The game with the least or the greatest value that was found in one space under one evaluator."""

    value: Fraction | None = None
    """The objective's value on the witness."""
    bound: Fraction | None = None
    """Proved for all real-valued games of the space."""
    bound_is_strict: bool = False
    """Proved as well: no game has a value equal to the bound."""
    extremum: Fraction | None = None
    """The bound, if games are known to approach it."""
    attained: bool | None = None
    empty: bool = False
    """Proved: no game of the space meets the condition with the objective defined."""
    unbounded: bool = False
    """Proved: games with the witness's pattern pass every value."""

    @classmethod
    def of(cls, question: Question, **fields: Any) -> "Extremum":
        """A Minimum or a Maximum, as the question has it."""
        return (Minimum if question.sense is Sense.LEAST else Maximum)(question=question, **fields)

    @property
    def priced(self) -> "Extremum | None":
        return self if self.price else None

    @property
    def all_shapes(self) -> bool:
        """Whether the bound is proved for all numbers of actions. `shape` is then the witness's."""
        return self.price is not None

    @property
    def structure(self) -> Structure | None:
        return self.price.structure if self.price else super().structure

    @property
    def objective(self) -> Objective:
        assert isinstance(self.question.subject, Objective)
        return self.question.subject

    @property
    def is_upper_bound(self) -> bool:
        """Whether `value` only bounds the witness's Q, which differs among the evaluators of a family."""
        return self.question.bounds_objective

    @property
    def hide(self) -> str:
        return self.question.space.hide

    @property
    def epsilon(self) -> Fraction | None:
        return self.question.space.epsilon

    @property
    def furthest(self) -> Fraction | None:
        """The infimum or supremum if it is known, else the witness's value."""
        return self.value if self.extremum is None else self.extremum

    @property
    def loss(self) -> Fraction | None:
        """1 − Q in units of ε, for the `furthest` Q; so with no `extremum`, the worst game may lose more."""
        q = self.furthest if self.objective.quality and not self.question.space.game_class.costs else None
        return (1 - q) / self.epsilon if q is not None and self.epsilon else None

    def reaches(self, target: Fraction) -> bool | None:
        """True by the witness, False by proof, and None if it is open whether a game gets to `target`."""
        sign = self.question.sense.sign
        if self.value is not None and sign * self.value <= sign * target:
            return True
        short = self.bound is not None and (sign * self.bound, self.bound_is_strict) > (sign * target, False)
        return False if short or self.empty else None


class Minimum(Extremum):
    @property
    def lower_bound(self) -> Fraction | None:
        return self.bound

    @property
    def infimum(self) -> Fraction | None:
        return self.extremum


class Maximum(Extremum):
    @property
    def upper_bound(self) -> Fraction | None:
        return self.bound

    @property
    def supremum(self) -> Fraction | None:
        return self.extremum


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

    prices: tuple[Extremum, ...] = ()
    """For each number of players, the price of anarchy that the claim bounds, where all shapes were asked."""

    @property
    def priced(self) -> Extremum | None:
        return next((x for x in self.prices if x.price and x.price is self.price), None)

    @property
    def all_shapes(self) -> bool:
        """Whether it is proved for all numbers of actions. `shapes` then gives the numbers of players."""
        return bool(self.prices) and self.verdict == "proved"

    @property
    def structure(self) -> Structure | None:
        refuting = self.price if self.verdict == "refuted" and not self.game else None
        return refuting.structure if refuting else super().structure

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
