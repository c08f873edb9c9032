"""A solver-neutral model: variables and constraints, which a back end reads as they are added."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import ceil, lcm

from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import And, Flag, Formula, Lin, every, implies, no, some

# About a gigabyte, and far past what either solver can finish.
_MAX_CONSTRAINTS = 500_000


@dataclass(frozen=True, slots=True)
class Range:
    """Where a grid solver looks for a real variable. A solver over the reals ignores all of it.

    On the grid 1/D the variable is a multiple of 1/(fineness·D^degree) from low to high.
    """

    low: int
    high: int
    fineness: int = 1
    degree: int = 1


@dataclass(frozen=True, slots=True)
class Maximum:
    target: Lin
    terms: tuple[Lin, ...]

    def formula(self) -> Formula:
        return every([*(self.target >= x for x in self.terms), some(self.target <= x for x in self.terms)])


@dataclass(frozen=True, slots=True)
class Product:
    target: Lin
    left: Lin
    right: Lin


Constraint = Formula | Maximum | Product


class Model:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.variables: list[Range | None] = []
        """None stands for a flag."""
        self.constraints: list[Constraint] = []
        self.ranks: set[int] = set()
        self.linear = True
        self._known: dict[tuple[object, ...], Lin] = {}

    def add(self, *constraints: Constraint) -> None:
        self.budget.check()
        if len(self.constraints) > _MAX_CONSTRAINTS:
            raise Undecided
        for constraint in constraints:
            if isinstance(constraint, And):
                self.constraints += constraint.parts
            elif constraint is not True:
                self.constraints.append(constraint)

    def flag(self) -> Flag:
        self.variables.append(None)
        return Flag(len(self.variables) - 1)

    def real(self, where: Range) -> Lin:
        self.variables.append(where)
        return Lin(0, {len(self.variables) - 1: 1})

    def rank(self, most: int) -> Lin:
        """A variable that only orders states, and is never compared with a payoff."""
        self.ranks.add(len(self.variables))
        return self.real(Range(0, most, degree=0))

    def at_most_one(self, flags: Sequence[Formula]) -> None:
        seen: Formula = False
        for start in range(0, len(flags), 6):
            group = [seen, *flags[start : start + 6]]
            self.add(*(some([no(a), no(b)]) for a, b in combinations(group, 2)))
            seen = self.define(some(group)) if flags[start + 6 :] else False

    def span(self, terms: Sequence[Lin]) -> Range:
        """A range that holds every grid value of every term."""
        low, high, fineness, degree = [], [], 1, 0
        for term in terms:
            ends = [term.constant, term.constant]
            fineness = lcm(fineness, term.constant.denominator)
            for index, c in term.terms.items():
                where = self.variables[index]
                assert where is not None
                ends[c < 0] += c * where.low
                ends[c > 0] += c * where.high
                fineness, degree = lcm(fineness, c.denominator * where.fineness), max(degree, where.degree)
            low.append(ends[0])
            high.append(ends[1])
        return Range(-ceil(-min(low)), ceil(max(high)), fineness, degree)

    def define(self, formula: Formula) -> Formula:
        """A flag that is true exactly when the formula is, so that using it often costs little."""
        if isinstance(formula, bool | Flag):
            return formula
        flag = self.flag()
        self.add(implies(flag, formula), implies(formula, flag))
        return flag

    def maximum(self, terms: Sequence[Lin]) -> Lin:
        distinct = {term.key(): term for term in terms}
        if len(distinct) == 1 or not any(term.terms for term in terms):
            return max(terms, key=lambda term: term.constant)
        if (key := ("max", *sorted(distinct, key=str))) not in self._known:
            self._known[key] = self.real(self.span(terms))
            self.add(Maximum(self._known[key], tuple(distinct.values())))
        return self._known[key]

    def minimum(self, terms: Sequence[Lin]) -> Lin:
        return -self.maximum([-term for term in terms])

    def choose(self, condition: Formula, then: Lin, otherwise: Lin) -> Lin:
        if isinstance(condition := self.define(condition), bool):
            return then if condition else otherwise
        if then.key() == otherwise.key():
            return then
        chosen = self.real(self.span([then, otherwise]))
        self.add(implies(condition, chosen.equals(then)), implies(no(condition), chosen.equals(otherwise)))
        if not then.terms and not otherwise.terms:
            ends = then.constant, otherwise.constant
            self.add(chosen >= min(ends), chosen <= max(ends))
        return chosen

    def product(self, left: Lin, right: Lin) -> Lin:
        if not left.terms or not right.terms:
            return left * right.constant if left.terms else right * left.constant
        if (key := ("product", *sorted([left.key(), right.key()], key=str))) not in self._known:
            a, b = self.span([left]), self.span([right])
            corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
            where = Range(min(corners), max(corners), a.fineness * b.fineness, a.degree + b.degree)
            self._known[key] = product = self.real(where)
            self.add(Product(product, left, right))
            self.linear = False
            # Welfare lies in [0, 1], so these consequences settle most claims by linear reasoning.
            for x, y in ((left, right), (right, left)):
                for level in (0, 1):
                    for same in (1, -1):
                        for sign in (1, -1):
                            signs = every([x * sign >= 0, (y - level) * (sign * same) >= 0])
                            self.add(implies(signs, (product - x * level) * same >= 0))
        return self._known[key]
