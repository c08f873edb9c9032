"""Polishing: fix all that is combinatorial about a witness, and what remains is a linear program."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

from cxsearch.problem.bound import Bound
from cxsearch.problem.question import Witness
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Undecided
from cxsearch.solvers.linear import Atom, Formula, Lin, Values, every, holds, reasons, total
from cxsearch.solvers.model import Maximum, Product, Range
from cxsearch.solvers.z3_reals import Reals, lowest


class Pattern:
    """A convex set of witnesses around a given one, described by `atoms`."""

    def __init__(self, query: Query, witness: Witness, value: Fraction, pins: Sequence[Formula] = ()) -> None:
        """The query must keep the actions' numbers. `pins` hold at the witness and at `nearest` only."""
        self.query, model = query, query.model
        constraints = list(model.constraints)
        model.add(query.unknowns.equal_to(witness), *pins)
        model.add(query.within(Bound(value, True)))
        solver = Reals(model)
        values = solver.solve()
        if values is not None and query.terms.potentials:
            for potentials in query.terms.potentials:
                model.add(
                    *(Lin(0, {index: 1}).equals(true) for index, true in potentials.truth(values).items())
                )
            values = solver.solve()
        # The witness is pinned, so Z3 only fills in the helpers' values.
        if values is None:
            raise Undecided
        for potentials in query.terms.potentials:
            constraints += potentials.certificate(values)
        self.atoms = [
            atom
            for constraint in constraints
            for atom in reasons(_formula(constraint, values), values)
            if not atom.lin.terms.keys() <= model.ranks
        ]
        self.closure = [Atom(atom.lin, False) for atom in self.atoms]
        self.nearest = self.least(values, pins)
        self.limit = self._q(self.nearest)
        """Witnesses of this pattern have a Q as close to this as one likes, or below it."""

    def _q(self, values: Values) -> Fraction:
        return self.query.ratio.top.at(values) / self.query.ratio.bottom.at(values)

    def least(self, point: Values, pins: Sequence[Formula]) -> Values:
        """Dinkelbach's method on the closure. Only the point's feasibility counts, and is checked."""
        ratio, closure = self.query.ratio, [*self.closure, *pins]
        while True:
            gap = ratio.top - ratio.bottom * self._q(point)
            better = lowest(self.query.model, gap, closure)
            if (
                better is None
                or gap.at(better) >= 0
                or not holds(every([*closure, ratio.bottom > 0]), better)
            ):
                return point
            point = better
            if not ratio.bottom.terms:
                return point

    def readable(self, most: Fraction) -> Witness | None:
        """A witness with Q ≤ `most`, in small numbers; None if the pattern has none.

        Each strict inequality gets a margin of one step of the coarsest grid that leaves room for it. A
        corner of what remains lies on that grid, or on a small refinement of it.
        """
        query, model = self.query, self.query.model
        gap, margin = query.ratio.top - query.ratio.bottom * most, model.real(Range(0, 1))

        def with_margin(by: Lin) -> list[Formula]:
            return [gap <= 0, *(atom.lin >= (by if atom.strict else 0) for atom in self.atoms)]

        widest = lowest(model, -margin, [margin <= 1, *with_margin(margin)])
        if widest is None or margin.at(widest) <= 0:
            return None
        step = next(step for step in _steps(query.question.space.epsilon) if step <= margin.at(widest))
        # With Q settled, welfare that plays no part goes to 0.
        welfare = query.unknowns.welfare
        corner = lowest(model, gap * (100 * len(welfare)) + total(welfare), with_margin(Lin(step)))
        return None if corner is None else query.unknowns.witness(corner)


def _formula(constraint: Formula | Maximum | Product, values: Values) -> Formula:
    if isinstance(constraint, Product):
        factor = constraint.left.at(values)
        return every([constraint.left.equals(factor), constraint.target.equals(constraint.right * factor)])
    return constraint.formula() if isinstance(constraint, Maximum) else constraint


def _steps(epsilon: Fraction | None) -> Iterator[Fraction]:
    """Ever finer grid steps that divide ε, and that are short decimals if ε is."""
    base = epsilon.denominator if epsilon else 1
    return (Fraction(1, base * digit * 10**power) for power in count() for digit in (1, 2, 4, 5))
