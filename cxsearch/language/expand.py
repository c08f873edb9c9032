"""A term for one shape: each quantifier written out, and all that the shape fixes worked out.

A quantifier over a set that depends on the game runs over all profiles, each under the guard that it is in
the set. What the shape alone rules out is never expanded, so `i < players and U(i + 1, a) > 0` is no error.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any, TypeVar

from cxsearch.errors import InputError, LimitError, ShapeError
from cxsearch.games.shapes import Shape, shape_text
from cxsearch.language import schemas as s
from cxsearch.language import tree as t
from cxsearch.language.evaluate import arithmetic
from cxsearch.language.tree import FALSE, TRUE, Op

MAX_TERMS = 100_000
MAX_DEGREE = 100
MAX_DIGITS_IN_ALL = 20_000

T = TypeVar("T", bound=t.Node)
Bindings = Mapping[t.Node, t.Node]
_ZERO, _ONE = t.Constant(Fraction(0)), t.Constant(Fraction(1))


def expand(term: T, shape: Shape) -> T:
    """It raises ShapeError for an index out of range, and LimitError for too many terms."""
    expanded: T = _cached(term, term.text, shape)
    return expanded


@lru_cache(256)
def _cached(term: t.Node, spelling: str, shape: Shape) -> Any:
    return _Expansion(shape)(term, {})


def instances(over: s.Generator, shape: Shape) -> Iterator[tuple[Bindings, t.Test, t.Node]]:
    """For each value of the variables that the shape allows: the guard, and the body."""
    expansion = _Expansion(shape)
    return ((bound, guard, expansion(over.body, bound)) for bound, guard in expansion.cases(over.clauses, {}))


def _joined(kind: type[t.All] | type[t.AnyOf], tests: Iterable[t.Test]) -> t.Test:
    """It stops reading at a test that decides the whole."""
    neutral, decisive = (TRUE, FALSE) if kind is t.All else (FALSE, TRUE)
    kept: dict[t.Test, None] = {}
    for test in tests:
        if test is decisive:
            return test
        if test is not neutral:
            kept[test] = None
    return neutral if not kept else next(iter(kept)) if len(kept) == 1 else kind(tuple(kept))


def _negated(test: t.Test) -> t.Test:
    return FALSE if test is TRUE else TRUE if test is FALSE else t.Not(test)


def _truth(value: bool) -> t.Test:
    return TRUE if value else FALSE


def _choice(test: t.Test, then: t.NumberTerm, otherwise: t.NumberTerm) -> t.NumberTerm:
    return then if test is TRUE else otherwise if test is FALSE else t.Choice(test, then, otherwise)


class _Expansion:
    def __init__(self, shape: Shape) -> None:
        self.shape, self.profiles = shape, prod(shape)
        self.strides = [prod(shape[i + 1 :]) for i in range(len(shape))]
        self._closed: dict[t.Node, Any] = {}
        self._made: dict[t.Node, Any] = {}
        self._degrees: dict[t.Node, int] = {}
        self._terms = 0
        self._open: list[t.Node] = []
        """The terms that are being expanded, outermost first."""

    def __call__(self, node: t.Node, bound: Bindings) -> Any:
        self.count(1)
        if isinstance(node, s.Variable):
            return bound[node]
        if (closed := not node.free) and node in self._closed:
            return self._closed[node]
        self._open.append(node)
        made = _RULES.get(type(node), _Expansion.parts)(self, node, bound)
        self._open.pop()
        if closed and node.place and not (made.place or made is TRUE or made is FALSE):
            made = replace(made, place=node.place)
        # Equal terms become one object, which makes every later look-up quick.
        made = made if made is TRUE or made is FALSE else self._made.setdefault(made, made)
        if closed:
            self._closed[node] = made
        return made

    def count(self, terms: int) -> None:
        self._terms += terms
        if self._terms > MAX_TERMS:
            # The place is the outermost quantifier, or the function whose text holds it.
            depth = next((k for k, x in enumerate(self._open) if s.Generator in map(type, x.children)), None)
            del self._open[len(self._open) if depth is None else depth + 1 :]
            size = f"on the shape {shape_text(self.shape)} this passes the limit of {MAX_TERMS:,} terms"
            raise self.error(f"written out {size}; take a smaller shape", kind=LimitError)

    def error(
        self, message: str, about: t.Node | None = None, kind: type[InputError] = ShapeError
    ) -> InputError:
        # A variable's place is where it is bound, which is seldom where the mistake is.
        nodes = [*self._open, *([about] if about and not isinstance(about, s.Variable) else [])]
        place = next((node.place for node in reversed(nodes) if node.place), None)
        return place.error(message, kind) if place else kind(message)

    def parts(self, node: t.Node, bound: Bindings) -> t.Node:
        """The same term, made of expanded parts."""
        parts = [self(x, bound) if isinstance(x, t.Node) else x for x in node.parts]
        return type(node)(*parts)

    # What the shape must fix

    def whole(self, term: t.NumberTerm, bound: Bindings, what: str) -> int:
        return self._whole(self(term, bound), term, what)

    def _whole(self, number: t.Node, about: t.Node, what: str) -> int:
        if not isinstance(number, t.Constant):
            raise self.error(
                f"{what} must be fixed by the shape, and this depends on the payoffs", about, InputError
            )
        if number.value.denominator != 1:
            raise self.error(f"{what} must be a whole number, and this is {number.value}", about)
        return number.value.numerator

    def player(self, term: t.NumberTerm, bound: Bindings) -> int:
        """Counted from 0."""
        if not 1 <= (i := self.whole(term, bound, "a player")) <= len(self.shape):
            players = (
                f"the shape {shape_text(self.shape)} has the players 1 to {len(self.shape)}, which are N"
            )
            raise self.error(f"there is no Player {i}; {players}", term)
        return i - 1

    def offset(self, i: int, action: t.Node, about: t.Node) -> int:
        if not 0 <= (x := self._whole(action, about, "an action")) < self.shape[i]:
            actions = f"on the shape {shape_text(self.shape)} hers are 0 to {self.shape[i] - 1}"
            raise self.error(f"Player {i + 1} has no action {x}; {actions}", about)
        return x * self.strides[i]

    def start_of_line(self, profile: t.ProfileTerm, i: int, bound: Bindings) -> int:
        a: int = self(profile, bound).index
        return a - a // self.strides[i] % self.shape[i] * self.strides[i]

    def fixed(self, numbers: s.RangeTerm, bound: Bindings) -> tuple[t.Constant, ...]:
        terms: tuple[t.Constant, ...] = self(numbers, bound).terms
        self.count(len(terms))
        if not all(isinstance(x, t.Constant) for x in terms):
            raise self.error("these numbers must be fixed by the shape", numbers, InputError)
        return terms

    def constant(self, value: Fraction) -> t.Constant:
        self._check_digits((value.numerator * value.denominator).bit_length())
        return t.Constant(value)

    def _check_digits(self, bits: int) -> None:
        if bits * 3 // 10 > MAX_DIGITS_IN_ALL:
            raise self.error(f"this number passes the limit of {MAX_DIGITS_IN_ALL:,} digits", kind=LimitError)

    # Quantifiers

    def cases(
        self, clauses: tuple[s.For | t.Test, ...], bound: Bindings, guard: t.Test = TRUE
    ) -> Iterator[tuple[Bindings, t.Test]]:
        for k, clause in enumerate(clauses):
            if isinstance(clause, s.For):
                for value, member in self.members(clause.domain, bound):
                    self.count(1)
                    inner = guard if member is TRUE else _joined(t.All, (guard, member))
                    yield from self.cases(clauses[k + 1 :], {**bound, clause.variable: value}, inner)
                return
            if (guard := _joined(t.All, (guard, self(clause, bound)))) is FALSE:
                return
        yield bound, guard

    def members(self, domain: t.SetTerm | s.RangeTerm, bound: Bindings) -> Iterator[tuple[t.Node, t.Test]]:
        if isinstance(domain, s.RangeTerm):
            return ((number, TRUE) for number in self.fixed(domain, bound))
        if (known := self.known(states := self(domain, bound))) is not None:
            return ((t.Profile(a), TRUE) for a in known)
        return ((a, t.Contains(a, states)) for a in map(t.Profile, range(self.profiles)))

    def known(self, states: t.SetTerm) -> range | tuple[int, ...] | None:
        """The members of a set that the shape fixes."""
        if isinstance(states, t.Members):
            return None if states.tests else states.profiles
        return range(self.profiles) if isinstance(states, t.Everything) else None

    def quantified(self, node: s.Quantified, bound: Bindings) -> t.Test:
        pairs = ((guard, self(node.over.body, b)) for b, guard in self.cases(node.over.clauses, bound))
        if node.universal:
            return _joined(t.All, (_joined(t.AnyOf, (_negated(guard), body)) for guard, body in pairs))
        return _joined(t.AnyOf, (_joined(t.All, pair) for pair in pairs))

    def folded(self, node: s.Folded, bound: Bindings) -> t.NumberTerm:
        pairs = [(guard, self(node.over.body, b)) for b, guard in self.cases(node.over.clauses, bound)]
        if node.fold is s.Fold.SUM:
            terms = [_choice(guard, body, _ZERO) for guard, body in pairs]
            if all(isinstance(x, t.Constant) for x in terms):
                total = _ZERO
                for x in terms:
                    total = self.constant(total.value + x.value)  # type: ignore[attr-defined]
                return total
            return t.Total(tuple(terms))
        guards, terms = [guard for guard, _ in pairs], [body for _, body in pairs]
        extreme = self._extreme(node.fold is s.Fold.MAX, terms, () if {*guards} == {TRUE} else tuple(guards))
        return (
            _choice(_joined(t.AnyOf, guards), extreme, self(node.default, bound)) if node.default else extreme
        )

    def collected(self, node: s.Collected, bound: Bindings) -> t.SetTerm:
        guards: dict[int, list[t.Test]] = {}
        for b, guard in self.cases(node.over.clauses, bound):
            guards.setdefault(self(node.over.body, b).index, []).append(guard)
        tests = tuple(_joined(t.AnyOf, guards[a]) for a in sorted(guards))
        return t.Members(tuple(sorted(guards)), () if {*tests} <= {TRUE} else tests)

    def generated(self, node: s.Generated, bound: Bindings) -> s.Numbers:
        cases = list(self.cases(node.over.clauses, bound))
        if any(guard is not TRUE for _, guard in cases):
            raise self.error(
                "a profile must be fixed by the shape, and this depends on the payoffs", kind=InputError
            )
        return s.Numbers(tuple(self(node.over.body, b) for b, _ in cases))

    # Profiles and sets

    def spelled(self, node: s.Spelled, bound: Bindings) -> t.Profile:
        actions = self(node.actions, bound).terms
        if len(actions) != len(self.shape):
            players = f"the shape {shape_text(self.shape)} has {len(self.shape)} player(s)"
            raise self.error(f"this profile has {len(actions)} action(s), but {players}")
        written = node.actions.terms if isinstance(node.actions, s.Numbers) else [node] * len(actions)
        return t.Profile(sum(self.offset(i, x, written[i]) for i, x in enumerate(actions)))

    def deviation(self, node: s.Deviation, bound: Bindings) -> t.Profile:
        i = self.player(node.player, bound)
        return t.Profile(
            self.start_of_line(node.profile, i, bound) + self.offset(i, self(node.action, bound), node.action)
        )

    def action(self, node: s.Action, bound: Bindings) -> t.Constant:
        i = self.player(node.player, bound)
        return t.Constant(Fraction(self(node.profile, bound).index // self.strides[i] % self.shape[i]))

    def line(self, node: s.Line, bound: Bindings) -> t.Members:
        i = self.player(node.player, bound)
        first, stride = self.start_of_line(node.profile, i, bound), self.strides[i]
        self.count(self.shape[i])
        return t.Members(tuple(range(first, first + self.shape[i] * stride, stride)))

    def combine(self, node: t.Combine, bound: Bindings) -> t.SetTerm:
        left, right = self(node.left, bound), self(node.right, bound)
        if (a := self.known(left)) is None or (b := self.known(right)) is None:
            return t.Combine(node.op, left, right)
        self.count(len(a) + len(b))
        return t.Members(tuple(sorted(_combined(node.op, a, b))))

    def contains(self, node: t.Contains, bound: Bindings) -> t.Test:
        profile, states = self(node.profile, bound), self(node.states, bound)
        known = self.known(states)
        return t.Contains(profile, states) if known is None else _truth(profile.index in known)

    def size(self, node: t.Size, bound: Bindings) -> t.NumberTerm:
        known = self.known(states := self(node.states, bound))
        return t.Size(states) if known is None else t.Constant(Fraction(len(known)))

    def range_(self, node: s.Range, bound: Bindings) -> s.Numbers:
        start, stop = (self.whole(x, bound, "an end of a range") for x in (node.start, node.stop))
        self.count(max(stop - start, 0))
        return _numbers(range(start, stop))

    # Numbers and tests

    def utility(self, node: t.Utility, bound: Bindings) -> t.Utility:
        self.player(node.player, bound)
        return type(node)(self(node.player, bound), self(node.profile, bound), node.game)

    def arithmetic(self, node: t.Arithmetic, bound: Bindings) -> t.NumberTerm:
        return self._arithmetic(node.op, self(node.left, bound), self(node.right, bound))

    def _arithmetic(self, op: Op, a: t.NumberTerm, b: t.NumberTerm) -> t.NumberTerm:
        known = isinstance(a, t.Constant) and isinstance(b, t.Constant)
        value = arithmetic(op, a.value, b.value) if known else None  # type: ignore[attr-defined]
        return t.Arithmetic(op, a, b) if value is None else self.constant(value)

    def power(self, node: s.Power, bound: Bindings) -> t.NumberTerm:
        base, n = self(node.base, bound), self.whole(node.exponent, bound, "an exponent")
        result: t.NumberTerm
        if isinstance(base, t.Constant):
            self._check_digits(((base.value.numerator * base.value.denominator).bit_length() - 1) * abs(n))
            result = self.constant(base.value ** abs(n))
        elif self._degree(base) * abs(n) > MAX_DEGREE:
            raise self.error(f"this power passes the limit of degree {MAX_DEGREE}", kind=LimitError)
        elif n == 0:
            # It is 1 only where the base is defined.
            result = t.Arithmetic(Op.ADD, t.Arithmetic(Op.MUL, _ZERO, base), _ONE)
        else:
            result = base
            for digit in f"{abs(n):b}"[1:]:
                result = t.Arithmetic(Op.MUL, result, result)
                result = t.Arithmetic(Op.MUL, result, base) if digit == "1" else result
        return self._arithmetic(Op.DIV, _ONE, result) if n < 0 else result

    def _degree(self, term: t.Node) -> int:
        if term not in self._degrees:
            degrees = [self._degree(x) for x in term.children]
            multiplied = isinstance(term, t.Arithmetic) and term.op in (Op.MUL, Op.DIV)
            own = int(not isinstance(term, t.Constant))
            self._degrees[term] = sum(degrees) if multiplied else max([own, *degrees])
        return self._degrees[term]

    def _extreme(self, greatest: bool, terms: list[Any], guards: tuple[t.Test, ...] = ()) -> t.NumberTerm:
        if terms and not guards and all(isinstance(x, t.Constant) for x in terms):
            return t.Constant((max if greatest else min)(x.value for x in terms))
        return t.Extreme(greatest, tuple(terms), guards)

    def abs_(self, node: t.Abs, bound: Bindings) -> t.NumberTerm:
        term = self(node.term, bound)
        return t.Constant(abs(term.value)) if isinstance(term, t.Constant) else t.Abs(term)

    def choice(self, node: t.Choice, bound: Bindings) -> t.NumberTerm:
        if (test := self(node.test, bound)) is TRUE or test is FALSE:
            chosen: t.NumberTerm = self(node.then if test is TRUE else node.otherwise, bound)
            return chosen
        return t.Choice(test, self(node.then, bound), self(node.otherwise, bound))

    def compare(self, node: t.Compare, bound: Bindings) -> t.Test:
        a, b = self(node.left, bound), self(node.right, bound)
        if isinstance(a, t.Constant) and isinstance(b, t.Constant):
            return _truth(node.op.compares(a.value, b.value))
        return t.Compare(node.op, a, b)

    def iff(self, node: t.Iff, bound: Bindings) -> t.Test:
        a, b = self(node.left, bound), self(node.right, bound)
        return _truth(a is b) if {a, b} <= {TRUE, FALSE} else t.Iff(a, b)

    def in_range(self, node: s.InRange, bound: Bindings) -> t.Test:
        number, numbers = self(node.number, bound), self.fixed(node.numbers, bound)
        if isinstance(number, t.Constant):
            return _truth(number in numbers)
        return _joined(t.AnyOf, (t.Compare(Op.EQ, number, x) for x in numbers))


def _numbers(values: Iterable[int]) -> s.Numbers:
    return s.Numbers(tuple(t.Constant(Fraction(k)) for k in values))


def _combined(op: Op, left: Iterable[Any], right: Iterable[Any]) -> list[Any]:
    a, b = dict.fromkeys(left), dict.fromkeys(right)
    return list(a | b) if op is Op.JOIN else [x for x in a if (x in b) is (op is Op.MEET)]


_RULES: dict[type, Callable[[_Expansion, Any, Bindings], t.Node]] = {
    s.Quantified: _Expansion.quantified,
    s.Folded: _Expansion.folded,
    s.Collected: _Expansion.collected,
    s.Generated: _Expansion.generated,
    s.Spelled: _Expansion.spelled,
    s.Deviation: _Expansion.deviation,
    s.Action: _Expansion.action,
    s.Line: _Expansion.line,
    s.Listed: lambda e, x, b: t.Members(tuple(sorted({e(a, b).index for a in x.profiles}))),
    s.SameProfile: lambda e, x, b: _truth(e(x.left, b).index == e(x.right, b).index),
    s.Profiles: lambda e, x, b: t.Constant(Fraction(e.profiles)),
    s.Players: lambda e, x, b: t.Constant(Fraction(len(e.shape))),
    s.Actions: lambda e, x, b: t.Constant(Fraction(e.shape[e.player(x.player, b)])),
    s.Power: _Expansion.power,
    s.Everyone: lambda e, x, b: _numbers(range(1, len(e.shape) + 1)),
    s.Range: _Expansion.range_,
    s.Numbers: lambda e, x, b: s.Numbers(tuple(e(term, b) for term in x.terms)),
    s.RangeCombine: lambda e, x, b: s.Numbers(
        tuple(_combined(x.op, e.fixed(x.left, b), e.fixed(x.right, b)))
    ),
    s.RangeSize: lambda e, x, b: t.Constant(Fraction(len(e.fixed(x.numbers, b)))),
    s.InRange: _Expansion.in_range,
    t.Combine: _Expansion.combine,
    t.Contains: _Expansion.contains,
    t.Size: _Expansion.size,
    t.Utility: _Expansion.utility,
    t.Payoff: _Expansion.utility,
    t.Arithmetic: _Expansion.arithmetic,
    t.Extreme: lambda e, x, b: e._extreme(x.greatest, [e(term, b) for term in x.terms]),
    t.Abs: _Expansion.abs_,
    t.Choice: _Expansion.choice,
    t.Compare: _Expansion.compare,
    t.Iff: _Expansion.iff,
    t.Not: lambda e, x, b: _negated(e(x.test, b)),
    t.All: lambda e, x, b: _joined(t.All, (e(test, b) for test in x.tests)),
    t.AnyOf: lambda e, x, b: _joined(t.AnyOf, (e(test, b) for test in x.tests)),
}
"""Any other term stays what it is, with its parts expanded."""
