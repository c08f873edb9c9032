"""The solvers' reading of a claim against the evaluator's."""

from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cxsearch as cx
import grammar
from cxsearch.encoding.givens import Givens
from cxsearch.encoding.terms import Terms
from cxsearch.encoding.unknowns import Unknowns
from cxsearch.engines.scoring import witness_of
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.space import CLASSES, Space
from cxsearch.language import tree as t
from cxsearch.language.parse import parse
from cxsearch.lemmas.registry import AS_LABELLED, IN_QUERIES, ONE_CASE
from cxsearch.problem.bound import Bound
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Claim, Condition, Objective
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.cpsat_grid import Grid
from cxsearch.solvers.linear import Lin, every, no, some
from cxsearch.solvers.model import Model, Range
from cxsearch.solvers.z3_reals import Reals
from cxsearch.strategies import games
from cxsearch.witnesses.pattern import Pattern

SHAPES = [(2, 2), (3, 2), (2, 3), (1, 2), (2, 1), (2, 2, 2), (5, 2), (2, 5)]
EVALUATORS = ["max", "min", "mean", "sum", "median", "hurwicz:1/3"]
FAMILIES = ["every", "every-bounded", "every-proxy"]


@st.composite
def spaces(draw, shapes=SHAPES):
    hide = draw(st.sampled_from(["1:2", "1:2", "all:2", "1:2,2:1"]))
    epsilon = draw(st.sampled_from(["1/4", "1/2", None]))
    shape = draw(st.sampled_from(shapes))
    weighted = "weighted:" + ",".join(["1/2", "3", "1"][: len(shape)])
    coupling = draw(st.sampled_from([None, None, "all:all", "2:1"]))
    return Space.parse(draw(st.sampled_from([*CLASSES, weighted])), shape, epsilon, hide, coupling)


def members(space):
    return games(
        shape=space.shape,
        epsilon=space.epsilon,
        hide=space.coupling or space.hide,
        game_class=space.game_class,
    )


def satisfiable(terms, solver, formula):
    while (values := solver.solve([formula])) is not None:
        if not terms.refine(values):
            return True
    return False


@pytest.mark.parametrize("back_end", ["z3", "cpsat"])
@settings(max_examples=250)
@given(st.randoms(use_true_random=True), spaces(), st.booleans(), st.integers(0, 20), st.data())
def test_solver_and_evaluator_agree_on_a_fixed_game(back_end, random, space, exists, member, data):
    evaluator = random.choice(grammar.evaluators(space.shape, space.links) + FAMILIES)
    kind, depth = random.choice("NST"), random.choice([0, 1, 1])
    text = grammar.random_text(random, kind, space.shape, depth)
    claim = Claim(Condition.parse(text if kind == "T" else f"{text} == {text}", grammar.LET))
    question = Question(
        replace(claim, exists=exists and evaluator != "every-proxy"), space, parse_evaluator(evaluator)
    )
    witness = witness_of(question, data.draw(members(space)), member)
    evaluation = question.evaluation(witness)
    assume(evaluation.failure.reduced is not None)
    model = Model(Budget())
    terms = Terms(Unknowns(model, question, Givens()))
    test = question.expanded(parse(text, grammar.LET, t.Node))
    # A number or a set is held against the very value that the evaluator gives it.
    if kind == "N":
        test = t.Compare(t.Op.EQ, test, t.Constant(evaluation(test) or F(0)))
    elif kind == "S":
        states = () if evaluation(test) is None else np.flatnonzero(evaluation(test)).tolist()
        test = t.Include(t.Op.EQ, test, t.Members(tuple(states)))
    truth = terms(test)
    model.add(terms.unknowns.equal_to(witness))
    solver = Reals(model)
    if back_end == "cpsat":
        # The grid solver looks only within a box, on a grid that here must hold the game.
        tables = [*witness.game.utilities, *(witness.proxy or witness.game).utilities, witness.game.welfare]
        entries = [x for table in tables for x in np.asarray(table).ravel()]
        assume(max(map(abs, entries)) <= 1 and model.linear)
        solver = Grid(model, int(np.lcm.reduce([x.denominator for x in entries])))
    readings = {True: truth.true, False: truth.false, None: no(some([truth.true, truth.false]))}
    assert [key for key, formula in readings.items() if satisfiable(terms, solver, formula)] == [
        evaluation(test)
    ], text
    assert satisfiable(terms, solver, truth.defined) == (evaluation(test) is not None), text


OBJECTIVES = st.builds(
    Objective.of, st.sampled_from(["q-minus", "q-plus"]), st.sampled_from(["pne", "abr", "ss", "ss"])
)


@pytest.mark.parametrize("evaluator", ["max", "mean"])
@pytest.mark.parametrize(("measure", "concept"), list(product(["q-minus", "q-plus"], ["pne", "abr", "ss"])))
def test_the_grid_optimum_is_that_of_enumeration(measure, concept, evaluator):
    space = Space.parse("identical", "3x2", "1/3")
    question = Question(Objective.of(measure, concept), space, parse_evaluator(evaluator))
    rows = [(a, b) for a in range(4) for b in range(4) if abs(a - b) <= 1]
    tables = (w for w in product(rows, repeat=3) if max(map(max, w)) == 3)
    least = min(q for w in tables if (q := question.value(Witness(cx.Game(welfare=w)))) is not None)
    query = Query(question, Budget(), IN_QUERIES)
    solver, cases = Grid(query.model, 3), some(every(case.formulas) for case in query.cases)
    assert question.value(query.find(solver, [cases], Bound(least, True))) == least
    assert query.find(solver, [cases], Bound(least)) is None


@settings(max_examples=80)
@given(
    OBJECTIVES,
    spaces([(2, 2), (3, 2), (2, 2, 2), (5, 2)]),
    st.sampled_from([*EVALUATORS, "every"]),
    st.data(),
)
def test_a_pattern_holds_witnesses_as_near_its_limit_as_asked(objective, space, evaluator, data):
    question, witness = (
        Question(objective, space, parse_evaluator(evaluator)),
        Witness(data.draw(members(space))),
    )
    assume((value := question.value(witness)) is not None)
    pattern = Pattern(Query(question, Budget(), AS_LABELLED), witness, value)
    assert pattern.limit <= value
    assert question.value(pattern.readable(pattern.limit + F(1, 10**9))) <= pattern.limit + F(1, 10**9)


def test_cpsat_neither_truncates_nor_wraps():
    model = Model(Budget())
    x = model.real(Range(0, 2))
    model.add(x * F(1, 2) >= 1)
    assert x.at(Grid(model, 1).solve()) == 2
    model.add(x * 2**70 >= Lin(1))
    with pytest.raises(Undecided):
        Grid(model, 1).solve()


def test_running_out_is_never_read_as_unsatisfiable():
    question = Question(
        Objective.of("q-plus", "ss"), Space.parse("identical", "3x2x3", "1/100"), parse_evaluator("max")
    )
    for solver in (Reals, lambda model: Grid(model, 100)):
        query = Query(question, Budget(work=0.001), ONE_CASE)
        with pytest.raises(Undecided):
            query.find(solver(query.model), bound=Bound(F(97, 100)))
