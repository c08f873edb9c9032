"""The terms that stand for others once the shape is known. None is left in an expanded tree."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from cxsearch.games.invariance import Invariance
from cxsearch.language.tree import Counting, Formal, Node, NumberTerm, Op, ProfileTerm, SetTerm, Test


class _NamingPlayers(Node):
    """A term that tells the players apart, but not their actions."""

    invariance = Invariance.ACTIONS | Invariance.SHIFTS


class _NamingActions(Node):
    invariance = Invariance.SHIFTS


class RangeTerm(Node):
    """Numbers that the shape fixes, such as the players."""


@dataclass(frozen=True, eq=False)
class Variable(Formal):
    number: int
    """Tells it from every other variable of the claim, whatever they are called."""

    @cached_property
    def free(self) -> frozenset[Node]:
        return frozenset([self])


class ProfileVariable(Variable, ProfileTerm):
    pass


class NumberVariable(Variable, NumberTerm):
    pass


@dataclass(frozen=True, eq=False)
class For(Counting):
    variable: Variable
    domain: SetTerm | RangeTerm


@dataclass(frozen=True, eq=False)
class Generator(Formal):
    """`body for ... in ... if ...`."""

    clauses: tuple[For | Test, ...]
    body: Node

    @cached_property
    def free(self) -> frozenset[Node]:
        own = {clause.variable for clause in self.clauses if isinstance(clause, For)}
        return frozenset().union(*(child.free for child in self.children)) - own


@dataclass(frozen=True, eq=False)
class Quantified(Formal, Test):
    """`all(...)` or `any(...)`."""

    universal: bool
    over: Generator


class Fold(Enum):
    SUM, MIN, MAX = "sum", "min", "max"


@dataclass(frozen=True, eq=False)
class Folded(Formal, NumberTerm):
    fold: Fold
    over: Generator
    default: NumberTerm | None = None
    """The least or the greatest of no numbers."""


@dataclass(frozen=True, eq=False)
class Collected(Formal, SetTerm):
    """`{a for ...}`."""

    over: Generator


@dataclass(frozen=True, eq=False)
class Listed(Formal, SetTerm):
    profiles: tuple[ProfileTerm, ...]


@dataclass(frozen=True, eq=False)
class Line(_NamingPlayers, SetTerm):
    profile: ProfileTerm
    player: NumberTerm


@dataclass(frozen=True, eq=False)
class Spelled(_NamingActions, ProfileTerm):
    """`(0, 1, 0)`, or `tuple(... for i in N)`."""

    actions: RangeTerm


@dataclass(frozen=True, eq=False)
class Deviation(_NamingActions, ProfileTerm):
    profile: ProfileTerm
    player: NumberTerm
    action: NumberTerm


@dataclass(frozen=True, eq=False)
class SameProfile(Formal, Test):
    left: ProfileTerm
    right: ProfileTerm


@dataclass(frozen=True, eq=False)
class Action(_NamingActions, NumberTerm):
    """`a[i]`."""

    profile: ProfileTerm
    player: NumberTerm


@dataclass(frozen=True, eq=False)
class Profiles(Counting, NumberTerm):
    pass


@dataclass(frozen=True, eq=False)
class Players(Counting, NumberTerm):
    pass


@dataclass(frozen=True, eq=False)
class Actions(Counting, NumberTerm):
    player: NumberTerm


@dataclass(frozen=True, eq=False)
class Power(Formal, NumberTerm):
    base: NumberTerm
    exponent: NumberTerm


@dataclass(frozen=True, eq=False)
class Everyone(_NamingPlayers, RangeTerm):
    """`N`."""


@dataclass(frozen=True, eq=False)
class Range(Formal, RangeTerm):
    start: NumberTerm
    stop: NumberTerm


@dataclass(frozen=True, eq=False)
class Numbers(Formal, RangeTerm):
    """Written out, in this order."""

    terms: tuple[NumberTerm, ...]


@dataclass(frozen=True, eq=False)
class Generated(Formal, RangeTerm):
    over: Generator


@dataclass(frozen=True, eq=False)
class RangeCombine(Formal, RangeTerm):
    op: Op
    left: RangeTerm
    right: RangeTerm


@dataclass(frozen=True, eq=False)
class RangeSize(Formal, NumberTerm):
    numbers: RangeTerm


@dataclass(frozen=True, eq=False)
class InRange(Formal, Test):
    number: NumberTerm
    numbers: RangeTerm
