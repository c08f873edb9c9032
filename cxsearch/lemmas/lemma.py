"""What a lemma is, and the query that it works on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple

from cxsearch.concepts.constraints.payoffs import Line, States
from cxsearch.encoding.givens import Givens
from cxsearch.encoding.terms import Ratio, Terms
from cxsearch.language import tree as t
from cxsearch.language.parse import parse
from cxsearch.problem.bound import NOTHING, Bound
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import Claim
from cxsearch.solvers.linear import Formula


class Case(NamedTuple):
    text: str
    formulas: list[Formula]
    parts: Callable[[], list["Case"]] = list
    """Smaller cases that together cover it, if it can be split."""


@dataclass
class Draft:
    """A query in the making: the definitions, and what the lemmas hand on to each other."""

    terms: Terms
    lemmas: frozenset[str]
    """The names of all that take part."""
    stand_in: Ratio | None = None
    """Takes the place of the Q that a witness must make small."""
    bad: States = ()
    """The set whose welfare the stand-in's numerator bounds."""
    moves: dict[tuple[int, int], Formula] = field(default_factory=dict)
    """Whether the path from the optimum takes each step."""
    ends: States = ()
    """Whether it ends at each profile."""
    open_to: Callable[[Line, int], Formula] = lambda line, profile: True
    """Whether a move of such a path may enter the profile along the line."""
    consequences: list[Callable[[Bound], Formula]] = field(default_factory=list)
    """What else is true of a witness whose value lies within a bound."""
    twins: dict[int, int] = field(default_factory=dict)
    """For a player, an earlier one with whom she can trade places."""
    cases: list[Case] = field(default_factory=lambda: [Case("all games", [])])
    """Together they hold a copy of every witness, with its value."""


class Lemma:
    name: ClassVar[str]
    says: ClassVar[str]
    """The statement and its reason, for a referee."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The lemmas without which it has no part in a query."""
    as_claims: ClassVar[tuple[str, ...]] = ()
    """Claims that restate it. It is never used to prove one of them."""

    def hypothesis(self, question: Question) -> bool:
        raise NotImplementedError

    def usable(self, question: Question) -> bool:
        subject = question.subject
        circular = isinstance(subject, Claim) and any(x in self._trees for x in t.walk(subject.test.tree))
        return self.name not in question.without and not circular and self.hypothesis(question)

    @cached_property
    def _trees(self) -> list[t.Test]:
        return [parse(text) for text in self.as_claims]

    # A lemma acts through one or more of these, and only where it is usable.

    def floor(self, question: Question) -> Bound:
        """Values that the objective never takes."""
        return NOTHING

    def prepare(self, question: Question, givens: Givens) -> None:
        """Settle some of the unknowns."""

    def constrain(self, draft: Draft) -> None:
        """Add constraints that some copy of every witness meets."""
