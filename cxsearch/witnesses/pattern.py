"""Polishing: fix all that is combinatorial about a witness, and what remains is a linear program."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import inf

from cxsearch.language import tree as t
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
        atoms = (atom for constraint in constraints for atom in reasons(_formula(constraint, values), values))
        # Of the comparisons that differ only in their constants, the tightest is enough.
        tightest: dict[object, Atom] = {}
        for atom in (atom for atom in atoms if not atom.lin.terms.keys() <= model.ranks):
            key = atom.lin.key()[1:]
            tightest[key] = min(tightest.get(key, atom), atom, key=lambda x: (x.lin.constant, not x.strict))
        self.atoms = list(tightest.values())
        self.closure = [Atom(atom.lin, False) for atom in self.atoms]
        # A constant denominator needs no scaling, unless the pattern may reach to infinity.
        fixed = isinstance(query.question.objective, t.Quality) and query.ratio.bottom.key() == (1,)
        self._scale = Lin(1) if fixed else model.real(Range(0, 1), "scale_")
        self.limit, self.nearest = self.least(values, pins)
        """Witnesses of this pattern have a value as close to `limit` as one likes, or below it."""

    def least(self, point: Values, pins: Sequence[Formula]) -> tuple[Fraction | float, Values | None]:
        """The infimum over the closure, which holds `point`; and a point at it, unless it lies at infinity.

        With every variable divided by the objective's denominator, this is a linear program (Charnes and
        Cooper). Only the feasibility of what the solver returns counts, and that is checked.
        """
        ratio, scale = self.query.ratio, self._scale
        top, bottom, own = (
            self._scaled(ratio.top),
            self._scaled(ratio.bottom),
            ratio.top.at(point) / ratio.bottom.at(point),
        )
        cone = [
            scale >= 0,
            *(self._scaled(atom.lin) >= 0 for pin in (*self.closure, *pins) for atom in reasons(pin, point)),
        ]
        # Unlike Q, another ratio may fall without end, along a ray or as its denominator vanishes.
        if not isinstance(self.query.question.objective, t.Quality) and self._solution(
            scale, [*cone, top <= -1, bottom.equals(0)]
        ):
            return -inf, None
        cone.append(bottom.equals(1))
        if not (best := self._solution(top, cone)) or top.at(best) >= own:
            return own, point
        limit = top.at(best)
        if not scale.at(best):
            room = self.query.model.real(Range(0, 1))
            best = self._solution(-room, [*cone, top.equals(limit), room <= scale, room <= 1]) or best
        return limit, [x / by if x else x for x in best] if (by := scale.at(best)) else None

    def _scaled(self, x: Lin) -> Lin:
        return Lin(0, x.terms) + self._scale * x.constant if x.constant else x

    def _solution(self, objective: Lin, constraints: list[Formula]) -> Values | None:
        values = lowest(self.query.model, objective, constraints)
        return values if values and holds(every(constraints), values) else None

    def readable(self, most: Fraction, pins: Sequence[Formula] = ()) -> Witness | None:
        """A witness with a value of at most `most`, in small numbers; None if the pattern has none.

        Each strict inequality gets a margin of one step of the coarsest grid that leaves room for it. A
        corner of what remains lies on that grid, or on a small refinement of it.
        """
        query, model = self.query, self.query.model
        gap, margin = query.ratio.top - query.ratio.bottom * most, model.real(Range(0, 1))

        def with_margin(by: Lin) -> list[Formula]:
            return [gap <= 0, *pins, *(atom.lin >= (by if atom.strict else 0) for atom in self.atoms)]

        widest = lowest(model, -margin, [margin <= 1, *with_margin(margin)])
        if widest is None or margin.at(widest) <= 0:
            return None
        step = next(step for step in _steps(query.question.space.epsilon) if step <= margin.at(widest))
        # With the value settled, welfare that plays no part goes to 0.
        welfare = query.unknowns.welfare
        corner = lowest(
            model, gap * (100 * len(welfare)) + total(welfare), [gap >= -1, *with_margin(Lin(step))]
        )
        return query.unknowns.witness(corner or widest)


def _formula(constraint: Formula | Maximum | Product, values: Values) -> Formula:
    if isinstance(constraint, Product):
        factor = constraint.left.at(values)
        return every([constraint.left.equals(factor), constraint.target.equals(constraint.right * factor)])
    return constraint.formula() if isinstance(constraint, Maximum) else constraint


def _steps(epsilon: Fraction | None) -> Iterator[Fraction]:
    """Ever finer grid steps that divide ε, and that are short decimals if ε is."""
    base = epsilon.denominator if epsilon else 1
    return (Fraction(1, base * digit * 10**power) for power in count() for digit in (1, 2, 4, 5))
