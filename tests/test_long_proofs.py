"""A long proof splits the cases that resist, says how far it is, and resumes."""

from fractions import Fraction as F
from pathlib import Path

import pytest

import cxsearch as cx
from contract import objective
from cxsearch.engines import proving
from cxsearch.lemmas.registry import IN_QUERIES
from cxsearch.problem.bound import NOTHING, Bound
from cxsearch.problem.proof import Attempt, ClosedCase, Exclusion, Ledger
from cxsearch.proofs.query import Query
from cxsearch.runtime import workers
from cxsearch.runtime.budget import Budget
from cxsearch.search import campaign, journal
from cxsearch.solvers.linear import every, no
from cxsearch.solvers.z3_reals import Reals

QUESTION = objective("potential", "q-plus", "ss", shape="2x2x3")
SCOPE = {"shape": "2x2x3", "evaluator": "max", "engine": "z3", "jobs": 1}


@pytest.mark.parametrize("shape", ["3x2x3", "2x2x2x2"])
def test_the_parts_of_a_case_cover_it_up_to_the_numbering(shape):
    query = Query(objective("potential", "q-minus", "abr", shape=shape), Budget(), IN_QUERIES)
    solver = Reals(query.model)
    # Once each player's actions have all been met but one, no numbering is left to choose.
    splittable = [case for case in query.cases if case.parts() and "(1, 1, 1" in case.text]
    assert splittable
    for case in splittable[:8]:
        outside = [no(every(part.formulas)) for part in case.parts()]
        assert solver.solve([*case.formulas, *outside]) is None


def test_a_bound_waits_for_every_part_of_a_split_case():
    def closing(bound, *numbers, **more):
        closed = {k: ClosedCase(str(k), Bound(F(bound))) for k in numbers}
        return Attempt(QUESTION, 2, solver="z3", closed=closed, **more)

    ledger = Ledger(Exclusion(QUESTION)).after(closing("1/2", (0,), stuck=(1,), parts=3))
    ledger = ledger.after(closing("1/2", (1, 0), (1, 2)))
    assert (ledger.floor, ledger.open_cases(Bound(F(1, 2)))) == (NOTHING, [(1, 1)])
    # A task that began before the split closes the whole case, for a weaker bound.
    ledger = ledger.after(closing("1/4", (1,)))
    assert ledger.floor == Bound(F(1, 4))
    assert ledger.after(closing("1/2", (1, 1))).floor == Bound(F(1, 2))


def test_a_proof_with_split_cases_is_the_same_and_says_how_far_it_is(monkeypatch):
    monkeypatch.setattr(proving, "_LATER_WORK", 0.003)
    monkeypatch.setattr(proving, "_FIRST_WORK", 0.003)
    monkeypatch.setattr(campaign, "_REPORT_WORK", 0)
    said = []
    (result,) = cx.minimize(measure="q-plus", concept="ss", work=99, progress=said.append, **SCOPE)
    assert (result.infimum, result.attained) == (F(1, 2), True)
    totals = [
        int(line.split(" of ")[1].split()[0]) for line in said if "cases of the proof are closed" in line
    ]
    assert totals[0] == len(Query(QUESTION, Budget(), IN_QUERIES).cases) < totals[-1]


@pytest.mark.parametrize(
    "search",
    [
        lambda: cx.minimize(measure="q-plus", concept="ss", **SCOPE),
        lambda: cx.hunt("q_plus(ss) >= 1 - 5*eps", **SCOPE),
    ],
)
def test_an_interrupted_proof_resumes_with_its_closed_cases(monkeypatch, search):
    monkeypatch.setattr(journal, "_LONG_SECONDS", 0)
    prove, perform, closed, stop = proving.prove, workers.perform, [], [True]

    def one_case(budget, question, cases, bound, *rest):
        attempt = prove(budget.aside(99), question, (cases or [(0,)])[:1], bound, *rest)
        closed.extend((k, case.bound) for k, case in attempt.closed.items())
        return attempt

    def interrupted(order, event):
        if stop and sum(bound >= Bound(F(1, 2)) for _, bound in closed) >= 6:
            raise KeyboardInterrupt
        return perform(order, event)

    monkeypatch.setattr(proving, "prove", one_case)
    monkeypatch.setattr(workers, "perform", interrupted)
    with pytest.raises(cx.Interrupted):
        search()
    earlier = set(closed)
    stop.clear()
    closed.clear()
    (result,) = search()
    assert result.proof.solver == "z3" and closed and not earlier & set(closed)
    assert list(Path("findings/.frontier").glob("*.json")) == []
