"""Solvers that stay warm between the tasks of a proof, with the cuts and the clauses that they have learned.

Each worker's thread keeps its own, so they end with the search. A task that finds none starts afresh.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import local

from cxsearch.lemmas.path import path_kind
from cxsearch.lemmas.registry import IN_LONG_PROOFS, IN_QUERIES, ONE_CASE
from cxsearch.problem.question import Question
from cxsearch.proofs.query import Query, Solver
from cxsearch.runtime.budget import Budget

# Up to this many profiles a claim is quick to prove in one case, and so its proof does without the path.
_ONE_CASE_PROFILES = 8
# And up to this many, it is quicker whole than one profile at a time.
_UNSPLIT_PROFILES = 16
# Past this many, levels beside the payoffs save more than they cost, under SS.
_SHORT_PROFILES = 18
# Two roles for each evaluator of a default search.
_MOST_KEPT = 8

_THREAD = local()


@contextmanager
def warm_solver(question: Question, role: str, budget: Budget, seed: int) -> Iterator[tuple[Query, Solver]]:
    """Each role has its own, since the cuts that one bound needs only slow the proof of another."""
    kept: dict[tuple[Question, str], tuple[Query, Solver]] = vars(_THREAD).setdefault("kept", {})
    query, solver = kept.pop(key) if (key := (question, role)) in kept else _fresh(question, budget, seed)
    query.model.budget = budget
    yield query, solver
    # A deadline can strike while a cut is half made.
    if budget.seconds > 0:
        kept[key] = query, solver
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]


def _fresh(question: Question, budget: Budget, seed: int) -> tuple[Query, Solver]:
    from cxsearch.solvers.z3_reals import Reals

    small_claim = not question.objective and question.space.profiles <= _ONE_CASE_PROFILES
    long = question.space.profiles > _SHORT_PROFILES and path_kind(question) == "tight"
    query = Query(question, budget, ONE_CASE if small_claim else IN_LONG_PROOFS if long else IN_QUERIES)
    if question.space.profiles > _UNSPLIT_PROFILES:
        query.split()
    return query, Reals(query.model, seed)
