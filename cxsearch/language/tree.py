"""The terms that the evaluator and the encoder read. Equal nodes are one term, however it was spelled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import cached_property, reduce
from operator import and_
from typing import TYPE_CHECKING, Any, ClassVar

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.quality import Measure
from cxsearch.dynamics.failures import Outage
from cxsearch.games.evaluators.single import Single
from cxsearch.games.invariance import Invariance
from cxsearch.source import Place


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

    def compares(self, a: Any, b: Any) -> Any:
        return a < b if self is Op.LT else a <= b if self is Op.LE else a == b


@dataclass(frozen=True, eq=False)
class Node:
    """Its positional fields are its `parts`, and they alone decide whether two nodes are equal."""

    place: Place | None = field(default=None, repr=False, kw_only=True)
    granted: Invariance = field(default=Invariance.NONE, repr=False, kw_only=True)
    """More invariance, from the built-in function whose text it belongs to."""

    def __post_init__(self) -> None:
        # An expanded tree shares its parts many times over, so a hash must not walk it.
        own = vars(self)
        own["parts"] = parts = tuple(map(own.__getitem__, self.__match_args__))
        own["_hash"] = hash((type(self), parts))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Hashes differ between processes."""
        vars(self).update(state)
        self.__post_init__()

    def __getstate__(self) -> dict[str, Any]:
        return {key: vars(self)[key] for key in self.__dataclass_fields__}

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._hash == other._hash and self.parts == other.parts

    if TYPE_CHECKING:
        parts: ClassVar[tuple[Any, ...]]
        _hash: ClassVar[int]

    @property
    def text(self) -> str:
        """As the user wrote it; empty if she did not."""
        return self.place.text if self.place else ""

    @property
    def children(self) -> list["Node"]:
        nested = (part if isinstance(part, tuple) else (part,) for part in self.parts)
        return [x for part in nested for x in part if isinstance(x, Node)]

    @cached_property
    def free(self) -> frozenset["Node"]:
        """The variables in it that it does not bind."""
        return frozenset().union(*(child.free for child in self.children))

    @property
    def invariance(self) -> Invariance:
        """The changes to the game that leave the term's value alone, if they leave its parts' alone."""
        return Invariance.NONE


class Formal(Node):
    """A term that looks only at the values of its parts, or at W."""

    invariance = Invariance.ALL


class Counting(Node):
    """A term that names no action and no utility, but would notice a copied action."""

    invariance = Invariance.LABELS | Invariance.SHIFTS


class GameTerm(Node):
    pass


class SetTerm(Node):
    pass


class NumberTerm(Node):
    pass


class ProfileTerm(Node):
    pass


class Test(Node):
    __test__ = False


@dataclass(frozen=True, eq=False)
class Nominal(Formal, GameTerm):
    pass


@dataclass(frozen=True, eq=False)
class Reduced(GameTerm):
    """What it leaves as None is the question's. `Gf` leaves both."""

    evaluator: Single | None = None
    hide: str | None = None
    outage: Outage = field(default=Outage.PERMANENT, repr=False)

    @property
    def by_own_evaluator(self) -> bool:
        """Whether its proxies are those of the question's evaluator."""
        return self.evaluator is None and self.outage.uses_proxies

    @property
    def invariance(self) -> Invariance:
        return (self.evaluator.invariance if self.evaluator else Invariance.ALL) & (
            # With links of its own, it may hide a player whose actions the question's links let be copied.
            ~Invariance.COPIES if self.hide else Invariance.ALL
        )


@dataclass(frozen=True, eq=False)
class Solutions(SetTerm):
    concept: Concept
    game: GameTerm

    @property
    def invariance(self) -> Invariance:
        return self.concept.invariance


@dataclass(frozen=True, eq=False)
class Optima(Formal, SetTerm):
    pass


@dataclass(frozen=True, eq=False)
class Everything(Formal, SetTerm):
    """`A`."""


@dataclass(frozen=True, eq=False)
class Profile(ProfileTerm):
    index: int
    """In the flattened table."""


@dataclass(frozen=True, eq=False)
class Members(SetTerm):
    """Those of the profiles whose tests are true; with no tests, all of them. Only an expansion makes one."""

    profiles: tuple[int, ...]
    tests: tuple[Test, ...] = ()


@dataclass(frozen=True, eq=False)
class Combine(Formal, SetTerm):
    op: Op
    left: SetTerm
    right: SetTerm


@dataclass(frozen=True, eq=False)
class Constant(Formal, NumberTerm):
    value: Fraction


@dataclass(frozen=True, eq=False)
class Eps(Counting, NumberTerm):
    links: str | None = None
    """None for those that the question's ε binds."""


@dataclass(frozen=True, eq=False)
class WelfareAt(Formal, NumberTerm):
    profile: ProfileTerm


@dataclass(frozen=True, eq=False)
class Utility(NumberTerm):
    player: NumberTerm
    """Counted from 1."""
    profile: ProfileTerm
    game: GameTerm

    invariance = Invariance.ACTIONS


@dataclass(frozen=True, eq=False)
class Payoff(Utility):
    """What the player maximises: her utility, or minus her cost."""


@dataclass(frozen=True, eq=False)
class Size(Counting, NumberTerm):
    states: SetTerm


@dataclass(frozen=True, eq=False)
class Welfare(Formal, NumberTerm):
    """`best(S)` or `worst(S)`. Where W is a cost, the best is the least."""

    greatest: bool
    states: SetTerm


@dataclass(frozen=True, eq=False)
class Quotient(NumberTerm):
    """Q of some failure."""

    measure: Measure
    concept: Concept

    @property
    def sides(self) -> tuple[Welfare, Welfare]:
        """Its numerator and its denominator."""
        raise NotImplementedError

    def _sides(self, game: GameTerm, enveloped: bool) -> tuple[Welfare, Welfare]:
        after, before = self.measure.sides(self.concept, enveloped)
        return (
            Welfare(after.greatest, Solutions(after.concept, game)),
            Welfare(before.greatest, Solutions(before.concept, Nominal())),
        )

    @property
    def invariance(self) -> Invariance:
        return invariance(self.sides)


@dataclass(frozen=True, eq=False)
class Quality(Quotient):
    """Q of the question's own failure; or, if `enveloped`, the upper bound from the concept's envelope."""

    enveloped: bool = False
    outage: Outage = field(default=Outage.PERMANENT, repr=False)

    @cached_property
    def sides(self) -> tuple[Welfare, Welfare]:
        return self._sides(Reduced(outage=self.outage), self.enveloped)


@dataclass(frozen=True, eq=False)
class QualityIn(Quotient):
    game: GameTerm

    @cached_property
    def sides(self) -> tuple[Welfare, Welfare]:
        return self._sides(self.game, False)


@dataclass(frozen=True, eq=False)
class Mpd(Counting, NumberTerm):
    left: GameTerm
    right: GameTerm


@dataclass(frozen=True, eq=False)
class Arithmetic(Formal, NumberTerm):
    op: Op
    left: NumberTerm
    right: NumberTerm


@dataclass(frozen=True, eq=False)
class Extreme(Formal, NumberTerm):
    """`max(...)` or `min(...)`."""

    greatest: bool
    terms: tuple[NumberTerm, ...]
    guards: tuple[Test, ...] = ()
    """If there are any, a term counts only where its guard is true."""


@dataclass(frozen=True, eq=False)
class Total(Formal, NumberTerm):
    terms: tuple[NumberTerm, ...]


@dataclass(frozen=True, eq=False)
class Choice(Formal, NumberTerm):
    test: Test
    then: NumberTerm
    otherwise: NumberTerm


@dataclass(frozen=True, eq=False)
class Abs(Formal, NumberTerm):
    term: NumberTerm


@dataclass(frozen=True, eq=False)
class Compare(Formal, Test):
    op: Op
    left: NumberTerm
    right: NumberTerm


@dataclass(frozen=True, eq=False)
class Include(Formal, Test):
    """Subset, proper subset or equality."""

    op: Op
    left: SetTerm
    right: SetTerm


@dataclass(frozen=True, eq=False)
class Contains(Formal, Test):
    profile: ProfileTerm
    states: SetTerm


@dataclass(frozen=True, eq=False)
class HasPotential(Counting, Test):
    game: GameTerm


@dataclass(frozen=True, eq=False)
class ImprovementsEnd(Counting, Test):
    game: GameTerm


@dataclass(frozen=True, eq=False)
class WeaklyAcyclic(Counting, Test):
    game: GameTerm


@dataclass(frozen=True, eq=False)
class PathsEnd(Counting, Test):
    game: GameTerm


@dataclass(frozen=True, eq=False)
class Aligned(Counting, Test):
    game: Reduced


@dataclass(frozen=True, eq=False)
class Not(Formal, Test):
    test: Test


@dataclass(frozen=True, eq=False)
class Iff(Formal, Test):
    left: Test
    right: Test


@dataclass(frozen=True, eq=False)
class All(Formal, Test):
    tests: tuple[Test, ...]


@dataclass(frozen=True, eq=False)
class AnyOf(Formal, Test):
    tests: tuple[Test, ...]


TRUE, FALSE = All(()), AnyOf(())


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first."""
    yield node
    for child in node.children:
        yield from walk(child)


def sets_in(nodes: Iterable[Node]) -> Iterator[tuple[Node, Solutions]]:
    """Each solution set that one of the nodes is, or that it is a quotient of."""
    for node in nodes:
        parts = [side.states for side in node.sides] if isinstance(node, Quotient) else [node]
        yield from ((node, part) for part in parts if isinstance(part, Solutions))


def invariance(terms: Iterable[Node]) -> Invariance:
    """The changes to the game that none of the terms can notice. It is read before they are expanded."""
    return reduce(
        and_, (node.invariance | node.granted for term in terms for node in walk(term)), Invariance.ALL
    )
