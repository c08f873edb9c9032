"""Large linear programs. GLOP solves one in floats, which only says where to look for the exact answer."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from ortools.linear_solver import pywraplp

from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import Lin, total
from cxsearch.solvers.model import Model, Range
from cxsearch.solvers.z3_reals import lowest

_PLACES = 8


def corner_and_multipliers(
    budget: Budget, count: int, objective: Lin, rows: Sequence[Lin]
) -> tuple[list[Fraction], list[Fraction]]:
    """Where `count` variables and all rows are at least 0: an exact minimum, and a multiplier for each row.

    The objective less the rows times their multipliers has no negative coefficient, and its constant is the
    minimum.
    """
    solver = pywraplp.Solver.CreateSolver("GLOP")
    variables = [solver.NumVar(0, solver.infinity(), "") for _ in range(count)]
    constraints = [solver.Constraint(-float(row.constant), solver.infinity()) for row in rows]
    for target, lin in ((solver.Objective(), objective), *zip(constraints, rows, strict=True)):
        for index, coefficient in lin.terms.items():
            target.SetCoefficient(variables[index], float(coefficient))
    if budget.run(solver.Solve, solver.InterruptSolve)[0] != solver.OPTIMAL:
        raise Undecided

    # Few of the variables' values differ, and few rows have a multiplier. So the exact programs are small.
    primal, dual = Model(budget), Model(budget)
    levels = defaultdict(lambda: primal.real(Range(0, 1)), {0.0: Lin()})
    point = [levels[round(x.solution_value(), _PLACES)] for x in variables]

    def merged(lin: Lin) -> Lin:
        return total(point[index] * c for index, c in lin.terms.items()) + lin.constant

    distinct = {x.key(): x for x in (*map(merged, rows), *levels.values())}
    corner = lowest(primal, merged(objective), [x >= 0 for x in distinct.values()])
    used = [dual.real(Range(0, 1)) if round(x.dual_value(), _PLACES) else Lin() for x in constraints]
    left = defaultdict(Lin, {index: Lin(c) for index, c in objective.terms.items()})
    for y, row in zip(used, rows, strict=True):
        for index, c in row.terms.items() if y.terms else ():
            left[index] -= y * c
    loss = total(y * row.constant for y, row in zip(used, rows, strict=True))
    prices = lowest(dual, loss, [x >= 0 for x in (*left.values(), *used)])
    if corner is None or prices is None or merged(objective).at(corner) != -loss.at(prices):
        raise Undecided
    return [x.at(corner) for x in point], [y.at(prices) for y in used]
