"""The Z3 back end: all real values, with strict inequalities kept strict."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import z3

from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers import smtlib
from cxsearch.solvers.linear import Flag, Formula, Lin, Values
from cxsearch.solvers.model import Model


class Reals:
    """Solves a growing model, keeping what it has learned."""

    steps_per_work = 40_000_000

    def __init__(self, model: Model, seed: int = 0) -> None:
        self.model = model
        self._solver = self._new_solver()
        self._solver.set(ctrl_c=False, random_seed=seed % 2**31)
        self._declared = self._asserted = 0

    def _new_solver(self) -> Any:
        solver = z3.SimpleSolver(ctx=z3.Context())
        if self.model.linear:
            # The older simplex takes about half the time on these models.
            solver.set("arith.solver", 2, "relevancy", 0)
        return solver

    def solve(self, assume: Iterable[Formula] = ()) -> Values | None:
        """A solution in which `assume` holds too, or None if Z3 has shown that there is none."""
        model, solver = self.model, self._solver
        flags = [model.switch(formula) for formula in assume]
        if any(flag is False for flag in flags):
            return None
        solver.from_string(
            smtlib.declarations(model, self._declared)
            + smtlib.assertions(model, model.constraints[self._asserted :])
        )
        self._declared, self._asserted = len(model.variables), len(model.constraints)
        names = [
            (z3.Bool(model.names[f.index], solver.ctx), f.positive) for f in flags if isinstance(f, Flag)
        ]
        assumptions = [name if positive else z3.Not(name) for name, positive in names]
        solved = _check(solver, model.budget, assumptions, self.steps_per_work)
        return _values(model, solver.model()) if solved else None


class Flags(Reals):
    """For a model with flags alone, which Z3's SAT solver takes."""

    steps_per_work = 8_000_000

    def _new_solver(self) -> Any:
        return z3.SolverFor("QF_FD", ctx=z3.Context())


def lowest(model: Model, objective: Lin, atoms: Sequence[Formula]) -> Values | None:
    """A point at which `objective` is least, where the comparisons hold: a linear program, solved exactly."""
    optimizer = z3.Optimize(ctx=z3.Context())
    optimizer.set(ctrl_c=False)
    text = smtlib.declarations(model) + smtlib.assertions(model, atoms)
    optimizer.from_string(f"{text}(minimize {smtlib.term(objective, model.names)})")
    solved = _check(optimizer, model.budget, [], Reals.steps_per_work)
    return _values(model, optimizer.model()) if solved else None


def _check(solver: Any, budget: Budget, assumptions: list[Any], steps_per_work: int) -> bool:
    while True:
        # Z3 counts its steps in 32 bits, so a long query goes in portions.
        before, portion = _steps(solver), int(min(max(budget.steps * steps_per_work, 1), 2**31))
        solver.set(rlimit=portion)
        try:
            answer, stopped = budget.run(lambda: solver.check(*assumptions), solver.ctx.interrupt)
        except z3.Z3Exception as error:
            raise Undecided from error
        taken = (_steps(solver) - before) % 2**32
        budget.count(taken / steps_per_work)
        if answer != z3.unknown and not stopped:
            return bool(answer == z3.sat)
        if stopped or taken < portion:
            raise Undecided


def _steps(solver: Any) -> int:
    # The count is among the last statistics, and reading them all takes longer than many a query.
    statistics = solver.statistics()
    entries = map(statistics.__getitem__, reversed(range(len(statistics))))
    return next((int(value) for key, value in entries if key == "rlimit count"), 0)


def _values(model: Model, solution: Any) -> Values:
    # The C interface, because the Python wrappers take longer than most queries.
    context, raw = solution.ctx.ref(), solution.model
    values: list[Any] = [Fraction(0) if where else False for where in model.variables]
    for k in range(z3.Z3_model_get_num_consts(context, raw)):
        variable = z3.Z3_model_get_const_decl(context, raw, k)
        name = z3.Z3_get_symbol_string(context, z3.Z3_get_decl_name(context, variable))
        if (index := model.index_of.get(name)) is None:
            continue
        value = z3.Z3_model_get_const_interp(context, raw, variable)
        if model.variables[index] is None:
            values[index] = z3.Z3_get_bool_value(context, value) == z3.Z3_L_TRUE
            continue
        if not model.linear and z3.Z3_is_algebraic_number(context, value):
            # A game must be rational. The nearby one is a candidate like any other, and is judged exactly.
            value = z3.Z3_get_algebraic_number_lower(context, value, 30)
        values[index] = Fraction(z3.Z3_get_numeral_string(context, value))
    return values
