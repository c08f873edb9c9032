"""A solver-neutral model: variables and constraints, which a back end reads as they are added."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from math import ceil, lcm

from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import And, Flag, Formula, Lin, every, implies, no, some, total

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
    """Each variable has a name and each constraint a label, so that a person can read a query."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.variables: list[Range | None] = []
        """None stands for a flag."""
        self.names: list[str] = []
        self.index_of: dict[str, int] = {}
        self.constraints: list[Constraint] = []
        self.labels: list[str] = []
        self.ranks: set[int] = set()
        self.linear = True
        self._label = "Definitions."
        self._known: dict[tuple[object, ...], Lin] = {}

    @contextmanager
    def group(self, label: str) -> Iterator[None]:
        """Label the constraints that are added within the block."""
        outer, self._label = self._label, label
        try:
            yield
        finally:
            self._label = outer

    def add(self, *constraints: Constraint) -> None:
        self.budget.check()
        if len(self.constraints) > _MAX_CONSTRAINTS:
            raise Undecided
        for constraint in constraints:
            if isinstance(constraint, And):
                self.constraints += constraint.parts
            elif constraint is not True:
                self.constraints.append(constraint)
        self.labels += [self._label] * (len(self.constraints) - len(self.labels))

    def _declare(self, where: Range | None, name: str) -> int:
        """A helper's name ends in _, and is numbered. So is a name that is taken."""
        index = len(self.variables)
        if name.endswith("_") or name in self.index_of:
            name = f"{name.removesuffix('_')}.{index}"
        self.variables.append(where)
        self.names.append(name)
        self.index_of[name] = index
        return index

    def flag(self, name: str = "flag_") -> Flag:
        return Flag(self._declare(None, name))

    def real(self, where: Range, name: str = "value_") -> Lin:
        return Lin(0, {self._declare(where, name): 1})

    def rank(self, most: int, name: str = "rank_") -> Lin:
        """A variable that only orders states, and is never compared with a payoff."""
        self.ranks.add(len(self.variables))
        return self.real(Range(0, most, degree=0), name)

    def switch(self, formula: Formula) -> Formula:
        """A flag that a query may assume in order to require the formula. Unassumed, it rules nothing out."""
        if isinstance(formula, bool | Flag):
            return formula
        with self.group(""):
            self.add(implies(flag := self.flag("switch_"), formula))
        return flag

    def count(self, flags: Sequence[Formula]) -> Lin:
        return total(self.choose(flag, Lin(1), Lin()) for flag in flags)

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

    def define(self, formula: Formula, name: str = "holds_") -> Formula:
        """A flag that is true exactly when the formula is, so that using it often costs little."""
        if isinstance(formula, bool | Flag):
            return formula
        flag = self.flag(name)
        self.add(implies(flag, formula), implies(formula, flag))
        return flag

    def maximum(self, terms: Sequence[Lin], name: str = "max_") -> Lin:
        distinct = {term.key(): term for term in terms}
        if len(distinct) == 1 or not any(term.terms for term in terms):
            return max(terms, key=lambda term: term.constant)
        if (key := ("max", *sorted(distinct, key=str))) not in self._known:
            self._known[key] = self.real(self.span(terms), name)
            self.add(Maximum(self._known[key], tuple(distinct.values())))
        return self._known[key]

    def minimum(self, terms: Sequence[Lin]) -> Lin:
        return -self.maximum([-term for term in terms])

    def choose(self, condition: Formula, then: Lin, otherwise: Lin) -> Lin:
        if isinstance(condition := self.define(condition), bool):
            return then if condition else otherwise
        if then.key() == otherwise.key():
            return then
        chosen = self.real(self.span([then, otherwise]), "if_")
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
            self._known[key] = product = self.real(where, "product_")
            self.add(Product(product, left, right))
            self.linear = False
            # True of any product: with x of known sign, x·y − x·level has the sign of y − level, or the
            # opposite. Welfare lies in [0, 1], so these two levels settle most claims by linear reasoning.
            for x, y in ((left, right), (right, left)):
                for level in (0, 1):
                    for same in (1, -1):
                        for sign in (1, -1):
                            signs = every([x * sign >= 0, (y - level) * (sign * same) >= 0])
                            self.add(implies(signs, (product - x * level) * same >= 0))
        return self._known[key]
