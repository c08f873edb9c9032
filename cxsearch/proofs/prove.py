"""The one place where a solver's "unsatisfiable" closes a case."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import ceil

from cxsearch.lemmas.levels.outline import Outline, Sketch
from cxsearch.lemmas.levels.scale import Scale
from cxsearch.lemmas.registry import LEVELS
from cxsearch.problem.bound import Bound
from cxsearch.problem.found import Found, beyond
from cxsearch.problem.proof import Attempt, CaseNumber, ClosedCase, Exclusion
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.query import Query, Solver
from cxsearch.proofs.warm import warm_solver
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers import smtlib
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
    cases: Sequence[CaseNumber] | None,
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
    closed, found, stuck, go_on, allowance = {}, None, None, True, budget.work
    with warm_solver(question, role, budget, seed) as (query, solver), suppress(Undecided):
        for stuck in [(k,) for k in range(len(query.cases))] if cases is None else cases:
            case, left = query.case(stuck), budget.work
            while go_on and (
                witness := _leap(query, solver, case.formulas, bound)
                or query.find(solver, case.formulas, bound)
            ):
                found, go_on = take(witness)
                bound = min(bound, beyond(found))
            if not go_on:
                break
            script = _scrutinised(partial(query.script, case, bound), scrutiny, budget)
            closed[stuck] = ClosedCase(case.text, bound, script)
        else:
            stuck = None
    # A case that has used up most of the allowance is worth splitting.
    parts = len(case.parts()) if stuck and budget.work <= 0 and left > allowance / 2 else 0
    return Attempt(
        question, len(query.cases), query.lemmas, "z3", scrutiny.cross_check, closed, found, stuck, parts
    )


def prove_by_levels(
    budget: Budget, question: Question, depth: int, tops: Sequence[int], seed: int, scrutiny: Scrutiny
) -> Exclusion | Sketch:
    """Show that no game descends so many levels, with any of the `tops`; or give the last outline's path."""
    from cxsearch.solvers.z3_reals import Flags

    scale = Scale.of(question)
    for top in tops:
        model = (outline := Outline(question, budget, depth, top)).model
        if (values := Flags(model, seed).solve()) is None:
            script = _scrutinised(partial(smtlib.script, model, []), scrutiny, budget)
            bound, text = scale.excluded(depth), f"a descent of {depth} levels, {scale.per_epsilon} to each ε"
            case = ClosedCase(text, bound, script)
            return Exclusion(question, bound, frozenset([LEVELS.name]), "z3", scrutiny.cross_check, (case,))
    assert values is not None
    return outline.sketch(values)


def _scrutinised(write: Callable[[], str], scrutiny: Scrutiny, budget: Budget) -> str | None:
    """Return only if cvc5 agrees, where that is wanted; and with the query's text, where that is."""
    script = write() if scrutiny.cross_check or scrutiny.keep_scripts else ""
    if scrutiny.cross_check:
        confirm(script, budget)
    return script if scrutiny.keep_scripts else None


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
