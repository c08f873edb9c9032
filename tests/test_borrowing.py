"""A search with a Python function starts from what the solvers and the archive know, and claims no proof."""

from fractions import Fraction as F

import pytest

import cxsearch as cx
from contract import objective
from cxsearch.report.minima import overview
from cxsearch.report.terminal import plain
from cxsearch.runtime.budget import Budget
from cxsearch.search import campaign
from cxsearch.search.borrowing import stand_ins

Q_PLUS = {"measure": "q-plus", "concept": "ss"}
QUICK = {"shape": "2x2x2", "work": 20, "save": False}


@pytest.mark.parametrize("copy", [max, min, lambda x: sum(x) / len(x)])
@pytest.mark.parametrize(("options", "value"), [({}, F(161, 200)), (Q_PLUS, F(3, 5))])
def test_a_copy_of_an_evaluator_loses_as_much(copy, options, value):
    (result,) = cx.minimize(evaluator=copy, target=value, **options, **QUICK)
    assert result.value <= value and result.infimum is None and result.proof.lemmas == ("nonnegative",)


@pytest.mark.parametrize(
    ("function", "nearest"),
    [(max, "max"), (lambda x: x[1], "owa:0,1,0"), (lambda x: (x[0] + 3 * x[2]) / 4, "owa:1/4,0,3/4")],
)
def test_the_nearest_stand_in_has_the_functions_weights(function, nearest):
    found = stand_ins(Budget(), objective("potential", "q-minus", "abr", function, "2x3"))
    assert [x.evaluator_name for x in found] == list(dict.fromkeys([nearest, "max", "min", "mean"]))


def test_a_python_claim_and_a_python_objective_meet_the_worst_games():
    (result,) = cx.hunt(lambda g: cx.q_plus(g, "max", "ss") >= 1 - F(39, 10) * cx.epsilon(g), **QUICK)
    assert result.verdict == "refuted"
    (result,) = cx.minimize(lambda g: cx.q_minus(g, "min", "abr"), epsilon="1/10", target="161/200", **QUICK)
    assert result.value <= F(161, 200)


def test_the_archive_gives_its_games_of_smaller_shapes(monkeypatch):
    (known,) = cx.minimize(shape="2x2x2", evaluator="max", jobs=1, **Q_PLUS)
    monkeypatch.setattr(campaign, "stand_ins", lambda budget, question: [])
    (result,) = cx.minimize(shape="3x2x2", evaluator=max, target=known.value, work=1, **Q_PLUS)
    assert (result.value, result.engine) == (F(3, 5), "archive")


def test_an_unproved_value_is_not_shown_as_the_worst():
    shown = plain([overview(cx.minimize(shape="2x2", evaluator=max, work=1, save=False))])
    assert "≥ 0.95ε" in shown and "games that go further than this one may exist" in shown
