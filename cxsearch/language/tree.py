"""The nodes of a claim. Equal nodes mean the same term, however they were spelled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import reduce
from operator import and_

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.quality import Measure
from cxsearch.games.evaluators import Weighted
from cxsearch.games.invariance import Invariance


class Op(Enum):
    ADD = "+"
    SUB = "-"
    MUL = "*"
    DIV = "/"
    MEET = "&"
    JOIN = "|"
    LT = "<"
    LE = "<="
    EQ = "=="


@dataclass(frozen=True)
class Node:
    text: str = field(default="", compare=False, repr=False, kw_only=True)

    @property
    def invariance(self) -> Invariance:
        """The changes to the game that leave the term's value alone, if they leave its parts' alone."""
        return Invariance.NONE


class _Formal(Node):
    """A term that looks only at the values of its parts, or at W."""

    invariance = Invariance.ALL


class _Counting(Node):
    """A term that names no action and no utility, but would notice a copied action."""

    invariance = Invariance.LABELS | Invariance.SHIFTS


class GameTerm(Node):
    pass


class SetTerm(Node):
    pass


class NumberTerm(Node):
    pass


class Test(Node):
    __test__ = False


@dataclass(frozen=True)
class Nominal(_Formal, GameTerm):
    pass


@dataclass(frozen=True)
class Reduced(GameTerm):
    """`Gf` leaves both the evaluator and the links to the question."""

    evaluator: Weighted | None = None
    hide: str | None = None

    @property
    def invariance(self) -> Invariance:
        return (self.evaluator.invariance if self.evaluator else Invariance.ALL) & (
            # With links of its own, it may hide a player whose actions the question's links let be copied.
            ~Invariance.COPIES if self.hide else Invariance.ALL
        )


@dataclass(frozen=True)
class Solutions(SetTerm):
    concept: Concept
    game: GameTerm

    @property
    def invariance(self) -> Invariance:
        return self.concept.invariance


@dataclass(frozen=True)
class Optima(_Formal, SetTerm):
    pass


@dataclass(frozen=True)
class Combine(_Formal, SetTerm):
    op: Op
    left: SetTerm
    right: SetTerm


@dataclass(frozen=True)
class Constant(_Formal, NumberTerm):
    value: Fraction


@dataclass(frozen=True)
class Eps(_Counting, NumberTerm):
    pass


@dataclass(frozen=True)
class Profiles(_Counting, NumberTerm):
    pass


@dataclass(frozen=True)
class Players(_Counting, NumberTerm):
    pass


@dataclass(frozen=True)
class Actions(_Counting, NumberTerm):
    player: int
    """Counted from 1."""


@dataclass(frozen=True)
class Size(_Counting, NumberTerm):
    states: SetTerm


@dataclass(frozen=True)
class Welfare(_Formal, NumberTerm):
    """`best(S)` or `worst(S)`."""

    greatest: bool
    states: SetTerm


@dataclass(frozen=True)
class Quality(NumberTerm):
    """Q; or, if `enveloped`, the upper bound on it that the concept's envelope gives."""

    measure: Measure
    concept: Concept
    enveloped: bool = False

    @property
    def sides(self) -> tuple[Welfare, Welfare]:
        """Its numerator and its denominator."""
        after, before = self.measure.sides(self.concept, self.enveloped)
        return (
            Welfare(after.greatest, Solutions(after.concept, Reduced())),
            Welfare(before.greatest, Solutions(before.concept, Nominal())),
        )

    @property
    def invariance(self) -> Invariance:
        return invariance(self.sides)


@dataclass(frozen=True)
class Mpd(_Counting, NumberTerm):
    left: GameTerm
    right: GameTerm


@dataclass(frozen=True)
class Arithmetic(_Formal, NumberTerm):
    op: Op
    left: NumberTerm
    right: NumberTerm


@dataclass(frozen=True)
class Extreme(_Formal, NumberTerm):
    """`max(...)` or `min(...)`."""

    greatest: bool
    terms: tuple[NumberTerm, ...]


@dataclass(frozen=True)
class Abs(_Formal, NumberTerm):
    term: NumberTerm


@dataclass(frozen=True)
class Compare(_Formal, Test):
    op: Op
    left: NumberTerm
    right: NumberTerm


@dataclass(frozen=True)
class Include(_Formal, Test):
    """Subset, proper subset or equality."""

    op: Op
    left: SetTerm
    right: SetTerm


@dataclass(frozen=True)
class WeaklyAcyclic(_Counting, Test):
    game: GameTerm


@dataclass(frozen=True)
class PathsEnd(_Counting, Test):
    game: GameTerm


@dataclass(frozen=True)
class Aligned(_Counting, Test):
    game: Reduced


@dataclass(frozen=True)
class Not(_Formal, Test):
    test: Test


@dataclass(frozen=True)
class All(_Formal, Test):
    tests: tuple[Test, ...]


@dataclass(frozen=True)
class AnyOf(_Formal, Test):
    tests: tuple[Test, ...]


TRUE = All(())


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first."""
    yield node
    for value in vars(node).values():
        for child in value if isinstance(value, tuple) else (value,):
            if isinstance(child, Node):
                yield from walk(child)


def invariance(terms: Iterable[Node]) -> Invariance:
    """The changes to the game that none of the terms can notice."""
    return reduce(and_, (node.invariance for term in terms for node in walk(term)), Invariance.ALL)
