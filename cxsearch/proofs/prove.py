"""The one place where a solver's "unsatisfiable" closes a case."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cxsearch.lemmas.registry import IN_QUERIES, ONE_CASE
from cxsearch.problem.bound import Bound
from cxsearch.problem.found import Found, beyond
from cxsearch.problem.proof import Attempt, ClosedCase
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.cvc5_check import confirm

# Up to this many profiles a claim is quick to prove in one case, and so its proof does without the path.
_ONE_CASE_PROFILES = 8
# And up to this many, it is quicker whole than one profile at a time.
_UNSPLIT_PROFILES = 16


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
) -> Attempt:
    """Show that these cases, or all, hold no witness within `bound`, as far as the budget goes.

    A witness that turns up goes to `take`, which returns the best that it can make of it, and whether to go
    on. If so, the proof goes on with what that witness leaves to be excluded.
    """
    from cxsearch.solvers.z3_reals import Reals

    small_claim = not question.objective and question.space.profiles <= _ONE_CASE_PROFILES
    query = Query(question, budget, ONE_CASE if small_claim else IN_QUERIES)
    if question.space.profiles > _UNSPLIT_PROFILES:
        query.split()
    solver, closed, found, stuck, go_on = Reals(query.model, seed), {}, None, None, True
    with suppress(Undecided):
        for stuck in range(len(query.cases)) if cases is None else cases:
            text, formulas = query.cases[stuck]
            while go_on and (witness := query.find(solver, formulas, bound)):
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
