"""Many different witnesses of a question, from a solver. They stand in for samples where those seldom hit."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random

from cxsearch.lemmas.registry import AS_LABELLED
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.query import Query, Solver
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import no

_WORK_PER_PROFILE = 1e-3


def solutions(
    budget: Budget, question: Question, seed: int, denominator: int, on_grid: bool
) -> Iterator[Witness]:
    """From CP-SAT on the grid, or else from Z3, which can leave the grid where it must."""
    rng = Random(seed)
    with suppress(Undecided):
        query = Query(question, budget, AS_LABELLED)
        solver = _solver(query, seed, denominator, on_grid)
        entries = [*query.unknowns.welfare, *(x for u in query.unknowns.utilities for x in u)]
        # Left to itself a solver returns near copies. So entries are pinned at random, as many as will go.
        count = 2
        while True:
            pinned = rng.sample(entries, min(count, len(entries)))
            pins = [x.equals(Fraction(rng.randint(0, denominator), denominator)) for x in pinned]
            witness = query.find(solver, pins)
            count = count + 1 if witness else max(count - 1, 1)
            if not (witness := witness or query.find(solver)):
                return
            yield witness
            query.model.add(no(query.unknowns.equal_to(witness)))
            budget.work -= question.space.profiles * _WORK_PER_PROFILE


def _solver(query: Query, seed: int, denominator: int, on_grid: bool) -> Solver:
    if on_grid:
        from cxsearch.solvers.cpsat_grid import Grid

        return Grid(query.model, denominator, seed)
    from cxsearch.solvers.z3_reals import Reals

    return Reals(query.model, seed)
