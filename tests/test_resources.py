"""Resource games, set functions and costs, against their definitions and through every command."""

import json
from dataclasses import replace
from fractions import Fraction as F
from itertools import combinations, product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import find, given, settings

import contract
import cxsearch as cx
import definitions as d
import grammar
from cxsearch import checker
from cxsearch.archive.document import compose
from cxsearch.archive.finding import Provenance
from cxsearch.concepts.quality import Failure
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.reduction import sorted_dominance
from cxsearch.games.space import Space, parse_class
from cxsearch.lemmas.registry import AS_LABELLED
from cxsearch.problem.bound import Bound
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Objective
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget
from cxsearch.solvers.z3_reals import Reals
from cxsearch.strategies import resource_games

CLASSES = [
    parse_class("covering"),
    parse_class("covering", utility="optimal"),
    parse_class("resource", ["min(k, 2)", "k - 1"], "equal-share"),
    parse_class("congestion"),
    parse_class("submodular"),
    parse_class("submodular", utility="valid"),
]
# A basis and a utility as they are typed, then w and f.
RULES = [
    (None, None, lambda k: 1, lambda k: int(k == 1)),
    ("MIN(k, 2)", "Equal_Share", lambda k: min(k, 2), lambda k: F(min(k, 2), k)),
    ("1 - 0.5**k", "1/k if k < 3 else -abs(k)", lambda k: 1 - F(1, 2**k), lambda k: F(1, k) if k < 3 else -k),
    ("1; 3/2; 0", [3, "1/3", 0.25], lambda k: [1, F(3, 2), 0][k - 1], lambda k: [3, F(1, 3), F(1, 4)][k - 1]),
]
ROADS = {"values": {"bridge": [0, 1], "tunnel": [2, 0]}, "actions": [["bridge", "tunnel"]] * 2, "costs": True}


@pytest.mark.parametrize(("basis", "utility", "w", "f"), RULES)
def test_the_tables_and_the_proxies_are_those_of_the_definition(basis, utility, w, f):
    random = Random(0)
    for _ in range(15):
        values = [F(random.choice([0, 1, 2, 10**30]), random.randint(1, 3)) for _ in range(4)]
        actions = [[random.sample(range(4), random.randint(0, 3)) for _ in range(k)] for k in (2, 3, 1)]
        game = cx.resource_game(values, actions, basis, utility)
        blind, scale = cx.reduce(game, "absent", "1:2,1:3,2:3"), game.normalisation.scale
        for a in d.profiles(game.shape):
            used = [set(actions[i][x]) for i, x in enumerate(a)]
            loads = [[sum(r in own for own in used[:n]) for r in range(4)] for n in (1, 2, 3)]
            assert game.welfare[a] * scale == sum(
                v * w(k) for v, k in zip(values, loads[2], strict=True) if k
            )
            for i in range(3):
                assert game.utilities[i][a] * scale == sum(values[r] * f(loads[2][r]) for r in used[i])
                assert blind.utilities[i][a] * scale == sum(values[r] * f(loads[i][r]) for r in used[i])


def test_costs_are_not_shifted():
    # Each of three agents takes two roads or the other four, as in the known worst case.
    near = [[i, 3 + i] for i in range(3)]
    far = [[(i + 1) % 3, (i + 2) % 3, 3 + (i + 1) % 3] for i in range(3)]
    game = cx.resource_game([1] * 6, list(zip(near, far, strict=True)), "k", costs=True)
    assert cx.analyze(game).nominal.poa == F(5, 2)
    tables = cx.Game(game.stated, costs=True)
    assert (cx.analyze(tables).nominal.poa, tables.normalisation.shift) == (F(5, 2), 0)
    assert cx.pne(tables) == cx.pne(cx.Game(-game.stated)) != cx.pne(cx.Game(game.stated))


def test_an_evaluator_sees_costs_as_they_are_stated():
    costs = np.random.default_rng(0).integers(0, 9, (2, 3, 3))
    game, negated = cx.Game(costs, costs=True), cx.Game(-costs)
    assert cx.reduce(game, "max").utilities[0][0, 0] * game.normalisation.scale == costs[0, 0].max()
    assert cx.ss(cx.reduce(game, "max")) == cx.ss(cx.reduce(negated, "min"))


def test_analyze_reads_costs(run):
    Path("g.json").write_text('{"utilities": [[[2, 5], [1, 4]], [[2, 1], [5, 4]]]}')
    answer = run("analyze g.json --costs --json").json
    assert (answer["nominal"]["pne"], answer["nominal"]["poa"], answer["classes"]) == (
        [[1, 1]],
        "2",
        ["costs"],
    )
    assert "anarchy" in run("analyze g.json --costs").stdout
    Path("g.json").write_text('{"utilities": [[[-2, 5], [1, 4]], [[1, 1], [5, 4]]]}')
    assert "never shifted" in run("analyze g.json --costs", 2).stderr


def test_a_set_function_is_submodular_exactly_when_the_definition_says_so():
    random, seen = Random(0), set()
    for game in contract.members(Space.parse("submodular", "2x2"), 40):
        w = [x + F(random.random() < 0.05, 2) for x in game.structure.sets]
        changed = cx.Game.from_structure(replace(game.structure, sets=tuple(w)))
        pairs = list(product(range(16), repeat=2))
        truth = w[0] == 0 and all(w[s] <= w[s | t] <= w[s] + w[t] - w[s & t] for s, t in pairs)
        assert cx.in_class(changed, "submodular") == truth
        seen.add(truth)
    assert seen == {True, False}


@pytest.mark.parametrize("game_class", CLASSES, ids=str)
def test_a_class_keeps_the_contract(game_class):
    contract.check_class(game_class, 3)
    for measure, concept, evaluator, epsilon in (
        ("q-minus", "abr", "absent", None),
        ("q-plus", "ss", "mean", "1/10"),
    ):
        contract.check_infimum(contract.objective(game_class, measure, concept, evaluator, "2x2", epsilon))


@pytest.mark.parametrize("game_class", [*CLASSES, parse_class("costs")], ids=str)
def test_the_judge_the_solver_and_the_checker_agree(game_class):
    random, defined = Random(0), 0
    space = Space.parse(game_class, "2x2")
    evaluators = ["max", "mean", "every", *["absent"] * 2 * (game_class.name != "costs")]
    for game in contract.members(space, 25):
        subject = Objective.parse(grammar.random_text(random, "N", game.shape, 1), grammar.LET)
        question = Question(subject, space, parse_evaluator(random.choice(evaluators)))
        if question.certified and not sorted_dominance(game):
            continue
        query = Query(question, Budget(), AS_LABELLED)
        solver, pinned = Reals(query.model), [query.unknowns.equal_to(Witness(game))]
        if (value := question.value(Witness(game))) is None:
            assert query.find(solver, pinned) is None
            continue
        assert query.find(solver, pinned, Bound(value, True)) and not query.find(solver, pinned, Bound(value))
        finding = compose(subject, space, Failure(game, question.evaluator), Provenance("", ""))
        checker.check(json.loads(json.dumps(finding)))
        defined += 1
    assert defined >= 10


def test_a_witness_is_a_few_resources_and_the_checker_reads_them(run):
    (result,) = run("minimize --class covering --jobs 1 --json").json["results"]
    assert (result["infimum"], result["evaluator"], result["epsilon"]) == ("1/2", "absent", None)
    game = result["game"]
    assert len(game["values"]) == 2 and not result["all_shapes"]
    assert cx.resource_game(game["values"], game["actions"]) == cx.load(result["finding"])
    stored = json.loads(Path(result["finding"]).read_text())
    for part, key, value in [
        ("game", "values", ["1", "1"]),
        ("game", "utility", ["equal-share"]),
        ("scope", "utility", ["equal-share"]),
        ("scope", "class", "congestion"),
        ("scope", "evaluator", "max"),
    ]:
        with pytest.raises(checker.Rejected):
            checker.check(stored | {part: stored[part] | {key: value}})
    assert "Resources" in run(f"findings show {result['finding']}").stdout
    assert "2 proved again" in run("findings check --prove").stdout


def test_the_other_commands_take_the_classes(run):
    options = "--shape 2x2 --jobs 1 --json"
    (hunted,) = run(f"hunt 'pne(Gf) == pne(G)' --class submodular {options}", 1).json["results"]
    assert "sets" in hunted["game"]
    (stable,) = run(f"maximize 'pos(G)' --class congestion {options}").json["results"]
    assert (stable["supremum"], stable["game"]["costs"]) == ("4/3", True)
    (formula,) = cx.formula(game_class="covering", shape="2x2", evaluator="max", jobs=1)
    (least,) = cx.minimize(game_class="covering", shape="2x2", evaluator="max", epsilon="1/7", jobs=1)
    assert formula.proved and formula.piece_at("1/7").curve.at(F(1, 7)) == least.infimum < 1
    games = cx.generate(3, game_class="resource", basis="min(k, 2)", where="poa(Gf) < 1", jobs=1)
    assert len(games) == 3 and all(cx.in_class(game, "resource", "min(2, k)") for game in games)
    assert run("findings check --json").json["failed"] == 0
    run("report --out report.html")


@pytest.mark.parametrize("suffix", ["json", "npz"])
def test_a_saved_game_comes_back_whole(suffix):
    numbered = cx.resource_game({"1": 3, "0": 1, 7: 2}, [[["1"], [0, 7]], [[], [1]]], utility="optimal")
    costs = cx.Game([[[1, 2], [3, 5]]] * 2, costs=True)
    for game in [numbered, costs, *(contract.members(Space.parse(x, "2x2"), 3)[-1] for x in CLASSES)]:
        cx.save(game, f"g.{suffix}")
        assert cx.load(f"g.{suffix}") == game
    assert numbered.structure.actions == (((0,), (1, 2)), ((), (0,)))


def test_a_file_of_resources_is_shown_drawn_and_archived(run):
    Path("g.json").write_text(json.dumps(ROADS).replace("tunnel", "<b>$_"))
    assert "<b>$_" in run("analyze g.json --plot-resources g.svg --out g.tex --out g.nfg").stdout
    assert r"$<$b$>$\$\_" in Path("g.tex").read_text() and Path("g.svg").exists()
    assert cx.pne(cx.load("g.nfg")) == cx.pne(cx.load("g.json"))
    assert "congestion" in run("findings add g.json").stdout
    # A game of costs is in no class of payoffs, so it refutes nothing about them.
    assert cx.hunt("poa(G) <= 1", game_class="general", shape="2x2", jobs=1)[0].verdict == "proved"


def test_noise_in_doubles_is_removed():
    with pytest.warns(cx.RoundingWarning):
        game = cx.resource_game([0.1 + 0.2, 0.1, 0.2], [[[0], [1, 2]], [[]], [[]]], utility=[1, 0.5, 1 / 3])
    assert len(cx.pne(game)) == 2 and cx.in_class(game, "covering", utility="equal-share")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"values": [1, -2]}, "'r1' is -2"),
        ({"actions": [[[0], [2]]]}, "unknown resource 2"),
        ({"values": {"a": 1, "b": 1}, "actions": [["a", "c"]]}, "unknown resource 'c'"),
        ({"actions": [[[0, 0]]]}, "twice"),
        ({"actions": [[[0]], []]}, "one action or more"),
        ({"basis": "1/(k - 2)"}, "undefined at k = 2"),
        ({"basis": "1 - k"}, "negative"),
        ({"basis": "k**0.5"}, "whole"),
        ({"basis": "sqrt(k)"}, "cannot stand here"),
        ({"basis": "9**9**9**k"}, "limit"),
        ({"basis": ["1", "k"]}, "one for each basis"),
        ({"bases": "k"}, "did you mean 'basis'"),
        ({"utility": [1, 0, 0]}, "3 number(s), but the game has 2"),
        ({"utility": "shapley"}, "unknown utility"),
        ({"welfare": [[1, 1], [1, 1]]}, "not what the rest gives"),
        ({"actions": [[[0], [1]]] * 30}, "limit is 24"),
    ],
)
def test_a_bad_file_names_the_cause(run, change, cause):
    Path("g.json").write_text(json.dumps({"values": [1, 2], "actions": [[[0], [1]]] * 2} | change))
    assert cause in run("analyze g.json", 2).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--class resource", "needs a basis"),
        ("--class covering --basis k", "its own basis"),
        ("--basis k", "has no basis"),
        ("--class resource --basis 1,2", "undefined at k = 3"),
        ("--class resource --basis 0", "W is 0"),
        ("--class covering --utility 1,1/2", "2 number(s)"),
        ("--class covering --utility valid", "unknown utility"),
        ("--class submodular --utility optimal", "marginal, valid"),
        ("--class covering --shape 7x7", "limit is 12"),
        ("--evaluator absent", "only tables"),
    ],
)
def test_bad_options_name_the_cause(run, options, cause):
    assert cause in run(f"minimize {options}", 2).stderr


@settings(max_examples=40)
@given(resource_games(epsilon="1/10", basis="min(k, 2)", hide="1:2,2:1"))
def test_the_strategy_draws_members(game):
    assert cx.in_class(game, "resource", "min(k, 2)") and cx.epsilon(game, "1:2,2:1") <= F(1, 10)


def test_the_strategy_reaches_a_loss_and_shrinks():
    harmed = find(resource_games(shape="2x2"), lambda game: cx.q_plus(game, "absent", "pne") < 1)
    assert harmed.structure.size == 2
    assert find(resource_games(costs=True), lambda game: True).structure.size == 1
    assert not any(a == b for a, b in combinations(harmed.structure.types, 2))
