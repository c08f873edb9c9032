"""`minimize` against the known infima, with each witness scored by the definitions."""

from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

import cxsearch as cx
import definitions as d
from cxsearch.engines import portfolio
from cxsearch.engines.chains.engine import Chains
from cxsearch.formats.json_game import from_json
from cxsearch.games.links import parse_links

QUICK = {"jobs": 1, "save": False}


def by_definition(game, evaluator, measure, concept, hide="1:2"):
    U, W = d.tables(game)
    pair = d.quality(game.shape, U, W, d.EVALUATORS[evaluator], concept, parse_links(hide, game.players))
    return pair[measure == "q-plus"]


def test_the_main_job(run):
    results = run("minimize --json").json["results"]
    assert [result["evaluator"] for result in results] == ["max", "min", "mean", "sum"]
    for result in results:
        game = from_json(result["game"])
        assert cx.in_class(game, "potential")
        assert cx.epsilon(game) <= F(1, 10)
        assert by_definition(game, result["evaluator"], "q-minus", "abr") == F(result["value"]) <= F(81, 100)
        assert (result["lower_bound"], result["infimum"], result["attained"]) == ("4/5", "4/5", False)
        assert max(x.denominator for u in game.utilities for x in np.asarray(u).ravel()) <= 1000
        assert cx.load(result["finding"]) == game


def test_the_main_job_adds_nothing_to_the_shipped_archive(run, archived):
    shipped = sorted(Path(__file__).parents[1].glob("findings/*.json"))
    Path("findings").mkdir()
    for path in shipped:
        Path("findings", path.name).write_bytes(path.read_bytes())
    assert "161/200" in run("minimize").stdout
    assert [path.name for path in archived()] == [path.name for path in shipped]


@pytest.mark.parametrize(
    ("measure", "concept", "game_class", "evaluators", "shape", "hide", "epsilon", "infimum", "attained"),
    [
        ("q-minus", "abr", "potential", "max", "2x2", "1:2", "1/10", "9/10", False),
        ("q-minus", "abr", "identical", "max", "2x2x2", "1:2", "1/10", "1", True),
        ("q-minus", "abr", "identical", "mean", "2x2x2", "1:2", "1/10", "9/10", False),
        ("q-minus", "abr", "potential", "max", "2x2x3", "1:2", "1/10", "7/10", False),
        ("q-minus", "abr", "potential", "max", "2x2x2x2", "1:2", "1/10", "3/5", False),
        ("q-minus", "ss", "potential", "max mean", "2x2x2", "1:2", "1/100", "49/50", False),
        ("q-minus", "ss", "identical", "max mean", "2x2x2", "1:2", "1/100", "99/100", False),
        ("q-plus", "ss", "potential", "max", "2x2", "1:2", "1/100", "49/50", True),
        ("q-plus", "ss", "potential", "mean", "3x3", "1:2", "1/100", "293/300", True),
        ("q-plus", "ss", "potential", "max min mean", "2x2x2", "1:2", "1/100", "24/25", True),
        ("q-plus", "ss", "identical", "max min", "2x2x2", "1:2", "1/100", "49/50", True),
        ("q-plus", "ss", "identical", "max min mean", "2x2x2", "all:2", "1/100", "99/100", True),
        ("q-plus", "ss", "potential", "max", "2x3x2", "1:2", "1/100", "19/20", True),
        ("q-minus", "abr", "potential", "max", "2x2x2", "1:2", "0", "1", True),
        ("q-minus", "abr", "potential", "max", "2x2x2", "1:2", "3/97", "91/97", False),
    ],
)
def test_known_infima(measure, concept, game_class, evaluators, shape, hide, epsilon, infimum, attained):
    scope = {"game_class": game_class, "shape": shape, "hide": hide, "epsilon": epsilon}
    for result in cx.minimize(
        measure=measure, concept=concept, evaluator=evaluators.split(), engine="z3", **scope, **QUICK
    ):
        assert (result.infimum, result.attained) == (F(infimum), attained)
        assert by_definition(result.game, result.evaluator, measure, concept, hide) == result.value
        assert result.value == F(infimum) if attained else 0 < result.value - F(infimum) <= F(epsilon) / 20


def test_one_game_is_bad_for_every_evaluator():
    (result,) = cx.minimize(shape="3x2x3", evaluator="every", **QUICK)
    assert F(3, 5) == result.infimum < result.value <= F(605, 1000)
    assert {by_definition(result.game, name, "q-minus", "abr") for name in d.EVALUATORS} == {result.value}


@pytest.mark.parametrize(
    ("engine", "target"),
    [("hypothesis", "99/100"), ("cpsat", "81/100"), ("anneal", "81/100"), ("z3", "9/10")],
)
def test_each_engine_reaches_a_target_alone(engine, target):
    (result,) = cx.minimize(evaluator="mean", engine=engine, target=target, work=30, **QUICK)
    assert by_definition(result.game, "mean", "q-minus", "abr") == result.value <= F(target)


@pytest.mark.parametrize("engine", ["hypothesis", "cpsat", "anneal"])
def test_no_infimum_comes_from_a_grid_or_a_sample(engine):
    (result,) = cx.minimize(evaluator="max", engine=engine, work=0.5, **QUICK)
    assert result.lower_bound <= F(4, 5) < result.value
    assert result.infimum is result.attained is None


def test_a_run_cut_short_reports_only_what_it_proved():
    scope = {"measure": "q-plus", "concept": "ss", "game_class": "identical", "epsilon": "1/100"}
    (result,) = cx.minimize(shape="3x2x3", evaluator="max", engine="z3", work=0.5, **scope, **QUICK)
    assert F(94, 100) <= result.lower_bound < F(97, 100) <= result.value
    assert result.infimum is None


def test_where_constrains_the_search():
    (result,) = cx.minimize(evaluator="max", where="len(pne(G)) == 1", **QUICK)
    assert len(cx.pne(result.game)) == 1
    assert result.infimum == F(9, 10)
    (result,) = cx.minimize(evaluator="max", where="len(pne(G)) == 0", **QUICK)
    assert (result.empty, result.game, result.infimum) == (True, None, None)


def test_python_functions_as_evaluator_and_condition():
    def cautious(payoffs):
        return payoffs[0] + (payoffs[-1] - payoffs[0]) ** 2

    (result,) = cx.minimize(
        evaluator=cautious, where=lambda game: game.welfare.min() < 1, target="0.95", work=30
    )
    assert cx.q_minus(result.game, cautious, "abr") == result.value <= F(95, 100)
    assert result.infimum is None
    assert result.finding.exists()


def test_a_seed_and_a_work_budget_repeat_a_run():
    first, second = (cx.minimize(shape="4x2x5", evaluator="max", seed=3, work=1.2, **QUICK) for _ in range(2))
    assert first == second
    assert first[0].value < F(7, 10)


@pytest.mark.parametrize(
    ("game_class", "concept", "shape", "hide", "loss"),
    [
        ("potential", "abr", "2x2x2x2x2x2", "1:2", 18),
        ("identical", "ss", "2x2x2x2x2x2", "1:2", 10),
        ("potential", "abr", "3x2x3x2x2", "3:2,3:4", 12),
    ],
)
def test_a_chain_winds_through_many_players(monkeypatch, game_class, concept, shape, hide, loss):
    monkeypatch.setattr(portfolio, "ENGINES", (Chains(),))
    scope = {"game_class": game_class, "concept": concept, "shape": shape, "hide": hide}
    (result,) = cx.minimize(
        **scope, evaluator="every", epsilon="1/30", target=1 - F(loss, 30), work=100, **QUICK
    )
    U, W = d.tables(result.game)
    links = result.question.space.links
    after = d.abr(result.shape, d.reduced(result.shape, U, d.EVALUATORS["mean"], links))
    before = d.abr(result.shape, U) if concept == "abr" else [max(W, key=W.get)]
    assert max(W[a] for a in after) / min(W[a] for a in before) == result.value <= 1 - F(loss, 30)
    assert d.epsilon(result.shape, U, links) <= F(1, 30)


def test_a_long_descent_is_found_from_nothing():
    (result,) = cx.minimize(shape="8x2x8", evaluator="every", epsilon="1/7", target="1/7", work=60, **QUICK)
    assert by_definition(result.game, "mean", "q-minus", "abr") == result.value <= F(1, 7)
    assert cx.epsilon(result.game) <= F(1, 7)


def test_an_archive_that_cannot_be_written_still_leaves_the_witness(run):
    Path("taken").write_text("a file, not a folder")
    result = run("minimize --evaluator max --jobs 1 --findings taken/findings", 2)
    assert "161/200" in result.stdout
    assert "taken" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--epsilon -1/10", "negative"),
        ("--epsilon nan", "not a finite number"),
        ("--epsilon 0,1", "not a finite number"),
        ("--epsilon 1e999999999", "1,000 digits"),
        ("--evaluator avg", "unknown evaluator"),
        ("--evaluator every-proxy", "proxy tables"),
        ("--hide 1:4", "Player 4"),
        ("--shape 2x0", "one action or more"),
        ("--shape 1000x1000", "5,000"),
        ("--shape 1000x1000x1000", "20,000,000"),
        ("--shape " + "x".join("1" * 25), "24 players"),
        ("--class potental", "did you mean 'potential'"),
        ("--time 0", "more than 0"),
        ("--jobs 0", "jobs 0"),
        ("--where 'actions(4) > 1'", "Player 4"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, options, cause):
    assert cause in run(f"minimize {options}", 2).stderr
    assert not list(Path().iterdir())
