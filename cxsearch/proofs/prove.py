"""The one place where a solver's "unsatisfiable" closes a case."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from cxsearch.problem.bound import Bound
from cxsearch.problem.found import Found, beyond
from cxsearch.problem.proof import Attempt, ClosedCase
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.query import Query, Solver
from cxsearch.proofs.warm import warm_solver
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.cvc5_check import confirm
from cxsearch.solvers.linear import Formula

# The denominators of the round values at which a search with products looks first.
_ROUND = (1, 12, 600, 10**6)
# A bound with longer numbers than this is creeping towards a limit that it will not reach.
_LONGEST = 10**30


@dataclass(frozen=True)
class Scrutiny:
    """What is wanted of each unsatisfiable query, besides Z3's word."""

    cross_check: bool = False
    keep_scripts: bool = False


def prove(
    budget: Budget,
    question: Question,
    cases: Sequence[int] | None,
    bound: Bound,
    seed: int,
    scrutiny: Scrutiny,
    take: Callable[[Witness], tuple[Found, bool]],
    role: str = "",
) -> Attempt:
    """Show that these cases, or all, hold no witness within `bound`, as far as the budget goes.

    A witness that turns up goes to `take`, which returns the best that it can make of it, and whether to go
    on. If so, the proof goes on with what that witness leaves to be excluded.
    """
    closed, found, stuck, go_on = {}, None, None, True
    with warm_solver(question, role, budget, seed) as (query, solver), suppress(Undecided):
        for stuck in range(len(query.cases)) if cases is None else cases:
            text, formulas = query.cases[stuck]
            while go_on and (
                witness := _leap(query, solver, formulas, bound) or query.find(solver, formulas, bound)
            ):
                found, go_on = take(witness)
                bound = min(bound, beyond(found))
            if not go_on:
                break
            script = query.script(stuck, bound) if scrutiny.cross_check or scrutiny.keep_scripts else ""
            if scrutiny.cross_check:
                confirm(script, budget)
            closed[stuck] = ClosedCase(text, bound, script if scrutiny.keep_scripts else None)
        else:
            stuck = None
    return Attempt(question, len(query.cases), query.lemmas, "z3", scrutiny.cross_check, closed, found, stuck)


def _leap(query: Query, solver: Solver, formulas: list[Formula], bound: Bound) -> Witness | None:
    """A witness well past the bound. Polishing gains little on a product, so the steps would be tiny."""
    if query.model.linear or (value := bound.finite) is None:
        return None
    if abs(value) > _LONGEST or value.denominator > _LONGEST:
        raise Undecided
    for goal in (value - abs(value) - 1, *(Fraction(ceil(value * k) - 1, k) for k in _ROUND)):
        # If only an irrational game is there, that says nothing of the other values.
        with suppress(Undecided):
            if witness := query.find(solver, formulas, Bound(goal, True)):
                return witness
    return None
