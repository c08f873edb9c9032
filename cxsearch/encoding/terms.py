"""The second walk over an expanded tree: each term as constraints, exact in both polarities."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from cxsearch.concepts.constraints import recurrence
from cxsearch.concepts.constraints.payoffs import Payoffs, Subset, groups
from cxsearch.concepts.constraints.stability import Potentials
from cxsearch.dynamics.failures import Outage
from cxsearch.encoding.unknowns import Unknowns
from cxsearch.games.identities import path_potential
from cxsearch.games.links import Links, hidden_from, parse_links
from cxsearch.language import tree as t
from cxsearch.language.tree import Op
from cxsearch.solvers.linear import Formula, Lin, Values, every, implies, no, some, total

ONE = Lin(1)


@dataclass(frozen=True)
class Ratio:
    """top / bottom, with bottom > 0 wherever it is defined."""

    top: Lin
    bottom: Lin = ONE
    defined: Formula = True


UNDEFINED = Ratio(Lin(), ONE, False)


@dataclass(frozen=True)
class Truth:
    """A test is undefined where it is neither true nor false."""

    true: Formula
    false: Formula
    defined: Formula
    """The same as `true or false`, but mostly far shorter."""

    @classmethod
    def of(cls, formula: Formula, defined: Formula = True) -> "Truth":
        return cls(every([defined, formula]), every([defined, no(formula)]), defined)


class Terms:
    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns, self.model, self.question = unknowns, unknowns.model, unknowns.question
        self._known: dict[t.Node, Any] = {}
        self._divisors: dict[object, tuple[Formula, Lin]] = {}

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
            case t.Reduced(evaluator, _, outage) if outage is not Outage.PERMANENT:
                return self.unknowns.impaired(evaluator, self._links(node), outage)
            case t.Reduced(evaluator):
                return self.unknowns.reduced(evaluator, self._links(node))
            case t.Nominal():
                return self.unknowns.nominal
        raise TypeError(node)

    @property
    def potentials(self) -> list[Potentials]:
        """The stochastic potentials that are among the unknowns."""
        processes = self.unknowns.replies.processes.values()
        return [process.built[Potentials] for process in processes if Potentials in process.built]

    def refine(self, values: Values) -> bool:
        """Add cuts that a candidate's stochastic potentials violate, and say if there were any."""
        added = [potentials.refine(values) for potentials in self.potentials]
        return any(added)

    def _links(self, node: t.Reduced) -> Links:
        return parse_links(node.hide or self.question.space.hide, self.question.space.players)

    def _unsized(self, game: t.GameTerm) -> bool:
        """Whether only the game's best replies are known, and not the sizes of its payoffs."""
        return self.question.certified and isinstance(game, t.Reduced) and game.by_own_evaluator

    def _set(self, node: t.SetTerm) -> Subset:
        match node:
            case t.Solutions(concept, game):
                with self.model.group(f"The set {concept}({self(game).name})."):
                    encode = concept.encode_by_replies if self._unsized(game) else concept.encode
                    return encode(self(game))
            case t.Optima():
                welfare = self.unknowns.welfare
                if self.question.space.game_class.costs:
                    return Subset([w <= self.model.minimum(welfare) for w in welfare])
                return Subset([w >= 1 for w in welfare])
            case t.Everything():
                return Subset([True] * len(self.unknowns.welfare))
            case t.Members(profiles, tests):
                truths = [self(test) for test in tests] or [Truth.of(True)] * len(profiles)
                flags = {a: self.model.define(x.true) for a, x in zip(profiles, truths, strict=True)}
                defined = self.model.define(every(x.defined for x in truths))
                return Subset([flags.get(a, False) for a in range(len(self.unknowns.welfare))], defined)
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
            case t.WelfareAt(t.Profile(a)):
                return Ratio(self.unknowns.welfare[a])
            case t.Utility(t.Constant(player), t.Profile(a), game):
                sign = 1 if isinstance(node, t.Payoff) else self.unknowns.sign
                return (
                    UNDEFINED if self._unsized(game) else Ratio(self(game).payoff(int(player) - 1, a) * sign)
                )
            case t.Eps(links):
                return Ratio(self.unknowns.eps(parse_links(links, space.players) if links else space.coupled))
            case t.Size(states):
                return Ratio(model.count(self(states).states), ONE, self(states).defined)
            case t.Welfare(greatest, states):
                return self._welfare(greatest != space.game_class.costs, self(states))
            case t.Quotient():
                after = self(node.sides[0])
                if node in self.unknowns.givens.unit_denominators:
                    return Ratio(after.top, ONE, after.defined)
                before = self(node.sides[1])
                return Ratio(after.top, before.top, every([after.defined, before.defined, before.top > 0]))
            case t.Mpd(left, right):
                if self._unsized(left) or self._unsized(right):
                    return UNDEFINED
                a, b, spreads = self(left), self(right), []
                for i in range(space.players):
                    spreads += self.unknowns.spreads([a.payoff(i, x) - b.payoff(i, x) for x in a.states], i)
                return Ratio(model.maximum(spreads))
            case t.Arithmetic(op, left, right):
                return self._arithmetic(op, self(left), self(right))
            case t.Extreme(greatest, terms, guards):
                truths = [self(guard) for guard in guards] or [Truth.of(True)] * len(terms)
                return self._extreme(greatest, truths, list(map(self, terms)))
            case t.Total(terms):
                return self._total(list(map(self, terms)))
            case t.Choice(test, then, otherwise):
                truth, a, b = self(test), self(then), self(otherwise)
                chosen = self._chosen(truth.true, a, b)
                return replace(chosen, defined=model.define(every([truth.defined, chosen.defined])))
            case t.Abs(term):
                inner = self(term)
                return Ratio(model.maximum([inner.top, -inner.top]), inner.bottom, inner.defined)
        raise TypeError(node)

    def _welfare(self, greatest: bool, subset: Subset) -> Ratio:
        if greatest and all(state is True for state in subset.states):
            return Ratio(ONE, ONE, subset.defined)
        value = self._among(greatest, subset.states, self.unknowns.welfare, "welfare_")
        self.model.add(value.top >= 0, value.top <= 1)
        return replace(value, defined=every([subset.defined, value.defined]))

    def _among(self, greatest: bool, counted: Sequence[Formula], values: Sequence[Lin], name: str) -> Ratio:
        """The greatest or the least of the values that count."""
        model, sign = self.model, 1 if greatest else -1
        value, occupied = model.real(model.span(values), name), model.define(some(counted))
        pairs = [(flag, (value - x) * sign) for flag, x in zip(counted, values, strict=True)]
        model.add(*(implies(flag, gap >= 0) for flag, gap in pairs))
        model.add(implies(occupied, some(every([flag, gap <= 0]) for flag, gap in pairs)))
        return Ratio(value, ONE, occupied)

    def _extreme(self, greatest: bool, guards: list[Truth], ratios: list[Ratio]) -> Ratio:
        model, counted = self.model, [self.model.define(guard.true) for guard in guards]
        known = [*(guard.defined for guard in guards), *map(implies, counted, (x.defined for x in ratios))]
        defined, tops = model.define(every([some(counted), *known])), [x.top for x in ratios]
        if len({x.bottom.key() for x in ratios}) == 1:
            if all(flag is True for flag in counted):
                return Ratio((model.maximum if greatest else model.minimum)(tops), ratios[0].bottom, defined)
            return Ratio(self._among(greatest, counted, tops, "extreme_").top, ratios[0].bottom, defined)
        best, seen = UNDEFINED, model.define(False)
        for flag, ratio in zip(counted, ratios, strict=True):
            x, y = self._over_one_bottom(ratio, best)
            best = self._chosen(every([flag, implies(seen, x > y if greatest else x < y)]), ratio, best)
            seen = model.define(some([seen, flag]))
        return replace(best, defined=defined)

    def _chosen(self, condition: Formula, a: Ratio, b: Ratio) -> Ratio:
        model, flag = self.model, self.model.define(condition)
        defined = model.define(every([implies(flag, a.defined), some([flag, b.defined])]))
        return Ratio(model.choose(flag, a.top, b.top), model.choose(flag, a.bottom, b.bottom), defined)

    def _total(self, ratios: list[Ratio]) -> Ratio:
        alike: dict[object, list[Ratio]] = {}
        for ratio in ratios:
            alike.setdefault(ratio.bottom.key(), []).append(ratio)
        sums = (
            Ratio(total(x.top for x in own), own[0].bottom, every(x.defined for x in own))
            for own in alike.values()
        )
        return reduce(partial(self._arithmetic, Op.ADD), sums, Ratio(Lin()))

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
        # Quotients with one divisor get one bottom, so that they can be added and compared without products.
        if y.key() not in self._divisors:
            positive = model.define(y > 0)
            self._divisors[y.key()] = positive, model.choose(positive, y, -y)
        positive, bottom = self._divisors[y.key()]
        return Ratio(model.choose(positive, x, -x), bottom, every([defined, bottom > 0]))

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
            case t.Contains(t.Profile(a), states):
                return Truth.of(self(states).states[a], self(states).defined)
            case t.HasPotential(game) | t.ImprovementsEnd(game) if self._unsized(game):
                return Truth.of(False, False)
            case t.HasPotential(game):
                return Truth.of(_has_potential(self(game)))
            case t.ImprovementsEnd(game):
                return Truth.of(recurrence.paths_end(self(game), self(game).improvements))
            case t.WeaklyAcyclic(game):
                return Truth.of(recurrence.weakly_acyclic(self(game)))
            case t.PathsEnd(game):
                return Truth.of(recurrence.paths_end(self(game), self(game).moves))
            case t.Aligned(game):
                return Truth.of(self._aligned(self(game), self._links(game)))
            case t.Not(test):
                return Truth(self(test).false, self(test).true, self(test).defined)
            case t.Iff(left, right):
                p, q = (self.model.define(self(x).true) for x in (left, right))
                return Truth.of(
                    every([implies(p, q), implies(q, p)]), every([self(left).defined, self(right).defined])
                )
            case t.All(tests) | t.AnyOf(tests):
                truths, (join, dual) = (
                    list(map(self, tests)),
                    (every, some) if isinstance(node, t.All) else (some, every),
                )
                true, false = join(x.true for x in truths), dual(x.false for x in truths)
                return Truth(true, false, all(x.defined is True for x in truths) or some([true, false]))
        raise TypeError(node)

    def _aligned(self, game: Payoffs, links: Links) -> Formula:
        agreements: list[Formula] = []
        for i, hidden in hidden_from(links).items():
            hoped = [w * self.unknowns.sign for w in self.unknowns.welfare]
            for group in groups(game.shape, hidden):
                top = self.model.maximum([hoped[a] for a in group])
                for a in group:
                    hoped[a] = top
            for line in groups(game.shape, [i]):
                wanted = self.unknowns.replies([[hoped[a]] for a in line], ["aligned_"] * len(line))
                agreements += map(implies, (game.best[i][a] for a in line), wanted)
        return every(agreements)


def _has_potential(game: Payoffs) -> Formula:
    """Equation 2 holds for the only candidate that there is."""
    u = [[game.payoff(i, a) for a in game.states] for i in range(len(game.shape))]
    candidate = path_potential(np.array(u, object).reshape(-1, *game.shape)).ravel()
    gaps = ([u[line.player][a] - candidate[a] for a in line.cells] for line in game.lines)
    return every(gap.equals(first) for first, *others in gaps for gap in others)
