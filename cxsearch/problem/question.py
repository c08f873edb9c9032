"""What a search is asked, and the exact judgement of a game offered as its answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from cxsearch.concepts.quality import Failure, check_certifiable, parse_measure
from cxsearch.concepts.registry import parse_concept
from cxsearch.errors import InputError, brief
from cxsearch.games.evaluators import MAX, Custom, Evaluator, Family
from cxsearch.games.game import Game
from cxsearch.games.invariance import Invariance
from cxsearch.games.links import Links, parse_links, players_named
from cxsearch.games.reduction import admits
from cxsearch.games.shapes import Shape, shape_text
from cxsearch.games.space import Space
from cxsearch.language import tree as t
from cxsearch.language.evaluate import Evaluation
from cxsearch.language.parse import parse, plain

Predicate = Callable[[Game], Any]


@dataclass(frozen=True)
class Condition:
    """A test on games: an expression with its `let` names, or a Python predicate."""

    text: str
    let: tuple[tuple[str, str], ...] = ()
    predicate: Predicate | None = None
    negated: bool = False

    @classmethod
    def parse(cls, given: "str | Predicate | None", let: Mapping[str, str] | None = None) -> "Condition":
        """None gives the condition that every game meets."""
        if callable(given):
            return cls(f"python:{getattr(given, '__name__', type(given).__name__)}", (), given)
        if given is None:
            return ALWAYS
        if not isinstance(given, str):
            raise InputError(f"a claim is text or a function of the game, not {brief(given)}")
        parse(given, let)
        return cls(plain(given), tuple((name, plain(text)) for name, text in (let or {}).items()))

    @cached_property
    def tree(self) -> t.Test:
        """For a predicate, a tree with no terms."""
        tree = t.TRUE if self.predicate else parse(self.text, dict(self.let))
        return t.Not(tree) if self.negated else tree

    def holds(self, evaluation: Evaluation) -> bool | None:
        if self.predicate is None:
            truth: bool | None = evaluation(self.tree)
            return truth
        answer = self.predicate(evaluation.game)
        if answer is not None and not isinstance(answer, bool | np.bool_):
            raise InputError(f"{self.text} returned {brief(answer)}; return True, False or None (undefined)")
        return None if answer is None else bool(answer) is not self.negated


ALWAYS = Condition("True")


@dataclass(frozen=True)
class Claim:
    """`test` holds on all games that meet `assume`; or, if `exists`, on one of them."""

    test: Condition
    assume: Condition = ALWAYS
    exists: bool = False
    name: str | None = None

    def assuming(self, more: "str | Predicate | None") -> "Claim":
        """The claim with one more assumption."""
        if more is None:
            return self
        added = Condition.parse(more, dict(self.test.let))
        if self.assume == ALWAYS:
            return replace(self, assume=added)
        if added.predicate or self.assume.predicate:
            raise InputError("the claim has an assumption already, and a function cannot be joined to it")
        return replace(
            self, assume=Condition.parse(f"({self.assume.text}) and ({added.text})", dict(added.let))
        )


@dataclass(frozen=True)
class Objective:
    """A number, to be minimised over the games that meet `assume` and on which it is defined."""

    term: t.NumberTerm
    assume: Condition = ALWAYS

    @classmethod
    def of(cls, measure: object, concept: object, assume: Condition = ALWAYS) -> "Objective":
        return cls(t.Quality(parse_measure(measure), parse_concept(concept)), assume)

    @property
    def quality(self) -> t.Quality:
        """The term, for the commands and files that know Q alone."""
        assert isinstance(self.term, t.Quality)
        return self.term


Subject = Claim | Objective


def conditions(subject: Subject) -> tuple[Condition, ...]:
    return (subject.assume, subject.test) if isinstance(subject, Claim) else (subject.assume,)


def terms(subject: Subject) -> list[t.Node]:
    """Every node that the subject mentions."""
    own: list[t.Node] = [subject.term] if isinstance(subject, Objective) else []
    return [node for root in (*own, *(c.tree for c in conditions(subject))) for node in t.walk(root)]


def players_needed(subject: Subject, hide: str) -> int:
    """The highest player that the subject or the links name."""
    nodes = terms(subject)
    hides = [hide, *(node.hide for node in nodes if isinstance(node, t.Reduced) and node.hide)]
    return max(*map(players_named, hides), 0, *(node.player for node in nodes if isinstance(node, t.Actions)))


def uses_evaluator(subject: Subject) -> bool:
    return any(isinstance(node, t.Quality) or node == t.Reduced() for node in terms(subject))


@dataclass(frozen=True)
class Witness:
    game: Game
    proxy: Game | None = None
    """The reduced game, where a claim about a family is refuted by one table of proxies."""


@dataclass(frozen=True)
class Question:
    """A subject, over one space, under one evaluator."""

    subject: Subject
    space: Space
    evaluator: Evaluator
    without: frozenset[str] = frozenset()
    """The lemmas that its proofs may not use."""

    def __post_init__(self) -> None:
        if (needed := players_needed(self.subject, self.space.hide)) > self.space.players:
            shape = shape_text(self.space.shape)
            raise InputError(
                f"Player {needed} is named, but shape {shape} has {self.space.players} player(s)"
            )
        if self.certified:
            check_certifiable(self.evaluator)

    @property
    def certified(self) -> bool:
        """Whether one game must serve a whole family at once, by sorted dominance."""
        universal = isinstance(self.subject, Claim) and not self.subject.exists
        return isinstance(self.evaluator, Family) and not universal

    @property
    def needs_proxy(self) -> bool:
        return isinstance(self.evaluator, Family) and not self.certified

    @property
    def encodable(self) -> bool:
        """Whether a solver can read it: nothing in it is a Python function."""
        return not isinstance(self.evaluator, Custom) and not any(
            c.predicate for c in conditions(self.subject)
        )

    @cached_property
    def objective(self) -> t.NumberTerm | None:
        """What is minimised; None for a claim. If certified, Q is bounded by its concept's envelope."""
        if not isinstance(self.subject, Objective):
            return None
        return _enveloped(self.subject.term) if self.certified else self.subject.term

    @property
    def bounds_objective(self) -> bool:
        """Whether a witness's value is only an upper bound on the objective as it was asked."""
        return isinstance(self.subject, Objective) and self.objective != self.subject.term

    def enveloped(self) -> "Question":
        """The question of an upper bound on the objective that goes by best replies, if there is one."""
        if self.objective is None or _enveloped(self.objective) == self.objective:
            return self
        return replace(self, subject=Objective(_enveloped(self.objective), self.subject.assume))

    @cached_property
    def nodes(self) -> list[t.Node]:
        return [*terms(self.subject), *(t.walk(self.objective) if self.objective else ())]

    @cached_property
    def link_sets(self) -> list[Links]:
        """The question's own links, and those that its terms name."""
        named = {node.hide for node in self.nodes if isinstance(node, t.Reduced) and node.hide}
        return [parse_links(hide, self.space.players) for hide in sorted({self.space.hide, *named})]

    @cached_property
    def subject_invariance(self) -> Invariance:
        """The changes that no term can notice, as long as the reduced game changes with the nominal one."""
        opaque = any(condition.predicate for condition in conditions(self.subject))
        return Invariance.NONE if opaque else t.invariance(self.nodes)

    @cached_property
    def invariance(self) -> Invariance:
        """The changes that turn every witness into a witness with the same value."""
        # Sorted dominance compares payoffs along a line, just as max does.
        evaluator = MAX if self.certified else self.evaluator
        return self.space.game_class.invariance & evaluator.invariance & self.subject_invariance

    def at(self, shape: Shape) -> "Question":
        return replace(self, space=replace(self.space, shape=shape))

    def within(self, epsilon: Fraction | None) -> "Question":
        return replace(self, space=replace(self.space, epsilon=epsilon))

    def evaluation(self, witness: Witness) -> Evaluation:
        return Evaluation(Failure(witness.game, self.evaluator, self.space.hide, witness.proxy))

    def admitted(self, witness: Witness) -> Evaluation | None:
        """The witness's evaluation, if it lies in the space and meets the assumption."""
        if witness.game not in self.space or (witness.proxy is not None) != self.needs_proxy:
            return None
        family = self.evaluator if isinstance(self.evaluator, Family) else None
        if family and witness.proxy and not admits(family, witness.game, witness.proxy, self.space.hide):
            return None
        evaluation = self.evaluation(witness)
        return evaluation if self.subject.assume.holds(evaluation) else None

    def value(self, witness: Witness) -> Fraction | None:
        """Exactly: an objective's value, 0 for a game that settles a claim, and None for any other game."""
        if (evaluation := self.admitted(witness)) is None:
            return None
        if isinstance(self.subject, Objective):
            assert self.objective is not None
            value: Fraction | None = evaluation(self.objective)
            return value
        return Fraction(0) if self.subject.test.holds(evaluation) is self.subject.exists else None


def _enveloped(term: t.NumberTerm) -> t.NumberTerm:
    return replace(term, enveloped=True) if isinstance(term, t.Quality) and term.concept.envelope else term
