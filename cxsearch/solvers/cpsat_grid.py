"""The CP-SAT back end: values on a grid. It finds games; that it finds none proves nothing."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from ortools.sat.python import cp_model

from cxsearch.runtime.budget import Undecided
from cxsearch.solvers.linear import And, Atom, Flag, Formula, Lin, Or, Values
from cxsearch.solvers.model import Constraint, Maximum, Model, Product, Range

# Deterministic time runs at about this rate on these models.
_WORK_PER_DETERMINISTIC_SECOND = 1.5


def _checked(value: int | Fraction) -> int:
    """Every number reaches CP-SAT through here: it would truncate a Fraction and wrap a large product."""
    if value.denominator != 1:
        raise TypeError(f"{value} is not an integer")
    if abs(value.numerator) >= 2**48:
        raise Undecided
    return value.numerator


class Grid:
    """Solves a growing model with payoffs that are multiples of 1/`denominator`."""

    def __init__(self, model: Model, denominator: int, seed: int = 0, objective: Lin | None = None) -> None:
        self.model, self.denominator, self.seed, self.objective = model, denominator, seed, objective
        self.improving = False
        """Whether to go on from the last solution by local changes."""
        self._last: list[int] = []
        self._sat = cp_model.CpModel()
        self._variables: list[Any] = []
        self._scales: list[int] = []
        self._asserted = 0

    def solve(self, assume: Iterable[Formula] = ()) -> Values | None:
        """A solution, with the least objective that the budget finds; None if this grid has none."""
        budget = self.model.budget
        flags = [self.model.switch(formula) for formula in assume]
        self._catch_up()
        sat = self._sat.clone()
        for flag in flags:
            sat.add_bool_or([flag if isinstance(flag, bool) else self._literal(flag)])
        if self.objective is not None and self.objective.terms:
            sat.minimize(self._expression(self._in_steps(self.objective).cleared()))
        solver = cp_model.CpSolver()
        parameters = solver.parameters
        parameters.num_workers = 1
        parameters.random_seed = self.seed % 2**31
        parameters.catch_sigint_signal = False
        parameters.max_deterministic_time = min(budget.steps, 1e9) / _WORK_PER_DETERMINISTIC_SECOND
        if not (self.improving and self._last):
            # Every constraint here is conditional, so the linear relaxation costs time and prunes nothing.
            parameters.linearization_level = 0
        else:
            # CP-SAT's own neighbourhood search, taking turns on one core so that it repeats.
            parameters.use_lns_only = parameters.interleave_search = True
            sat.proto.solution_hint.vars.extend(range(len(self._last)))
            sat.proto.solution_hint.values.extend(self._last)
        status, _ = budget.run(lambda: solver.solve(sat), solver.stop_search)
        budget.count(solver.deterministic_time * _WORK_PER_DETERMINISTIC_SECOND)
        if status == cp_model.INFEASIBLE:
            return None
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            raise Undecided
        self._last = list(solver.response_proto.solution)
        found = zip(map(solver.value, self._variables), self._scales, strict=True)
        return [Fraction(steps, scale) if scale else bool(steps) for steps, scale in found]

    def _catch_up(self) -> None:
        for where in self.model.variables[len(self._variables) :]:
            scale = where.fineness * self.denominator**where.degree if where else 0
            self._scales.append(scale)
            self._variables.append(self._integer(where, scale) if where else self._sat.new_bool_var(""))
        for constraint in self.model.constraints[self._asserted :]:
            self.model.budget.check()
            self._enforce(constraint, [])
        self._asserted = len(self.model.constraints)

    def _integer(self, where: Range, scale: int) -> Any:
        return self._sat.new_int_var(_checked(where.low * scale), _checked(where.high * scale), "")

    def _in_steps(self, lin: Lin, scale: int = 1) -> Lin:
        """`lin` times `scale`, over the integer variables."""
        terms = {index: Fraction(c * scale, self._scales[index]) for index, c in lin.terms.items()}
        return Lin(lin.constant * scale, dict(terms))

    def _expression(self, lin: Lin) -> Any:
        variables = [self._variables[index] for index in lin.terms]
        weights = list(map(_checked, lin.terms.values()))
        return cp_model.LinearExpr.weighted_sum(variables, weights) + _checked(lin.constant)

    def _scaled(self, lin: Lin, scale: int) -> Any:
        return self._expression(self._in_steps(lin, scale))

    def _literal(self, formula: Formula) -> Any:
        """A literal that implies the formula."""
        if isinstance(formula, Flag):
            return self._variables[formula.index] if formula.positive else ~self._variables[formula.index]
        literal = self._sat.new_bool_var("")
        self._enforce(formula, [literal])
        return literal

    def _enforce(self, constraint: Constraint, when: list[Any]) -> None:
        match constraint:
            case Atom(lin, strict):
                steps = self._expression(self._in_steps(lin).cleared())
                self._sat.add(steps >= int(strict)).only_enforce_if(when)
            case And(parts):
                for part in parts:
                    self._enforce(part, when)
            case Or(parts):
                others = [part for part in parts if not isinstance(part, Flag)]
                if len(others) == 1:
                    self._enforce(others[0], when + [~self._literal(p) for p in parts if isinstance(p, Flag)])
                else:
                    self._sat.add_bool_or([*map(self._literal, parts), *(~literal for literal in when)])
            case Maximum(target, terms):
                (index,) = target.terms
                scaled = [self._scaled(term, self._scales[index]) for term in terms]
                self._sat.add_max_equality(self._variables[index], scaled)
            case Product(target, left, right):
                factors = []
                for factor in (left, right):
                    where = self.model.span([factor])
                    scale = where.fineness * self.denominator**where.degree
                    factors.append(self._integer(where, scale))
                    self._sat.add(factors[-1] == self._scaled(factor, scale))
                self._sat.add_multiplication_equality(self._variables[next(iter(target.terms))], factors)
            case _:
                literal = constraint if isinstance(constraint, bool) else self._literal(constraint)
                self._sat.add_bool_or([literal, *(~x for x in when)])
