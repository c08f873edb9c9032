"""The nodes of a claim. Equal nodes mean the same term, however they were spelled."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction

from cxsearch.games.evaluators import Weighted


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
    text: str = field(default="", compare=False, kw_only=True)


class GameTerm(Node):
    pass


class SetTerm(Node):
    pass


class NumberTerm(Node):
    pass


class Test(Node):
    __test__ = False


@dataclass(frozen=True)
class Nominal(GameTerm):
    pass


@dataclass(frozen=True)
class Reduced(GameTerm):
    """`Gf` leaves both the evaluator and the links to the question."""

    evaluator: Weighted | None = None
    hide: str | None = None


@dataclass(frozen=True)
class Solutions(SetTerm):
    concept: str
    game: GameTerm


@dataclass(frozen=True)
class Optima(SetTerm):
    pass


@dataclass(frozen=True)
class Combine(SetTerm):
    op: Op
    left: SetTerm
    right: SetTerm


@dataclass(frozen=True)
class Constant(NumberTerm):
    value: Fraction


@dataclass(frozen=True)
class Eps(NumberTerm):
    pass


@dataclass(frozen=True)
class Profiles(NumberTerm):
    pass


@dataclass(frozen=True)
class Players(NumberTerm):
    pass


@dataclass(frozen=True)
class Actions(NumberTerm):
    player: int
    """Counted from 1."""


@dataclass(frozen=True)
class Size(NumberTerm):
    states: SetTerm


@dataclass(frozen=True)
class Welfare(NumberTerm):
    """`best(S)` or `worst(S)`."""

    greatest: bool
    states: SetTerm


@dataclass(frozen=True)
class Quality(NumberTerm):
    measure: str
    concept: str


@dataclass(frozen=True)
class Mpd(NumberTerm):
    left: GameTerm
    right: GameTerm


@dataclass(frozen=True)
class Arithmetic(NumberTerm):
    op: Op
    left: NumberTerm
    right: NumberTerm


@dataclass(frozen=True)
class Extreme(NumberTerm):
    """`max(...)` or `min(...)`."""

    greatest: bool
    terms: tuple[NumberTerm, ...]


@dataclass(frozen=True)
class Abs(NumberTerm):
    term: NumberTerm


@dataclass(frozen=True)
class Compare(Test):
    op: Op
    left: NumberTerm
    right: NumberTerm


@dataclass(frozen=True)
class Include(Test):
    """Subset, proper subset or equality."""

    op: Op
    left: SetTerm
    right: SetTerm


@dataclass(frozen=True)
class WeaklyAcyclic(Test):
    game: GameTerm


@dataclass(frozen=True)
class PathsEnd(Test):
    game: GameTerm


@dataclass(frozen=True)
class Aligned(Test):
    game: Reduced


@dataclass(frozen=True)
class Not(Test):
    test: Test


@dataclass(frozen=True)
class All(Test):
    tests: tuple[Test, ...]


@dataclass(frozen=True)
class AnyOf(Test):
    tests: tuple[Test, ...]


TRUE = All(())


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first."""
    yield node
    for value in vars(node).values():
        for child in value if isinstance(value, tuple) else (value,):
            if isinstance(child, Node):
                yield from walk(child)
