"""A witness with as few resources as can be found."""

from contextlib import suppress
from dataclasses import replace

from cxsearch.games.structures.resources import Resources
from cxsearch.lemmas.registry import AS_LABELLED, ONE_CASE
from cxsearch.problem.bound import ANYTHING, Bound
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import Formula, every
from cxsearch.solvers.model import Range

THINNING_WORK = 0.5


def size_of(witness: Witness) -> int:
    """How many resources it has."""
    return witness.game.structure.size if witness.game.structure else 0


def unused(query: Query, witness: Witness) -> tuple[list[Formula], list[Formula]]:
    """For each type that the witness lacks, and for each that it has: that the type has no value."""
    unknown, own = query.unknowns.structure, witness.game.structure
    assert isinstance(unknown, Resources) and isinstance(own, Resources)
    zero = {
        kind: every(x <= 0 for x in values)
        for kind, values in zip(unknown.types, unknown.values, strict=True)
    }
    held = set(own.types)
    return [x for kind, x in zero.items() if kind not in held], [
        x for kind, x in zero.items() if kind in held
    ]


def thinned(budget: Budget, question: Question, found: Found) -> Found:
    """No worse than `found`. First resources are left out one at a time, and then any fewer are sought."""
    if size_of(found.witness) < 2 or not question.encodable:
        return found
    from cxsearch.solvers.z3_reals import Reals
    from cxsearch.witnesses.pattern import Pattern

    best, bound = found.witness, Bound(found.value, True) if question.objective else ANYTHING
    with suppress(Undecided):
        query = Query(question, budget, AS_LABELLED)
        if not isinstance(query.unknowns.structure, Resources):
            return found
        solver, size = Reals(query.model), None
        while size != (size := size_of(best)):
            lacking, held = unused(query, best)
            best = next(filter(None, (query.find(solver, [every(lacking), x], bound) for x in held)), best)
        query = Query(question, budget, ONE_CASE)
        solver, flags = (
            Reals(query.model),
            [query.model.define(x) for part in unused(query, best) for x in part],
        )
        used = query.model.real(Range(0, len(flags)))
        query.model.add(used.equals(len(flags) - query.model.count(flags)))
        while fewer := query.find(solver, [used <= size_of(best) - 1], bound):
            best = fewer
    if best is found.witness:
        return found
    with suppress(Undecided):
        if question.objective:
            query = Query(question, budget.aside(THINNING_WORK), AS_LABELLED)
            best = Pattern(query, best, found.value).readable(found.value, unused(query, best)[0]) or best
    better = judged(question, best, found.engine)
    return (
        replace(found, witness=best, value=better.value, limit=min(found.limit, better.value))
        if better and better.value <= found.value
        else found
    )
