import json
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner

import cxsearch as cx
import definitions
from cxsearch.archive.finding import Provenance
from cxsearch.archive.store import Archive
from cxsearch.cli import main
from cxsearch.commands.analyze import analyze
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.ss import SS
from cxsearch.concepts.descent import descent
from cxsearch.concepts.quality import Failure
from cxsearch.formats.load import load
from cxsearch.formats.write import save
from cxsearch.games.four_cycles import four_cycle
from cxsearch.games.space import Space

PENNIES = cx.Game([[[1, -1], [-1, 1]], [[-1, 1], [1, -1]]])
SHAPES = [(2, 2), (3, 3), (2, 2, 2), (3, 2, 2), (1, 3, 2)]


def run(*words):
    return CliRunner().invoke(main, ["analyze", *words], catch_exceptions=False)


def answer(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def random_game(seed):
    random, shape = np.random.default_rng(seed), SHAPES[seed % len(SHAPES)]
    return cx.Game(random.integers(0, 4, (len(shape), *shape)), random.integers(1, 9, shape))


@pytest.mark.parametrize(
    "name, parameter, shape, concept, q",
    [
        ("theorem-5", "1/10", [54, 3, 53], "abr", "1/10"),
        ("Theorem_5", "0.6", [4, 3, 3], "ss", "3/5"),
        ("theorem-10", "5e-1", [5, 2, 4], "ss", "1/2"),
        ("introduction", "1/10", [2, 2, 2], "abr", "5/29"),
    ],
)
def test_the_papers_games_have_their_known_values(name, parameter, shape, concept, q):
    document = answer(name, "--epsilon", parameter)
    assert document["shape"] == shape
    assert {r["evaluator"]: r["q_minus"][concept] for r in document["results"]} == dict.fromkeys(
        ["max", "min", "mean", "sum"], q
    )
    assert document["potential"] == (name != "introduction")
    assert ("reconstructed" in run(name, "--epsilon", parameter).stdout) == (not name.endswith("5"))


@pytest.mark.parametrize("seed", range(10))
def test_the_json_agrees_with_the_definitions(seed):
    save(game := random_game(seed), "g.json")
    document, (U, W), links = (
        answer("g.json", "--hide", "1:2,2:1"),
        definitions.tables(game),
        [(0, 1), (1, 0)],
    )
    assert Fraction(document["epsilon"]) == definitions.epsilon(game.shape, U, links)
    for concept, solve in definitions.CONCEPTS.items():
        assert set(map(tuple, document["nominal"][concept])) == solve(game.shape, U)
        for result in document["results"]:
            f = definitions.EVALUATORS[result["evaluator"]]
            assert set(map(tuple, result[concept])) == solve(
                game.shape, definitions.reduced(game.shape, U, f, links)
            )
            found = tuple(q and Fraction(q) for q in (result["q_minus"][concept], result["q_plus"][concept]))
            assert found == definitions.quality(game.shape, U, W, f, concept, links)


def test_it_says_how_welfare_was_chosen():
    Path("pd.nfg").write_text('NFG 1 R "" { "A" "B" } { 2 2 } -1 -1 0 -3 -3 0 -2 -2')
    document, summed = answer("pd.nfg"), answer("pd.nfg", "--welfare", "sum")
    assert document["welfare"] == {"source": "potential", "shift": "0", "scale": "2"}
    assert summed["welfare"] == {"source": "sum", "shift": "4", "scale": "2"}
    assert (document["classes"], summed["classes"]) == (["potential", "ordinal", "general"], ["general"])
    assert summed["potential"] and "shift 4, scale 2" in run("pd.nfg", "--welfare", "sum").stdout


def test_a_zero_sum_game_has_sets_but_no_quality():
    save(PENNIES, "g.nfg")
    document, text = answer("g.nfg"), run("g.nfg").stdout
    assert len(document["nominal"]["abr"]) == 4 and set(document["results"][0]["q_minus"].values()) == {None}
    assert "Q is undefined" in text and "sum to 8, not 0" in text


def test_every_needs_sorted_dominance():
    (certified,) = answer("theorem-5", "--epsilon", "3/5", "--evaluator", "every")["results"]
    assert certified["sorted_dominance"] and certified["q_minus"]["ss"] == "3/5"
    save(cx.Game(welfare=[[1, 0], [0.6, 0.6]]), "g.json")
    (open_,) = answer("g.json", "--evaluator", "every")["results"]
    assert not open_["sorted_dominance"] and open_["abr"] is None and open_["q_minus"]["abr"] is None
    assert "dominance fails" in run("g.json", "--evaluator", "every").stdout


def test_finite_beta_is_marked_as_floating_point():
    document = answer("introduction", "--beta", "0", "--beta", "1e4", "--evaluator", "max")
    (uniform, before), (_, after) = document["nominal"]["logit"], document["results"][0]["logit"]
    assert np.ravel(uniform["distribution"]) == pytest.approx([1 / 8] * 8) and after["floating_point"]
    assert (before["expected_welfare"], after["expected_welfare"]) == pytest.approx((1, 5 / 29))
    assert "floating point" in run("introduction", "--beta", "1").stdout


def test_a_finding_goes_by_path_or_id_and_brings_its_links():
    save(game := cx.paper_game("introduction"), "g.json")
    space = Space.parse("general", game.shape, hide="2:3")
    path = Archive("findings").save_game(game, space, "max", Provenance("test", "file"))
    assert answer(str(path)) == answer(path.stem[-8:]) == answer("g.json", "--hide", "2:3")
    assert answer(path.stem, "--hide", "1:2") == answer("g.json")


def test_it_writes_files_and_says_when_w_is_lost():
    words = ["theorem-5", "--epsilon", "3/5"]
    game = cx.Game(welfare=[[1, 0.5], [0.5, 0.75]], utilities=[[[1, 0], [0, 1]]] * 2)
    assert not run(*words, "--out", "a.json", "--out", "a.npz", "--out", "a.tex").exit_code
    assert load("a.json") == load("a.npz") == cx.paper_game("theorem-5", "3/5")
    save(game, "g.json")
    assert "cannot hold W" in run("g.json", "--out", "g.txt", "--format", "nfg").stderr
    assert Path("g.txt").read_text().startswith("NFG 1 R")


@pytest.mark.parametrize(
    "words, cause",
    [
        ("theorem5", "did you mean 'theorem-5'"),
        ("missing.nfg", "No such file"),
        ("theorem-5 --epsilon -1", "0 < epsilon"),
        ("theorem-5 --epsilon 1e-9", "the limit"),
        ("theorem-5 --beta 1", "limit for finite β"),
        ("g.json --hide 1:3", "Player 3"),
        ("g.json --evaluator best", "unknown evaluator"),
        ("g.json --evaluator every-proxy", "all proxy tables"),
        ("g.json --welfare potential", "no exact potential"),
        ("g.json --beta hot", "beta 'hot'"),
        ("g.json --out g.doc", "end the name in"),
        ("g.json --plot g.jpg", ".png, .svg or .pdf"),
        ("g.json --out ./g.json", "own file"),
        ("g.json --plot a.svg --plot-beta a.svg", "twice"),
    ],
)
def test_bad_input_exits_2_and_touches_nothing(words, cause):
    Path("g.json").write_text(text := '{"utilities": [[[1, -1], [-1, 1]], [[-1, 1], [1, -1]]]}')
    result = run(*words.split())
    assert result.exit_code == 2 and cause in result.stderr
    assert [path.read_text() for path in Path().iterdir()] == [text]


def test_a_small_game_loads_nothing_heavy_and_prints_in_any_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    script = (
        "import sys; from cxsearch.cli import main; main(['analyze', 'introduction'], standalone_mode=False);"
        "sys.exit(bool({'matplotlib', 'numba', 'ortools', 'z3', 'hypothesis'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "ε = 9/29" in done.stdout


def test_the_record_is_frozen_and_takes_a_function():
    analysis = analyze(cx.paper_game("introduction"), [max, "min"], beta=2)
    assert [(r.evaluator, r.abr) for r in analysis.results] == [
        ("python:max", {(1, 1, 1)}),
        ("min", {(1, 1, 1)}),
    ]
    with pytest.raises(AttributeError):
        analysis.epsilon = 0


@pytest.mark.parametrize("seed", range(30))
def test_a_four_cycle_is_a_proof(seed):
    game = random_game(seed)
    w = np.array(game.welfare)
    assert (
        four_cycle(cx.Game([w + np.array(u).max(i, keepdims=True) for i, u in enumerate(game.utilities)]))
        is None
    )
    if (cycle := four_cycle(game)) is None:
        assert game.has_potential(game.potential)
        return
    moves = list(zip(cycle.movers, pairwise([*cycle.profiles, cycle.profiles[0]]), strict=True))
    assert all(b != a and b in definitions.line(game.shape, a, i - 1) for i, (a, b) in moves)
    assert cycle.gains == tuple(game.utilities[i - 1][b] - game.utilities[i - 1][a] for i, (a, b) in moves)
    assert cycle.total > 0


@pytest.mark.parametrize("seed", range(60))
def test_the_way_down_is_a_shortest_best_reply_path_to_the_worst_class_in_reach(seed):
    game = random_game(seed)
    (U, W), shape = definitions.tables(game), game.shape
    V = definitions.reduced(shape, U, min, [(0, 1)])
    graph, optima = definitions.reply_graph(shape, V), {a for a in W if W[a] == 1}
    distance = nx.multi_source_dijkstra_path_length(graph, optima & definitions.abr(shape, U) or optima)
    ends = sorted((W[a], distance[a]) for a in definitions.abr(shape, V) if a in distance and W[a] < 1)
    steps = descent(Failure(game, "min"))
    assert ends[:1] == ([(W[steps[-1].profile], len(steps) - 1)] if steps else [])
    for a, b in pairwise(steps):
        assert b.profile in definitions.replies(shape, V, a.profile, *b.movers)
        assert b.new == (b.profile not in definitions.replies(shape, U, a.profile, *b.movers))


def test_under_ss_the_way_down_may_need_a_mistake():
    coordination = [[[1], [0]], [[0], [3]]]
    failure = Failure(cx.Game([coordination] * 3, [[[1], [0]], [[0], ["1/2"]]]), "max", "1:3")
    assert descent(failure, ABR) == []
    steps = descent(failure, SS)
    assert steps[-1].profile == (1, 1, 0) and [step.resistance for step in steps] == [0, 1, 0]
