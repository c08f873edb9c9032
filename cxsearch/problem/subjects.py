"""What a question is about: a claim to settle, or an objective to bring down."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from cxsearch.concepts.impaired import NO_EVALUATOR
from cxsearch.concepts.quality import parse_measure
from cxsearch.concepts.registry import parse_concept
from cxsearch.dynamics.failures import Outage
from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import InputError, brief
from cxsearch.games import exact
from cxsearch.games.game import Game
from cxsearch.language import schemas as s
from cxsearch.language import tree as t
from cxsearch.language.evaluate import Evaluation
from cxsearch.language.expand import expand
from cxsearch.language.parse import parse
from cxsearch.problem.sense import Sense
from cxsearch.source import plain

Predicate = Callable[[Game], Any]
Let = Mapping[str, str]


@dataclass(frozen=True)
class Expression:
    """A text with its `let` names, or a Python function of the game."""

    text: str
    let: tuple[tuple[str, str], ...] = ()
    function: Predicate | None = None
    dynamics: Dynamics = PAPER
    """What its terms mean where they name no rule or no kind of failure."""

    @staticmethod
    def fields(given: object, let: Let | None, what: str) -> tuple[str, tuple[tuple[str, str], ...], Any]:
        if callable(given):
            return f"python:{getattr(given, '__name__', type(given).__name__)}", (), given
        if not isinstance(given, str):
            raise InputError(f"{what} is text or a function of the game, not {brief(given)}")
        if not isinstance(let or {}, Mapping):
            raise InputError(f"let is a mapping from names to expressions, not {brief(let)}")
        return (
            plain(given),
            tuple((plain(str(name)), plain(str(text))) for name, text in (let or {}).items()),
            None,
        )


@dataclass(frozen=True)
class Condition(Expression):
    """A test on games."""

    negated: bool = False

    @classmethod
    def parse(cls, given: str | Predicate | None, let: Let | None = None) -> "Condition":
        """None gives the condition that every game meets."""
        condition = ALWAYS if given is None else cls(*cls.fields(given, let, "a claim"))
        _ = condition.tree
        return condition

    def under(self, dynamics: Dynamics) -> "Condition":
        return (
            self
            if self.dynamics == dynamics or self.text == ALWAYS.text
            else replace(self, dynamics=dynamics)
        )

    @cached_property
    def tree(self) -> t.Test:
        """For a function, a tree with no terms."""
        tree = t.TRUE if self.function else parse(self.text, dict(self.let), dynamics=self.dynamics)
        return t.Not(tree) if self.negated else tree

    def holds(self, evaluation: Evaluation) -> bool | None:
        if self.function is None:
            truth: bool | None = evaluation(expand(self.tree, evaluation.game.shape))
            return truth
        answer = self.function(evaluation.game)
        if answer is not None and not isinstance(answer, bool | np.bool_):
            raise InputError(f"{self.text} returned {brief(answer)}; return True, False or None (undefined)")
        return None if answer is None else bool(answer) is not self.negated

    def slack(self, evaluation: Evaluation) -> Fraction | float:
        return evaluation.slack(expand(self.tree, evaluation.game.shape))


ALWAYS = Condition("True")


@dataclass(frozen=True)
class Claim:
    """`test` holds on all games that meet `assume`; or, if `exists`, on one of them."""

    test: Condition
    assume: Condition = ALWAYS
    exists: bool = False
    name: str | None = None

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return self.assume, self.test

    @property
    def trees(self) -> tuple[t.Node, ...]:
        return self.assume.tree, self.test.tree

    def under(self, dynamics: Dynamics) -> "Claim":
        return replace(self, test=self.test.under(dynamics), assume=self.assume.under(dynamics))

    def assuming(self, more: str | Predicate | None) -> "Claim":
        """The claim with one more assumption."""
        if more is None:
            return self
        added = Condition.parse(more, dict(self.test.let))
        if self.assume == ALWAYS:
            return replace(self, assume=added)
        if added.function or self.assume.function:
            raise InputError("the claim has an assumption already, and a function cannot be joined to it")
        joined = f"({self.assume.text}) and ({added.text})"
        return replace(self, assume=Condition.parse(joined, dict(self.assume.let + added.let)))


@dataclass(frozen=True)
class Objective:
    """A number, to be brought down or up over the games that meet `assume` and on which it is defined."""

    term: t.NumberTerm
    """What is minimised: for the sense GREATEST, the number's negative. For a function, a constant."""
    source: Expression
    assume: Condition = ALWAYS
    sense: Sense = Sense.LEAST

    @classmethod
    def of(cls, measure: object, concept: object, assume: Condition = ALWAYS) -> "Objective":
        return cls.of_quality(t.Quality(parse_measure(measure), parse_concept(concept)), assume)

    @classmethod
    def of_quality(cls, q: t.Quality, assume: Condition = ALWAYS, dynamics: Dynamics = PAPER) -> "Objective":
        """`q` must be what its plain text means under the dynamics."""
        return cls(q, Expression(f"{q.measure.replace('-', '_')}({q.concept})", dynamics=dynamics), assume)

    @classmethod
    def parse(
        cls,
        given: str | Predicate,
        let: Let | None = None,
        assume: Condition = ALWAYS,
        sense: Sense = Sense.LEAST,
        dynamics: Dynamics = PAPER,
    ) -> "Objective":
        source, zero = (
            Expression(*Expression.fields(given, let, "an objective"), dynamics),
            t.Constant(Fraction(0)),
        )
        assume = assume.under(dynamics)
        term = (
            zero
            if source.function
            else parse(source.text, dict(source.let), t.NumberTerm, "objective", dynamics)
        )
        if sense is Sense.GREATEST:
            return cls(t.Arithmetic(t.Op.SUB, zero, term), source, assume, sense)
        return (
            cls.of_quality(term, assume, dynamics)
            if isinstance(term, t.Quality)
            else cls(term, source, assume)
        )

    def under(self, dynamics: Dynamics) -> "Objective":
        source = self.source
        if source.dynamics == dynamics:
            return replace(self, assume=self.assume.under(dynamics))
        return self.parse(source.function or source.text, dict(source.let), self.assume, self.sense, dynamics)

    @property
    def quality(self) -> t.Quality | None:
        """The term, if it is Q that is minimised."""
        return self.term if isinstance(self.term, t.Quality) else None

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return self.assume, self.source

    @property
    def trees(self) -> tuple[t.Node, ...]:
        return self.term, self.assume.tree

    def value(self, evaluation: Evaluation) -> Fraction | None:
        """What is minimised. Where best replies are all that is known, Q is bounded by its envelope."""
        if (function := self.source.function) is None:
            term = enveloped(self.term) if evaluation.failure.enveloped else self.term
            value: Fraction | None = evaluation(expand(term, evaluation.game.shape))
            return value
        answer = function(evaluation.game)
        return (
            None
            if answer is None
            else self.sense.signed(exact.rational(answer, f"{self.source.text}'s answer"))
        )


Subject = Claim | Objective


def enveloped(term: t.NumberTerm) -> t.NumberTerm:
    serves = isinstance(term, t.Quality) and term.concept.envelope and term.outage is Outage.PERMANENT
    return replace(term, enveloped=True) if serves else term  # type: ignore[call-arg]


def terms(subject: Subject) -> list[t.Node]:
    """Every node that the subject mentions, before any is expanded."""
    return [node for root in subject.trees for node in t.walk(root)]


def links_named(subject: Subject) -> Iterator[tuple[t.Node, str]]:
    for node in terms(subject):
        match node:
            case t.Reduced(_, str(links)) | t.Eps(str(links)):
                yield node, links


def players_named(subject: Subject) -> int:
    """The highest player whom a term names by her number, or the length of a profile that is written out."""
    numbers = [0]
    for node in terms(subject):
        match node:
            case s.Spelled(s.Numbers(actions)):
                numbers.append(len(actions))
            case t.Utility(t.Constant(i)) | s.Actions(t.Constant(i)):
                numbers.append(int(i))
            case s.Line(_, t.Constant(i)) | s.Action(_, t.Constant(i)) | s.Deviation(_, t.Constant(i)):
                numbers.append(int(i))
    return max(numbers)


def is_python(subject: Subject) -> bool:
    return any(expression.function for expression in subject.expressions)


def failures_in(subject: Subject) -> list[t.Reduced]:
    """The reduced games that it mentions, by name or inside Q."""
    nodes = terms(subject)
    return [
        x
        for x in (*nodes, *(solutions.game for _, solutions in t.sets_in(nodes)))
        if isinstance(x, t.Reduced)
    ]


def uses_evaluator(subject: Subject) -> bool:
    return any(game.by_own_evaluator for game in failures_in(subject))


def check_evaluator(subject: Subject, dynamics: Dynamics, given: object) -> None:
    """Refuse an evaluator that was given for a failure that has none."""
    if given not in (None, (), []) and not (dynamics.outage.uses_proxies or uses_evaluator(subject)):
        raise InputError(NO_EVALUATOR)
