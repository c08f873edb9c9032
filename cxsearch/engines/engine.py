"""What an engine is, and all that it may see of a search."""

from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar, Protocol

from cxsearch.dynamics.rules import PAPER
from cxsearch.games.classes.potential import POTENTIAL
from cxsearch.games.shapes import MAX_SOLVER_PROFILES, Shape
from cxsearch.language import tree as t
from cxsearch.problem.bound import Bound
from cxsearch.problem.found import Found
from cxsearch.problem.proof import Attempt, Exclusion, Ledger
from cxsearch.problem.question import Question
from cxsearch.problem.results import Sampling
from cxsearch.problem.subjects import ALWAYS
from cxsearch.proofs.prove import Scrutiny
from cxsearch.runtime.tasks import Lane

AUTO = "auto"
SMALL = 24
"""Up to this many profiles Z3 usually settles a question alone."""

Offer = Found | Sampling | Attempt | Exclusion | None


class View(Protocol):
    """The search for one question. An engine reads it, and changes it only through `offer`."""

    @property
    def question(self) -> Question: ...

    @property
    def target(self) -> Fraction | None:
        """A value at which the search ends."""

    @property
    def choice(self) -> str:
        """What `--engine` says."""

    @property
    def jobs(self) -> int: ...

    @property
    def scrutiny(self) -> Scrutiny: ...

    @property
    def best(self) -> Found | None:
        """The best witness of the question's own shape."""

    @property
    def library(self) -> Mapping[Shape, Found]:
        """The best witness of each shape that fits in the question's."""

    @property
    def ledgers(self) -> tuple[Ledger, ...]:
        """The question's own; and last, the one that gives the reported bound, if that is another."""

    @property
    def searching(self) -> bool:
        """Whether to look for witnesses now."""

    @property
    def wants_sample(self) -> bool: ...

    @property
    def wants_bound(self) -> bool:
        """Whether a bound short of the goal is of any use."""

    @property
    def improvement(self) -> Bound:
        """Where a witness of a better pattern would lie."""

    @property
    def goal(self) -> Bound:
        """What remains to be excluded."""

    def seed(self) -> int: ...

    def offer(self, *results: Offer) -> None: ...


class Engine:
    options: ClassVar[tuple[str, ...]]
    """The values of `--engine` that choose it, besides `auto`."""
    most_profiles: ClassVar[int] = MAX_SOLVER_PROFILES

    def applies(self, view: View) -> bool:
        raise NotImplementedError

    def lanes(self, view: View) -> list[Lane]:
        """An engine that gains from running in parallel gives a lane for each job."""
        raise NotImplementedError

    def blind_spot(self, question: Question) -> str | None:
        """Where it does not look, for the user who chose it and got no witness."""
        return None


def plain_q(question: Question) -> bool:
    """Whether the question is to minimise Q, with no condition and no Python function."""
    return minimises_q(question) and question.subject.assume == ALWAYS and question.encodable


def minimises_q(question: Question) -> bool:
    """As the paper has it: of welfare, under its rule and a permanent failure."""
    paper = question.dynamics == PAPER and not question.space.game_class.costs
    return isinstance(question.objective, t.Quality) and paper


def descends(question: Question) -> bool:
    """Whether a longer descent makes a game worse: Q is about recurrent states, all or some."""
    if not (isinstance(q := question.objective, t.Quality) and question.encodable and question.space.links):
        return False
    return minimises_q(question) and (q.concept.envelope or q.concept).recurrent


def anneals_well(question: Question) -> bool:
    """Annealing's graded score is made for best replies, and its moves do most where g_i is free.

    Elsewhere a descent needs exact ties, which CP-SAT finds far sooner.
    """
    return question.space.game_class == POTENTIAL and descends(question)
