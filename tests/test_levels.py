"""The lemma levels admits every real game, excludes what it should, and gives proofs that can be repeated."""

from fractions import Fraction as F
from itertools import product
from pathlib import Path

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

import contract
import cxsearch as cx
from contract import objective
from cxsearch.games.evaluators import MAX
from cxsearch.games.space import Space
from cxsearch.lemmas.levels.claims import in_own_units
from cxsearch.lemmas.levels.outline import Outline
from cxsearch.lemmas.levels.scale import Scale
from cxsearch.lemmas.registry import LEVELS
from cxsearch.problem.bound import Bound
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Claim, Condition
from cxsearch.runtime.budget import Budget
from cxsearch.solvers.linear import holds, no
from cxsearch.solvers.model import Model
from cxsearch.solvers.unary import Unary, too_many
from cxsearch.solvers.z3_reals import Flags
from cxsearch.strategies import hard_games

QUALITIES = [("q-minus", "abr"), ("q-plus", "ss")]


@pytest.mark.parametrize("plus", [-4, -1, 0, 2, 4])
def test_unary_numbers_compare_as_numbers_do(plus):
    model = Model(Budget())
    x, y = Unary(model, -1, 2, "x"), Unary(model, -1, 2, "y")
    for a, b in product(range(-1, 3), repeat=2):
        values = [value >= k for value in (a, b) for k in range(3)]
        assert all(holds(clause, values) for clause in x.at_most(y, plus)) == (a <= b + plus)


@pytest.mark.parametrize("most", [-1, 0, 2, 5])
def test_flags_are_counted(most):
    model = Model(Budget())
    flags = [model.flag() for _ in range(5)]
    few, solver = no(too_many(model, flags, most)), Flags(model)
    for chosen in product([False, True], repeat=5):
        fixed = [flag if true else no(flag) for flag, true in zip(flags, chosen, strict=True)]
        assert (solver.solve([few, *fixed]) is not None) == (sum(chosen) <= most)


@pytest.mark.parametrize("quality", QUALITIES)
def test_a_depth_excludes_just_the_values_that_need_it(quality):
    scale = Scale.of(objective("potential", *quality, "mean", "2x3"))
    for depth, k in product(range(1, 9), range(1, 40)):
        q = 1 - F(k, 120)
        assert scale.excluded(depth).covers(q) == (scale.depth(Bound(q, True)) >= depth)


@settings(max_examples=30)
@given(
    st.sampled_from(["potential", "identical", "marginal"]),
    st.sampled_from(QUALITIES),
    st.sampled_from(["max", "min", "mean", "hurwicz:1/5", "median"]),
    st.sampled_from(["2x2x2", "3x2x2", "2x3x2", "2x2x3", "2x1x3"]),
    st.sampled_from(["1:2", "1:2", "all:2", "1:2,2:1", "1:all", "1:2,2:3"]),
    st.data(),
)
def test_a_hard_game_has_an_outline_of_its_depth(game_class, quality, evaluator, shape, hide, data):
    question = objective(game_class, *quality, evaluator, shape, hide=hide)
    games = hard_games(game_class=game_class, shape=shape, evaluator=evaluator, concept=quality[1], hide=hide)
    worst = min(question.value(Witness(data.draw(games))) for _ in range(3))
    assert LEVELS.usable(question)
    contract.check_outlines(question, Bound(worst, True))


@pytest.mark.parametrize(
    ("game_class", "quality", "evaluator", "shape", "loss"),
    [
        ("potential", QUALITIES[0], "max", "2x2x3", 3),
        ("potential", QUALITIES[0], "mean", "3x2x3", 4),
        ("potential", QUALITIES[0], "min", "2x2x2x2", 4),
        ("potential", QUALITIES[1], "max", "2x3x2", 5),
        ("identical", QUALITIES[1], "max", "3x2x3", 3),
        ("identical", QUALITIES[1], "max", "2x2x2x2", 4),
    ],
)
def test_the_outlines_end_at_the_known_infimum(game_class, quality, evaluator, shape, loss):
    question = objective(game_class, *quality, evaluator, shape)
    depth = Scale.of(question).depth(Bound(1 - F(loss, 10), inclusive=quality[1] == "abr"))
    contract.check_outlines(question, Bound(1 - F(loss, 10) + F(1, 1000), True))
    assert Flags(Outline(question, Budget(), depth, depth).model).solve() is None


@pytest.mark.parametrize("quality", QUALITIES)
def test_a_proxy_taken_to_be_too_near_is_caught(monkeypatch, quality):
    right = Scale.of
    monkeypatch.setattr(Scale, "of", lambda q: Scale(**vars(right(q)) | {"unit": right(q).unit / 2}))
    with pytest.raises(AssertionError, match="levels"):
        contract.check_infimum(objective("potential", *quality))


@pytest.mark.parametrize(
    "options",
    [
        {"game_class": "general"},
        {"evaluator": "assume:0"},
        {"evaluator": "owa:-1,2"},
        {"evaluator": "sum", "concept": "ss"},
        {"evaluator": "every"},
        {"epsilon": None},
        {"epsilon": 0},
        {"concept": "pne"},
        {"measure": "q-plus"},
    ],
)
def test_it_is_off_where_its_hypothesis_fails(options):
    asked = {"game_class": "potential", "measure": "q-minus", "concept": "abr"}
    assert LEVELS.usable(objective(**asked)) and not LEVELS.usable(objective(**asked | options))


def test_a_proof_by_levels_is_cross_checked_exported_and_repeated(run):
    line = "minimize --shape 2x2x5 --evaluator max --jobs 1 --work 30 --cross-check --queries q --json"
    (result,) = run(line).json["results"]
    assert (result["infimum"], result["attained"], result["proof"]["cross_checked"]) == ("7/10", False, True)
    assert "levels" in result["proof"]["lemmas"] and "path" not in result["proof"]["lemmas"]
    (query,), solver = Path("q").glob("*/*.smt2"), z3.Solver()
    solver.from_file(str(query))
    assert solver.check() == z3.unsat and "**levels.**" in query.with_name("README.md").read_text("utf-8")
    assert "1 proved again" in run(f"findings check --prove {result['proof']['finding']}").stdout


@pytest.mark.parametrize(
    ("claim", "assume", "epsilon", "loss"),
    [
        ("q_minus(abr) >= 1 - 3*eps", None, None, (3, False)),
        ("1 - eps*profiles/4 <= q_minus(abr)", None, "1/10", (2, False)),
        ("q_minus(abr) > 1 - 3*eps", "0 < eps <= 1/3", None, (3, True)),
        ("q_minus(abr) > 9/10 - eps", None, "1/20", (3, True)),
        ("q_minus(abr) >= 1/2 + eps", None, "1/10", (4, False)),
        ("q_minus(abr) > 1 - 3*eps", None, None, None),
        ("q_minus(abr) > 1 - 3*eps", "0 <= eps", None, None),
        ("q_minus(abr) >= 11/10 - 3*eps", None, None, None),
        ("q_minus(abr) >= 1/2", None, None, None),
        ("q_minus(abr) >= 1 - eps*eps", None, None, None),
        ("q_minus(abr) >= 1 - eps/(1 + eps)", None, None, None),
        ("q_minus(abr) >= 1 - 3*eps('2:1')", None, None, None),
        ("q_minus(abr) >= 1 - 3*eps and len(pne(G)) > 1", None, None, None),
    ],
)
def test_what_a_counterexample_must_lose_in_its_own_eps(claim, assume, epsilon, loss):
    subject = Claim(Condition.parse(claim), Condition.parse(assume))
    question = Question(subject, Space.parse("potential", "2x2x2", epsilon), MAX)
    assert in_own_units(question) == (loss and Bound(1 - F(loss[0]), loss[1]))


@pytest.mark.parametrize(("loss", "verdict"), [("3", "proved"), ("2.99", "refuted")])
def test_a_claim_is_proved_for_every_epsilon(loss, verdict):
    claim = f"q_minus(abr) >= 1 - {loss}*eps"
    (result,) = cx.hunt(claim, shape="2x2x5", evaluator="max", jobs=1, save=False)
    assert (result.verdict, result.proof and result.proof.lemmas) == (
        verdict,
        ("levels",) if loss == "3" else None,
    )
