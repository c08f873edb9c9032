"""The exact value of an expanded term on one game. Undefined is None, and tests follow Kleene's logic."""

from fractions import Fraction
from itertools import compress
from math import inf
from typing import Any

import numpy as np

from cxsearch.concepts import quality, solutions
from cxsearch.concepts.quality import Failure
from cxsearch.games import exact, reduction
from cxsearch.games.evaluators import MAX
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.space import epsilon
from cxsearch.language import tree as t
from cxsearch.language.tree import Op


class Evaluation:
    """The terms of claims on one failure, each computed once."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        self.game = failure.game
        self._values: dict[t.Node, Any] = {}

    def __call__(self, node: t.Node) -> Any:
        """A Fraction for a number, a mask for a set, a bool for a test, a Failure for a reduced game."""
        if node not in self._values:
            match node:
                case t.Test():
                    self._values[node] = self._test(node)
                case t.NumberTerm():
                    self._values[node] = self._number(node)
                case t.SetTerm():
                    self._values[node] = self._set(node)
                case t.Reduced():
                    self._values[node] = self._failure(node)
        return self._values[node]

    def _failure(self, node: t.Reduced) -> Failure:
        own, other = self.failure, node.evaluator or node.hide
        if not other and node.outage is own.dynamics.outage:
            return own
        f = node.evaluator or (own.evaluator if node.outage.uses_proxies else MAX)
        dynamics = own.dynamics.given(failure=node.outage)
        return Failure(own.nominal, f, node.hide or own.hide, None if other else own.proxy, dynamics=dynamics)

    def _game(self, node: t.GameTerm) -> Game | None:
        if isinstance(node, t.Nominal):
            return self.game
        failure: Failure = self(node)
        return failure.reduced.game if failure.reduced else None

    def _sized(self, node: t.GameTerm) -> Game | None:
        """Sorted dominance fixes best replies, not the sizes of the proxies."""
        return None if self.failure.certified and node == t.Reduced() else self._game(node)

    def _set(self, node: t.SetTerm) -> Mask | None:
        states: Mask | None
        match node:
            case t.Solutions(concept, t.Nominal()):
                states = self.failure.nominal[concept]
            case t.Solutions(concept, game):
                states = self(game).states(concept)
            case t.Optima():
                states = self.game.optima
            case t.Everything():
                states = np.ones(self.game.shape, bool)
            case t.Members(profiles, tests):
                if None in (truths := list(map(self, tests))):
                    return None
                states = np.zeros(self.game.shape, bool)
                states.flat[list(compress(profiles, truths) if tests else profiles)] = True
            case t.Combine(op, left, right):
                a, b = self(left), self(right)
                if a is None or b is None:
                    return None
                states = a & b if op is Op.MEET else a | b if op is Op.JOIN else a & ~b
        return states

    def _number(self, node: t.NumberTerm) -> Fraction | None:
        match node:
            case t.Constant(value):
                return value
            case t.WelfareAt(t.Profile(a)):
                return exact.scalar(self.game.welfare.numerators.flat[a]) / self.game.unit
            case t.Utility(t.Constant(player), t.Profile(a), term):
                if (game := self._sized(term)) is None:
                    return None
                tables = game.payoffs if isinstance(node, t.Payoff) else game.stated
                return exact.scalar(tables[int(player) - 1].flat[a]) / game.unit
            case t.Arithmetic(op, left, right):
                return arithmetic(op, self(left), self(right))
            case t.Eps(links):
                return epsilon(self.game, links or self.failure.coupling)
            case t.Size(states):
                return None if self(states) is None else Fraction(int(self(states).sum()))
            case t.Welfare(greatest, states):
                return quality.extreme(self.game, self(states), greatest)
            case t.Quotient():
                after, before = node.sides
                return None if (top := self(after)) is None else arithmetic(Op.DIV, top, self(before))
            case t.Mpd(left, right):
                one, other = self._sized(left), self._sized(right)
                return reduction.mpd(one, other) if one and other else None
            case t.Extreme(greatest, terms, guards):
                truths = list(map(self, guards))
                values = list(map(self, compress(terms, truths) if guards else terms))
                known = values and not any(x is None for x in (*truths, *values))
                return Fraction((max if greatest else min)(values)) if known else None
            case t.Total(terms):
                values = list(map(self, terms))
                return None if any(x is None for x in values) else sum(values, Fraction(0))
            case t.Choice(test, then, otherwise):
                return None if self(test) is None else self(then if self(test) else otherwise)
            case t.Abs(term):
                return None if self(term) is None else abs(self(term))
        raise TypeError(node)

    def _test(self, node: t.Test) -> bool | None:
        match node:
            case t.Compare(op, left, right):
                a, b = self(left), self(right)
                if a is None or b is None:
                    return None
                return bool(op.compares(a, b))
            case t.Include(op, left, right):
                a, b = self(left), self(right)
                if a is None or b is None:
                    return None
                subset, equal = not (a & ~b).any(), bool((a == b).all())
                return subset and not equal if op is Op.LT else subset if op is Op.LE else equal
            case t.Contains(t.Profile(a), states):
                return None if self(states) is None else bool(self(states).flat[a])
            case t.HasPotential(term):
                return None if (game := self._sized(term)) is None else game.potential is not None
            case t.ImprovementsEnd(term):
                return None if (game := self._sized(term)) is None else solutions.improvement_paths_end(game)
            case t.WeaklyAcyclic(term):
                return None if (game := self._game(term)) is None else solutions.weakly_acyclic(game)
            case t.PathsEnd(term):
                return None if (game := self._game(term)) is None else solutions.best_reply_paths_end(game)
            case t.Aligned(term):
                return (
                    None if (game := self._game(term)) is None else reduction.aligned(game, self(term).hide)
                )
            case t.Not(test):
                return None if self(test) is None else not self(test)
            case t.Iff(left, right):
                return None if None in (self(left), self(right)) else self(left) is self(right)
            case t.All(tests) | t.AnyOf(tests):
                decisive, undefined = isinstance(node, t.AnyOf), False
                for test in tests:
                    if self(test) is decisive:
                        return bool(decisive)
                    undefined |= self(test) is None
                return None if undefined else not decisive
        raise TypeError(node)

    def slack(self, node: t.Test) -> Fraction | float:
        """How far the test is from changing: at least 0 where true, at most 0 where false.

        A test that compares no numbers is infinitely far, and an undefined one is far on the true side.
        """
        match node:
            case t.Compare(op, left, right) if self(node) is not None:
                gap: Fraction = self(right) - self(left)
                return -abs(gap) if op is Op.EQ else gap
            case t.Not(test) if self(node) is not None:
                return -self.slack(test)
            case t.All(tests) | t.AnyOf(tests) if self(node) is not None:
                slacks = [self.slack(test) for test in tests if self(test) is not None]
                return min(slacks, default=inf) if isinstance(node, t.All) else max(slacks, default=-inf)
        return -inf if self(node) is False else inf


def constant(term: t.NumberTerm) -> Fraction | None:
    """The value of a term that is the same for all games; None for any other."""
    if isinstance(term, t.Arithmetic):
        return arithmetic(term.op, constant(term.left), constant(term.right))
    return term.value if isinstance(term, t.Constant) else None


def arithmetic(op: Op, a: Fraction | None, b: Fraction | None) -> Fraction | None:
    if a is None or b is None or (op is Op.DIV and b == 0):
        return None
    return a + b if op is Op.ADD else a - b if op is Op.SUB else a * b if op is Op.MUL else a / b
