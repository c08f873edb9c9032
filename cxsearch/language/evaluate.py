"""The exact value of a term on one game. Undefined is None, and tests follow Kleene's three-valued logic."""

from fractions import Fraction
from math import inf
from typing import Any

from cxsearch.concepts import quality, solutions
from cxsearch.concepts.quality import Failure
from cxsearch.games import reduction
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
                case t.Reduced(evaluator=f, hide=hide):
                    own = self.failure
                    self._values[node] = Failure(own.nominal, f, hide or own.hide) if f else own
        return self._values[node]

    def _game(self, node: t.GameTerm) -> Game | None:
        if isinstance(node, t.Nominal):
            return self.game
        failure: Failure = self(node)
        return failure.reduced.game if failure.reduced else None

    def _set(self, node: t.SetTerm) -> Mask | None:
        states: Mask | None
        match node:
            case t.Solutions(concept, t.Nominal()):
                states = self.failure.nominal[concept]
            case t.Solutions(concept, game):
                states = self(game).states(concept)
            case t.Optima():
                states = self.game.welfare.numerators == self.game.welfare.numerators.max()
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
            case t.Eps():
                return epsilon(self.game, self.failure.hide)
            case t.Profiles():
                return Fraction(self.game.profiles)
            case t.Players():
                return Fraction(self.game.players)
            case t.Actions(player):
                return Fraction(self.game.shape[player - 1])
            case t.Size(states):
                return None if self(states) is None else Fraction(int(self(states).sum()))
            case t.Welfare(greatest, states):
                return quality.extreme(self.game, self(states), greatest)
            case t.Quality(measure, concept, enveloped):
                return self.failure.quality(measure, concept, enveloped)
            case t.Mpd(left, right):
                # Sorted dominance fixes best replies, not the sizes of the proxies.
                sized = not (self.failure.certified and t.Reduced() in (left, right))
                a, b = self._game(left), self._game(right)
                return reduction.mpd(a, b) if sized and a and b else None
            case t.Arithmetic(op, left, right):
                return _arithmetic(op, self(left), self(right))
            case t.Extreme(greatest, terms):
                values = [self(term) for term in terms]
                return None if None in values else Fraction((max if greatest else min)(values))
            case t.Abs(term):
                return None if self(term) is None else abs(self(term))
        raise TypeError(node)

    def _test(self, node: t.Test) -> bool | None:
        match node:
            case t.Compare(op, left, right):
                a, b = self(left), self(right)
                if a is None or b is None:
                    return None
                return bool(a < b if op is Op.LT else a <= b if op is Op.LE else a == b)
            case t.Include(op, left, right):
                a, b = self(left), self(right)
                if a is None or b is None:
                    return None
                subset, equal = not (a & ~b).any(), bool((a == b).all())
                return subset and not equal if op is Op.LT else subset if op is Op.LE else equal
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
                return min(slacks, default=inf) if isinstance(node, t.All) else max(slacks)
        return -inf if self(node) is False else inf


def constant(term: t.NumberTerm) -> Fraction | None:
    """The value of a term that is the same for all games; None for any other."""
    if isinstance(term, t.Arithmetic):
        return _arithmetic(term.op, constant(term.left), constant(term.right))
    return term.value if isinstance(term, t.Constant) else None


def _arithmetic(op: Op, a: Fraction | None, b: Fraction | None) -> Fraction | None:
    if a is None or b is None or (op is Op.DIV and b == 0):
        return None
    return a + b if op is Op.ADD else a - b if op is Op.SUB else a * b if op is Op.MUL else a / b
