"""`hunt` and `verify`: each verdict means what the manual says."""

from fractions import Fraction as F
from math import prod
from pathlib import Path

import numpy as np
import pytest

import cxsearch as cx
from cxsearch.catalog.statements import catalogue
from cxsearch.concepts import quality
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.ss import SS
from cxsearch.formats.json_game import from_json

QUICK = {"jobs": 1, "save": False}
SIZES = {"theorem-13-unbounded": 8, "theorem-12-one-link": 8, "reduced-game-has-equilibrium": 8}


@pytest.mark.parametrize("statement", catalogue(), ids=lambda statement: statement.name)
@pytest.mark.slow
def test_the_paper(statement):
    for result in cx.verify(statement, **QUICK):
        assert result.as_expected
        if statement.claim.exists:
            assert result.verdict == "witnessed"
            assert len(result.constructions) == (3 if statement.construction else 0)
        elif statement.expect == "fails":
            assert result.verdict == "refuted"
            assert result.game.profiles <= SIZES.get(statement.name, 4)
            assert max(x.denominator for x in np.asarray(result.game.welfare).ravel()) <= 7
        else:
            small = {(2, 2, 2)} if statement.name == "proposition-14" else {(2, 2), (3, 2), (2, 3), (2, 2, 2)}
            assert result.verdict == "proved"
            assert set(result.shapes) >= small
            assert result.sampling.nonvacuous > 0


@pytest.mark.parametrize(
    ("claim", "options", "verdict"),
    [
        ("q_plus(ss) >= 1 - 4*eps", {}, "proved"),
        ("q_plus(ss) >= 1 - 3.999*eps", {}, "refuted"),
        ("q_plus(ss) > 1 - 4*eps", {"assume": "eps > 0"}, "refuted"),
        ("q_plus(ss) >= 24/25", {"epsilon": "1/100"}, "proved"),
        ("q_plus(ss) > 24/25", {"epsilon": "1/100"}, "refuted"),
        ("q_minus(abr) > 4/5", {"epsilon": "1/10"}, "proved"),
        ("q_minus(abr) >= 4/5 + 1e-12", {"epsilon": "1/10"}, "refuted"),
        ("q_minus(abr) >= 1 - 2*eps", {}, "proved"),
        ("q_minus(abr) >= 1 - 1.999*eps", {}, "refuted"),
        ("best(abr(Gf)) / worst(abr(G)) >= 1 - 2*eps", {}, "proved"),
        ("q_plus(ss) >= 1 - 5*eps", {"shape": "2x3x2"}, "proved"),
        ("q_plus(ss) >= 1 - 4.999*eps", {"shape": "2x3x2"}, "refuted"),
        ("mpd(G, Gf) < 2*eps", {"evaluator": "every-bounded", "assume": "eps > 0"}, "refuted"),
        ("mpd(G, Gf) <= 2*eps", {"evaluator": "every"}, "refuted"),
        ("eps < 1000000", {}, "refuted"),
        ("eps > 0", {"assume": "len(pne(G)) == 0"}, "vacuous"),
        ("1/0 > 0", {}, "vacuous"),
        ("eps > 0", {"assume": "eps == 137/1009"}, "proved"),
    ],
)
def test_claims_that_are_true_or_false_by_a_hair(claim, options, verdict):
    (result,) = cx.hunt(claim, **{"shape": "2x2x2", "evaluator": "max", **options}, **QUICK)
    assert result.verdict == verdict


@pytest.mark.parametrize("engine", ["hypothesis", "anneal", "cpsat"])
def test_only_z3_proves(engine):
    (result,) = cx.hunt("optima <= pne(G)", shape="2x2", engine=engine, work=0.3, **QUICK)
    assert (result.verdict, result.proved) == ("unrefuted", ())


def test_a_hunt_cut_short_is_no_proof(run):
    line = "hunt theorem-13 --shape 2x2 --shape 4x4x4 --work 1.5 --jobs 1 --json --require-proof"
    (result,) = run(line, 3).json["results"]
    assert (result["verdict"], result["proved"]) == ("unrefuted", [[2, 2]])


def test_a_claim_that_only_irrational_games_refute_is_not_proved():
    (result,) = cx.hunt("eps * eps != 1/2", shape="2x2", work=0.5, **QUICK)
    assert result.verdict == "unrefuted"


@pytest.mark.parametrize("engine", ["hypothesis", "anneal", "cpsat", "z3"])
def test_each_engines_counterexample_is_shrunk(engine):
    (result,) = cx.hunt("abr(Gf) == abr(G)", shape="3x2x2", evaluator="min", engine=engine, work=30, **QUICK)
    assert (result.engine, result.game.shape) == (engine, (2, 2))
    assert set(np.asarray(result.game.welfare).ravel()) <= {0, 1}


def test_the_command_explains_and_then_remembers(run):
    line = 'hunt "q_plus(ss) >= 1 - eps" --class identical --evaluator max --jobs 1'
    shown = run(line, 1).stdout
    assert all(
        words in shown for words in ("refuted", "1 - eps", "SS before", "SS after", "Best replies change")
    )
    (result,) = run(line.replace("eps", "3*eps/2") + " --json", 1).json["results"]
    game = from_json(result["game"])
    assert result["engine"] == "archive"
    assert cx.q_plus(game, "max", "ss") < 1 - 3 * cx.epsilon(game) / 2


def test_a_family_is_refuted_with_its_table():
    (result,) = cx.hunt("pne(Gf) <= pne(G)", game_class="identical", evaluator="every-bounded", jobs=1)
    assert not cx.pne(result.witness.proxy) <= cx.pne(result.game)
    assert result.finding.exists()


def test_a_predicate_is_refuted_but_never_proved():
    (result,) = cx.hunt(lambda game: cx.ss(game) == cx.abr(game), work=30)
    assert (result.verdict, result.evaluator) == ("refuted", None)
    assert cx.ss(result.game) != cx.abr(result.game)
    (result,) = cx.verify(lambda game: cx.ss(game) <= cx.abr(game), shape="2x2", work=0.3)
    assert result.verdict == "unrefuted"
    assert result.sampling.nonvacuous > 50


def test_an_error_in_a_predicate_reaches_its_author():
    with pytest.raises(ZeroDivisionError):
        cx.hunt(lambda game: 1 / 0, work=5)
    with pytest.raises(cx.InputError, match="True, False or None"):
        cx.hunt(cx.pne, work=5)


def test_sampling_goes_where_the_bound_bites():
    (result,) = cx.verify("theorem-13", shape="2x2x2", engine="hypothesis", work=1, **QUICK)
    assert result.sampling.biting > 100
    assert 0 < result.sampling.tightness <= F(1, 8)


def test_verify_notices_ss_replaced_by_abr(run, monkeypatch):
    monkeypatch.setattr(type(SS), "solve", lambda self, game: ABR.solve(game))
    assert "UNEXPECTED" in run("verify equation-5 --jobs 1 --no-save", 1).stdout


def test_verify_notices_a_wrong_evaluator(run, monkeypatch):
    right = quality.reduce
    monkeypatch.setattr(quality, "reduce", lambda game, evaluator, hide: right(game, "min", hide))
    assert "UNEXPECTED" in run("verify proposition-9 --engine hypothesis --jobs 1 --no-save", 1).stdout
    # The solver still reads max, so its proof and the judge's counterexample clash, and nothing is claimed.
    assert "contradicts the proof" in run("verify proposition-9 --jobs 1 --no-save", 70).stderr


def test_an_existence_statement_without_a_witness_is_unexpected(run):
    Path("none.toml").write_text('exists = "len(pne(G)) == 0"\nshapes = ["2x2"]')
    (result,) = run("verify none.toml --jobs 1 --json", 1).json["results"]
    assert (result["verdict"], result["proved"]) == ("unrefuted", [])


def test_shapes_go_smallest_first():
    (result,) = cx.hunt("len(strict_pne(G)) < 3", engine="z3", **QUICK)
    assert result.game.profiles == 8
    assert list(map(prod, result.searched)) == sorted(map(prod, result.searched))


@pytest.mark.parametrize(
    "claim", ["q_pluss(ss) > 0", "pne(G) > 1", "exit(1)", "not " * 200 + "True", "no.toml"]
)
def test_a_bad_claim_exits_2_and_runs_nothing(run, claim):
    assert run(f"hunt '{claim}'", 2).stderr.startswith("error:")
    assert not list(Path().iterdir())


def test_a_sample_that_misses_the_assumption_says_so(run):
    line = 'hunt "eps > 0" --assume "eps < 0" --shape 2x2 --jobs 1'
    (result,) = run(f"{line} --engine hypothesis --work 0.1 --json").json["results"]
    assert (result["verdict"], result["empty"], result["assume"]) == ("unrefuted", [], "eps < 0")
    assert result["nonvacuous"] == 0 < result["games"]
    assert "assuming eps < 0" in run(line).stdout
    assert cx.hunt("eps >= 0", shape="2x2", work=0.001, **QUICK)[0].verdict == "unrefuted"


def test_an_engine_with_nothing_left_to_try_makes_way_for_the_next_shape():
    scope = {"game_class": "identical", "evaluator": "max", "epsilon": "1/10", "shape": ["2x2x2", "2x2x3"]}
    (result,) = cx.hunt("q_minus(abr) >= 1", engine="cpsat", work=1, **scope, **QUICK)
    assert result.searched == ((2, 2, 2), (2, 2, 3))


def test_z3_gives_up_on_an_irrational_solution_without_spinning():
    (result,) = cx.hunt("eps*eps != 1/2", game_class="identical", shape="1x2", engine="z3", work=1e6, **QUICK)
    assert result.verdict == "unrefuted"


def test_a_witness_of_existence_keeps_its_named_shape():
    Path("some.toml").write_text('exists = "len(pne(G)) == 1"\nshapes = ["3x3"]')
    assert cx.verify("some.toml", **QUICK)[0].game.shape == (3, 3)


def test_shapes_for_the_whole_catalogue_say_where_to_prove(run, monkeypatch):
    few = [
        x
        for x in catalogue()
        if x.name in ("theorem-12-tight", "theorem-12", "proposition-14", "best-reply-paths-end")
    ]
    monkeypatch.setattr("cxsearch.commands.verify.catalogue", lambda group: few)
    results = run("verify --shape 2x2 --jobs 1 --no-save --require-proof --json").json["results"]
    assert all(result["shapes"] == [[2, 2]] for result in results if result["verdict"] == "proved")
    names = {result["claim"] for result in results}
    assert names == {"theorem-12-tight", "theorem-12", "best-reply-paths-end"}
