"""The second walk over a claim's tree: each term as constraints, exact in both polarities."""

from contextlib import nullcontext
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from cxsearch.concepts.constraints import recurrence
from cxsearch.concepts.constraints.payoffs import Payoffs, Subset, groups
from cxsearch.concepts.constraints.stability import Potentials
from cxsearch.encoding.unknowns import Unknowns
from cxsearch.games.links import Links, hidden_from, parse_links
from cxsearch.language import tree as t
from cxsearch.language.tree import Op
from cxsearch.solvers.linear import Formula, Lin, Values, every, implies, no, some

ONE = Lin(1)


@dataclass(frozen=True)
class Ratio:
    """top / bottom, with bottom > 0 wherever it is defined."""

    top: Lin
    bottom: Lin = ONE
    defined: Formula = True


@dataclass(frozen=True)
class Truth:
    """A test is undefined where it is neither true nor false."""

    true: Formula
    false: Formula

    @classmethod
    def of(cls, formula: Formula, defined: Formula = True) -> "Truth":
        return cls(every([defined, formula]), every([defined, no(formula)]))


class Terms:
    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns, self.model, self.question = unknowns, unknowns.model, unknowns.question
        self._known: dict[t.Node, Any] = {}

    def __call__(self, node: t.Node) -> Any:
        """A Ratio for a number, a Subset for a set, a Truth for a test and Payoffs for a game."""
        if node not in self._known:
            with self.model.group(f"The term {node.text}.") if node.text else nullcontext():
                self._known[node] = self._encode(node)
        return self._known[node]

    def _encode(self, node: t.Node) -> Any:
        match node:
            case t.Test():
                return self._test(node)
            case t.NumberTerm():
                return self._number(node)
            case t.SetTerm():
                return self._set(node)
            case t.Reduced(evaluator):
                return self.unknowns.reduced(evaluator, self._links(node))
            case t.Nominal():
                return self.unknowns.nominal
        raise TypeError(node)

    @property
    def potentials(self) -> list[Potentials]:
        """The stochastic potentials that are among the unknowns."""
        return [game.built[Potentials] for game in self.unknowns.games if Potentials in game.built]

    def refine(self, values: Values) -> bool:
        """Add cuts that a candidate's stochastic potentials violate, and say if there were any."""
        added = [potentials.refine(values) for potentials in self.potentials]
        return any(added)

    def _links(self, node: t.Reduced) -> Links:
        return parse_links(node.hide or self.question.space.hide, self.question.space.players)

    def _unsized(self, game: t.GameTerm) -> bool:
        """Whether only the game's best replies are known, and not the sizes of its payoffs."""
        return self.question.certified and game == t.Reduced()

    def _set(self, node: t.SetTerm) -> Subset:
        match node:
            case t.Solutions(concept, game):
                with self.model.group(f"The set {concept}({self(game).name})."):
                    encode = concept.encode_by_replies if self._unsized(game) else concept.encode
                    return encode(self(game))
            case t.Optima():
                return Subset([w >= 1 for w in self.unknowns.welfare])
            case t.Combine(op, left, right):
                a, b = self(left), self(right)
                others = map(no, b.states) if op is Op.SUB else b.states
                join = some if op is Op.JOIN else every
                states = [self.model.define(join(pair)) for pair in zip(a.states, others, strict=True)]
                return Subset(states, every([a.defined, b.defined]))
        raise TypeError(node)

    def _number(self, node: t.NumberTerm) -> Ratio:
        model, space = self.model, self.question.space
        match node:
            case t.Constant(value):
                return Ratio(Lin(value))
            case t.Eps():
                return Ratio(self.unknowns.eps)
            case t.Profiles():
                return Ratio(Lin(space.profiles))
            case t.Players():
                return Ratio(Lin(space.players))
            case t.Actions(player):
                return Ratio(Lin(space.shape[player - 1]))
            case t.Size(states):
                return Ratio(model.count(self(states).states), ONE, self(states).defined)
            case t.Welfare(greatest, states):
                return self._welfare(greatest, self(states))
            case t.Quality():
                after = self(node.sides[0])
                if node in self.unknowns.givens.unit_denominators:
                    return Ratio(after.top, ONE, after.defined)
                before = self(node.sides[1])
                return Ratio(after.top, before.top, every([after.defined, before.defined, before.top > 0]))
            case t.Mpd(left, right):
                if self._unsized(left) or self._unsized(right):
                    return Ratio(Lin(), ONE, False)
                a, b, spreads = self(left), self(right), []
                for i in range(space.players):
                    spreads += self.unknowns.spreads([a.payoff(i, x) - b.payoff(i, x) for x in a.states], i)
                return Ratio(model.maximum(spreads))
            case t.Arithmetic(op, left, right):
                return self._arithmetic(op, self(left), self(right))
            case t.Extreme(greatest, terms):
                ratios: list[Ratio] = list(map(self, terms))
                return reduce(lambda a, b: self._extreme(greatest, a, b), ratios)
            case t.Abs(term):
                inner = self(term)
                return Ratio(model.maximum([inner.top, -inner.top]), inner.bottom, inner.defined)
        raise TypeError(node)

    def _welfare(self, greatest: bool, subset: Subset) -> Ratio:
        model, sign = self.model, 1 if greatest else -1
        value, occupied = (
            model.real(model.span(self.unknowns.welfare), "welfare_"),
            model.define(some(subset.states)),
        )
        pairs = [
            (state, (value - w) * sign) for state, w in zip(subset.states, self.unknowns.welfare, strict=True)
        ]
        model.add(value >= 0, value <= 1, *(implies(state, gap >= 0) for state, gap in pairs))
        model.add(implies(occupied, some(every([state, gap <= 0]) for state, gap in pairs)))
        return Ratio(value, ONE, every([subset.defined, occupied]))

    def _over_one_bottom(self, a: Ratio, b: Ratio) -> tuple[Lin, Lin]:
        if a.bottom.key() == b.bottom.key():
            return a.top, b.top
        return self.model.product(a.top, b.bottom), self.model.product(b.top, a.bottom)

    def _common_bottom(self, a: Ratio, b: Ratio) -> Lin:
        return a.bottom if a.bottom.key() == b.bottom.key() else self.model.product(a.bottom, b.bottom)

    def _arithmetic(self, op: Op, a: Ratio, b: Ratio) -> Ratio:
        model, defined = self.model, self.model.define(every([a.defined, b.defined]))
        if op is Op.MUL:
            for one, other in ((a, b), (b, a)):
                if one.top.key() == other.bottom.key():
                    return Ratio(other.top, one.bottom, defined)
            return Ratio(model.product(a.top, b.top), model.product(a.bottom, b.bottom), defined)
        x, y = self._over_one_bottom(a, b)
        if op is not Op.DIV:
            return Ratio(x + y if op is Op.ADD else x - y, self._common_bottom(a, b), defined)
        if not y.terms:
            return Ratio(x * (1 / Fraction(y.constant or 1)), ONE, defined if y.constant else False)
        positive = model.define(y > 0)
        top, bottom = model.choose(positive, x, -x), model.choose(positive, y, -y)
        return Ratio(top, bottom, every([defined, bottom > 0]))

    def _extreme(self, greatest: bool, a: Ratio, b: Ratio) -> Ratio:
        pick = self.model.maximum if greatest else self.model.minimum
        return Ratio(
            pick(self._over_one_bottom(a, b)), self._common_bottom(a, b), every([a.defined, b.defined])
        )

    def compare(self, op: Op, a: Ratio, b: Ratio) -> Truth:
        x, y = self._over_one_bottom(a, b)
        return Truth.of(
            x < y if op is Op.LT else x <= y if op is Op.LE else x.equals(y), every([a.defined, b.defined])
        )

    def _test(self, node: t.Test) -> Truth:
        match node:
            case t.Compare(op, left, right):
                return self.compare(op, self(left), self(right))
            case t.Include(op, left, right):
                a, b = self(left), self(right)
                subset, superset = (
                    every(map(implies, a.states, b.states)),
                    every(map(implies, b.states, a.states)),
                )
                rest = no(superset) if op is Op.LT else True if op is Op.LE else superset
                return Truth.of(every([subset, rest]), every([a.defined, b.defined]))
            case t.WeaklyAcyclic(game):
                return Truth.of(recurrence.weakly_acyclic(self(game)))
            case t.PathsEnd(game):
                return Truth.of(recurrence.paths_end(self(game)))
            case t.Aligned(game):
                return Truth.of(self._aligned(self(game), self._links(game)))
            case t.Not(test):
                return Truth(self(test).false, self(test).true)
            case t.All(tests):
                return Truth(every(self(x).true for x in tests), some(self(x).false for x in tests))
            case t.AnyOf(tests):
                return Truth(some(self(x).true for x in tests), every(self(x).false for x in tests))
        raise TypeError(node)

    def _aligned(self, game: Payoffs, links: Links) -> Formula:
        agreements: list[Formula] = []
        for i, hidden in hidden_from(links).items():
            hoped = list(self.unknowns.welfare)
            for group in groups(game.shape, hidden):
                top = self.model.maximum([hoped[a] for a in group])
                for a in group:
                    hoped[a] = top
            for line in groups(game.shape, [i]):
                wanted = self.unknowns.replies([[hoped[a]] for a in line], ["aligned_"] * len(line))
                agreements += map(implies, (game.best[i][a] for a in line), wanted)
        return every(agreements)
