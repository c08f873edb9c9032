"""The user's own model: claims about payoffs, evaluators, weighted and ordinal games, and couplings."""

import json
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import cxsearch as cx
import definitions as d
from cxsearch import checker
from cxsearch.concepts.quality import Failure
from cxsearch.formats.json_game import from_json
from cxsearch.language import tree as t
from cxsearch.language.evaluate import Evaluation
from cxsearch.language.expand import expand
from cxsearch.language.parse import parse
from cxsearch.strategies import games, ordinal_potential_games, weighted_potential_games

QUICK = {"jobs": 1, "save": False}
SUBMODULAR = "all(W[x + 1, y + 1] - W[x, y + 1] < W[x + 1, y] - W[x, y] for x in range(2) for y in range(2))"


@settings(max_examples=60)
@given(games())
def test_the_defined_terms_are_those_of_the_definitions(game):
    def value(text):
        return Evaluation(Failure(game, "min"))(expand(parse(text, kind=t.Node), game.shape))

    (U, W), shape = d.tables(game), game.shape
    for name, tables in (("G", U), ("Gf", d.reduced(shape, U, min, [(0, 1)]))):
        regrets, stable = {a: d.regret(shape, tables, a) for a in W}, [W[a] for a in d.pne(shape, tables)]
        assert value(f"regret({max(W)}, {name})") == regrets[max(W)]
        assert set(zip(*value(f"pne({name}, 1/4)").nonzero(), strict=True)) == {
            a for a in W if regrets[a] <= F(1, 4)
        }
        assert value(f"gap({name})") == d.gap(shape, tables)
        assert (value(f"poa({name})"), value(f"pos({name})")) == (
            min(stable, default=None),
            max(stable, default=None),
        )
        assert value(f"improvement_paths_end({name})") == d.improvements_end(shape, tables)


@pytest.mark.parametrize(
    ("claim", "options", "verdict"),
    [
        # The lemmas would prove these two, or find no game for the third.
        ("W[0, 0] == 1", {}, "refuted"),
        ("all(U(2, a) == W(a) for a in A)", {}, "refuted"),
        ("W[0, 1] >= W[0, 2]", {"shape": "2x3", "assume": "W[0, 0] == 1"}, "refuted"),
        ("any(U(1, a) == W(a) for a in A)", {}, "refuted"),
        ("all(U(2, a) == W(a) for a in A)", {"game_class": "identical"}, "proved"),
        ("implies(gap(G) > eps, pne(Gf) == pne(G))", {}, "proved"),
        ("implies(gap(G) >= eps, pne(Gf) == pne(G))", {}, "refuted"),
        ("pne(Gf) <= pne(G, eps)", {"shape": "2x3"}, "proved"),
        ("pne(Gf) <= pne(G, eps)", {"shape": "2x3", "evaluator": "mean"}, "refuted"),
        ("q_plus(ss) >= 1 - 2**(players - 2)*eps", {"game_class": "identical"}, "proved"),
        ("ss(G) <= optima", {"game_class": "weighted:1,3"}, "refuted"),
        ("ss(G) <= optima", {"game_class": "weighted:3,3"}, "proved"),
        ("ss(G) <= optima", {"game_class": "ordinal"}, "refuted"),
        ("optima <= pne(G) and improvement_paths_end(G)", {"game_class": "ordinal"}, "proved"),
        ("potential(G)", {"game_class": "ordinal"}, "refuted"),
        ("best(pne(Gf)) == 1", {"game_class": "identical", "evaluator": "assume:0"}, "refuted"),
        ("best(pne(Gf)) == 1", {"game_class": "identical"}, "proved"),
        ('eps == eps("1:2")', {}, "proved"),
        ('eps == eps("1:2")', {"coupling": "all:all"}, "refuted"),
        ("q_plus(abr) >= 1 - eps", {"coupling": "2:1", "evaluator": "min"}, "refuted"),
    ],
)
def test_verdicts(claim, options, verdict):
    (result,) = cx.hunt(claim, **{"shape": "2x2", "evaluator": "max", **options}, jobs=1)
    assert (result.verdict, result.unsaved) == (verdict, None)


@pytest.mark.parametrize("engine", ["hypothesis", "cpsat", "z3"])
def test_each_engine_refutes_a_quantified_claim_and_says_where(run, engine):
    line = "hunt 'all(loss(a) <= 0 for a in A)' --let 'loss(a)=U(1, a) - U(1, a, Gf)' --evaluator min"
    (result,) = run(f"{line} --class ordinal --engine {engine} --jobs 1 --json", 1).json["results"]
    game = from_json(result["game"])
    a = tuple(
        json.loads(
            result["terms"]["all(loss(a) <= 0 for a in A)"].partition("= ")[2].translate({40: 91, 41: 93})
        )
    )
    assert game.utilities[0][a] > cx.reduce(game, "min").utilities[0][a]
    assert game.profiles == 2 and checker.check(json.loads(Path(result["finding"]).read_bytes())) == []


def test_a_hunt_passes_by_the_shapes_that_the_claim_does_not_fit():
    (result,) = cx.hunt("W[2, 0] <= 1", max_profiles=8, **QUICK)
    assert (result.verdict, result.shapes) == ("proved", ((3, 2), (4, 2)))
    (result,) = cx.hunt("mpd(G, Gf) <= 2*eps", evaluator="belief:1/3,1/3,1/3", max_profiles=8, **QUICK)
    assert (result.verdict, result.shapes) == ("proved", ((2, 3),))
    for options in ({}, {"shape": ["2x9", "2x2"]}):
        with pytest.raises(cx.InputError, match="no action 99"):
            cx.hunt("W[0, 99] <= 1", **options, **QUICK)


def test_a_shape_that_is_too_large_for_the_claim_is_not_passed_by():
    claim = "all(True for k in range(10**(profiles - 1)))"
    (result,) = cx.hunt(claim, max_profiles=6, **QUICK)
    assert (result.verdict, result.proved) == ("unrefuted", ((2, 2),))
    assert "100,000 terms" in result.notes[0]


def test_the_solver_supplies_games_that_meet_a_hard_assumption():
    hard = f"{SUBMODULAR} and W[1, 1] == 137/1009"
    (result,) = cx.hunt("eps >= 0", assume=hard, shape="3x3", engine="hypothesis", work=0.3, **QUICK)
    assert result.sampling.nonvacuous >= 5
    (result,) = cx.hunt("eps == 0", assume=hard, shape="3x3", engine="hypothesis", work=0.4, **QUICK)
    assert result.game.welfare[1, 1] == F(137, 1009)


ROW = [F(1, 2), F(0), F(1)]


@pytest.mark.parametrize(
    ("evaluator", "proxy", "remark"),
    [
        ("owa:1/4,1/2,1/4", F(1, 2), None),
        (" OWA: 0.5; 0.5; 0", F(1, 4), None),
        ("owa:1,1,0", F(1, 2), "acceptable but not bounded"),
        ("owa:-1,0,2", 2, "not acceptable"),
        ("assume:0", F(1, 2), "outside Definition 1"),
        ("belief:1/2,1/4,1/4", F(1, 2), "outside Definition 1"),
        ("(max(x) + mean(x))/2", F(3, 4), None),
        ("x[-1] - x[0]", 1, "not acceptable"),
        ("min(max(x), mean(x) + 1/8)", F(5, 8), None),
        ("sum(x)/len(x) + 1", F(3, 2), "acceptable but not bounded"),
        ("max(min(x), 1/4)", F(1, 4), "not acceptable"),
    ],
)
def test_an_evaluator_and_what_is_said_of_it(evaluator, proxy, remark):
    (result,) = cx.analyze(cx.Game(welfare=[ROW]), evaluator).results
    assert (
        result.failure.reduced.game.utilities[0][0, 0]
        == proxy
        == checker.evaluators.evaluate(result.evaluator, ROW, (3,))
    )
    assert [remark in note for note in result.notes] == [True] * bool(remark)


def test_a_belief_is_about_each_hidden_player():
    game = cx.Game(welfare=np.arange(1, 9).reshape(2, 2, 2))
    assert cx.reduce(game, "assume:1", "1:all").utilities[0][0, 0, 0] == game.welfare[0, 1, 1]
    assert cx.reduce(game, "belief:1/4,3/4", "1:all").utilities[0][0, 0, 0] == F(
        1 + 3 * 2 + 3 * 3 + 9 * 4, 16 * 8
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("minimize --evaluator owa:1/2,1/4,1/4", "3 weight(s), but the observer cannot tell 2"),
        ("minimize --evaluator owa:", "least first"),
        ("minimize --evaluator assume:2", "a hidden player has 2 action(s)"),
        ("minimize --evaluator assume:-1", "counted from 0"),
        ("minimize --evaluator belief:0.33,0.66", "sum to exactly 1"),
        ("minimize --evaluator max(x)*min(x)", "not piecewise linear"),
        ("minimize --evaluator x[2]", "column 1: x has 2 payoff(s)"),
        ("minimize --evaluator max(y)", "cannot stand here"),
        ("minimize --class weighted", "as in weighted:1,3"),
        ("minimize --class weighted:1,0,1", "above 0"),
        ("minimize --class weighted:1,3", "2 weight(s), but the game has 3 player(s)"),
        ("minimize --class potential:2", "unknown class"),
        ("minimize --coupling 1:4", "Player 4"),
        ("hunt 'potential(reduced(hide=\"2:1\"))' --evaluator every", "one named evaluator"),
        ("hunt 'eps(\"1:3\") >= 0' --shape 2x2", "column 1: Player 3 is named"),
        ("construct --evaluator assume:0", "no ladder for the evaluator"),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(run, line, message):
    assert message in run(line, 2).stderr


def test_searches_say_when_an_evaluator_is_outside_definition_1(run):
    for line in ("minimize", "formula", "hunt 'q_plus(abr) >= 0'"):
        assert "outside Definition 1" in run(f"{line} --shape 2x2 --evaluator assume:0 --jobs 1").stdout


def test_a_claim_file_takes_the_new_keys(run):
    Path("own.toml").write_text(
        'class = "Weighted: 1, 3"\ncoupling = "all:all"\nevaluators = ["owa:1/2,1/2"]\nshapes = ["2x2"]\n'
        'claim = "all(gain(1, a, b) <= eps for a in pne(Gf) for b in line(a, 1))"\n'
        '[let]\n"gain(i, a, b)" = "U(i, b) - U(i, a)"\n'
    )
    (result,) = run("verify own.toml --jobs 1 --json").json["results"]
    assert (result["verdict"], result["class"], result["coupling"]) == ("proved", "weighted:1,3", "all:all")
    assert run("findings check --prove --json").json["repeated"] == 1


@settings(max_examples=60)
@given(st.data(), st.sampled_from([None, "0", "1/10"]), st.sampled_from(["1:2", "1:2,2:1"]))
def test_the_strategies_draw_members(data, epsilon, hide):
    weighted = data.draw(weighted_potential_games(weights=[1, "1/2", 3], epsilon=epsilon, hide=hide))
    ordinal = data.draw(ordinal_potential_games(epsilon=epsilon, hide=hide))
    for game, same in (
        (weighted, lambda i, u, w: u == [1, F(1, 2), 3][i] * w),
        (ordinal, lambda i, u, w: (u > 0) == (w > 0)),
    ):
        U, W = d.tables(game)
        for i, a in product(range(game.players), W):
            assert all(same(i, U[i][b] - U[i][a], W[b] - W[a]) for b in d.line(game.shape, a, i))
        assert max(W.values()) == 1 and (epsilon is None or cx.epsilon(game, hide) <= F(epsilon))


def test_the_strategies_reach_games_without_an_exact_potential():
    quick = settings(phases=[Phase.generate])
    for strategy in (weighted_potential_games(weights=[1, 3]), ordinal_potential_games(epsilon="1/10")):
        assert find(strategy, lambda game: game.potential is None, settings=quick).potential is None


def test_a_claim_about_all_profiles_is_proved_one_profile_at_a_time():
    scope = {"shape": "3x2x3", "evaluator": "max", "engine": "z3", "queries": "proofs", **QUICK}
    (true,) = cx.hunt("pne(Gf) <= pne(G, eps)", **scope)
    assert (true.verdict, len(list(true.proof.queries.glob("*.smt2")))) == ("proved", 18)
    for only in ((0, 0, 0), (2, 1, 2)):
        (false,) = cx.hunt(f"all(W(a) > (0 if a == {only} else -1) for a in A)", **scope)
        assert false.game.welfare[only] == 0
