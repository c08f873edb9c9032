"""Polishing: fix all that is combinatorial about a witness, and what remains is a linear program."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from fractions import Fraction

from cxsearch.claims.floor import Bound
from cxsearch.claims.question import Question, Witness
from cxsearch.encode.budget import Budget, Undecided
from cxsearch.encode.linear import Atom, Formula, Lin, Values, every, holds, reasons
from cxsearch.encode.model import Maximum, Model, Product
from cxsearch.encode.query import Query, Symmetry
from cxsearch.encode.reals import Reals, lowest


class Pattern:
    """A convex set of witnesses around a given one, described by `atoms`."""

    def __init__(
        self, question: Question, witness: Witness, value: Fraction, budget: Budget, via_abr: bool = False
    ) -> None:
        self.query = query = Query(question, budget, Symmetry.NONE, via_abr)
        model = query.model
        constraints = list(model.constraints)
        model.add(query.unknowns.equal_to(witness))
        model.add(query.within(Bound(value, True)))
        solver = Reals(model)
        values = solver.solve()
        if values is not None and query.terms.potentials:
            for potentials in query.terms.potentials.values():
                model.add(
                    *(Lin(0, {index: 1}).equals(true) for index, true in potentials.truth(values).items())
                )
            values = solver.solve()
        if values is None:
            raise Undecided
        for potentials in query.terms.potentials.values():
            constraints += potentials.certificate(values)
        self.atoms = [
            atom
            for constraint in constraints
            for atom in reasons(_formula(constraint, values), values)
            if not atom.lin.terms.keys() <= model.ranks
        ]
        self.limit = self._q(self._least(values))
        """Witnesses of this pattern have a Q as close to this as one likes, or below it."""

    def _q(self, values: Values) -> Fraction:
        return self.query.ratio.top.at(values) / self.query.ratio.bottom.at(values)

    def _least(self, point: Values) -> Values:
        """Dinkelbach's method on the closure. Only the point's feasibility counts, and is checked."""
        ratio, closure = self.query.ratio, [Atom(atom.lin, False) for atom in self.atoms]
        while True:
            gap = ratio.top - ratio.bottom * self._q(point)
            better = lowest(self.query.model, gap, closure)
            if better is None or gap.at(better) >= 0 or not holds(every(closure), better):
                return point
            point = better
            if not ratio.bottom.terms:
                return point

    def _only_atoms(self, *more: Formula) -> Model:
        model = copy(self.query.model)
        model.constraints, model.linear = [*self.atoms, *more], True
        return model

    def near(self, bound: Bound) -> Witness | None:
        """A witness within `bound`, whatever its denominators; None if the pattern has none."""
        values = Reals(self._only_atoms(self.query.within(bound))).solve()
        return None if values is None else self.query.unknowns.witness(values)

    def readable(self, bound: Bound) -> Witness | None:
        """The best witness on the coarsest grid that has one within `bound`."""
        from cxsearch.encode.grid import Grid

        ratio, model = self.query.ratio, self._only_atoms(self.query.within(bound))
        with suppress(Undecided):
            for denominator in grids(self.query.question.space.epsilon):
                grid = Grid(model, denominator, objective=ratio.top - ratio.bottom * Fraction(bound.value))
                if (values := grid.solve()) is not None:
                    return self.query.unknowns.witness(values)
        return None


def _formula(constraint: Formula | Maximum | Product, values: Values) -> Formula:
    if isinstance(constraint, Product):
        factor = constraint.left.at(values)
        return every([constraint.left.equals(factor), constraint.target.equals(constraint.right * factor)])
    return constraint.formula() if isinstance(constraint, Maximum) else constraint


def grids(epsilon: Fraction | None) -> Iterator[int]:
    """Denominators to try, coarsest first. ε lies on each grid."""
    base = epsilon.denominator if epsilon else 1
    for multiple in (1, 2, 3, 4, 5, 6, 8, 10, 12, 20, 30, 40, 60, 100, 200, 300, 400, 600, 1000, 3000, 6000):
        yield base * multiple
