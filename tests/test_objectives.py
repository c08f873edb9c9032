"""Any objective: in `minimize`, `maximize`, `frontier` and `formula`, and in the archive."""

import csv
import json
import shlex
from fractions import Fraction as F
from pathlib import Path

import pytest

import cxsearch as cx
import definitions as d
from cxsearch import checker
from cxsearch.formats.json_game import from_json
from cxsearch.games.graphs import graphs, symmetries

QUICK = {"jobs": 1, "save": False}
REGRET = "max(regret(a, G) for a in pne(Gf))"


def test_a_supremum_from_the_command_to_the_archive(run):
    line = f"maximize '{REGRET}' --shape 2x3 --evaluator mean --jobs 1"
    (result,) = run(f"{line} --queries proofs --json").json["results"]
    assert [result[key] for key in ("value", "upper_bound", "supremum", "attained")] == ["2/15"] * 3 + [True]
    assert "infimum" not in result and result["epsilon"] == "1/10"
    U, _ = d.tables(from_json(result["game"]))
    after = d.pne((2, 3), d.reduced((2, 3), U, d.EVALUATORS["mean"], [(0, 1)]))
    assert max(d.regret((2, 3), U, a) for a in after) == F(2, 15)
    assert f"({REGRET}) <= 2/15" in (Path(result["proof"]["queries"]) / "README.md").read_text("utf-8")
    assert run("findings check --prove --json").json["repeated"] == 2
    assert "supremum 2/15, attained" in run("findings list").stdout
    run("report")
    assert "supremum 2/15" in Path("report.html").read_text("utf-8")
    finding = json.loads(Path(result["finding"]).read_bytes())
    # Its own command finds nothing new.
    (again,) = run(shlex.join(shlex.split(finding["provenance"]["command"])[1:]) + " --json").json["results"]
    assert again["finding"] == result["finding"]
    for part, key, false in (("provenance", "upper_bound", "1/10"), ("subject", "maximize", False)):
        with pytest.raises(checker.Rejected):
            checker.check(finding | {part: finding[part] | {key: false}})
    proof = json.loads((path := Path(result["proof"]["finding"])).read_bytes())
    path.write_text(
        json.dumps(
            proof
            | {
                "game": None,
                "shows": proof["shows"] | dict.fromkeys(["supremum", "attained"]) | {"upper_bound": "1/8"},
            }
        )
    )
    assert "the bound is false" in run(f"findings check --prove {path}", 1).stdout


@pytest.mark.parametrize(
    ("search", "objective", "options", "extremum", "attained"),
    [
        (cx.minimize, "q_minus(abr)", {}, F(9, 10), False),
        (cx.minimize, "poa(G)", {}, 0, True),
        (cx.minimize, "eps", {"where": "q_minus(abr) <= 1/2"}, F(1, 2), False),
        (cx.minimize, "1/(1 + abs(U(1, (0, 0))))", {}, 0, False),
        (cx.minimize, "W[0, 0] - W[1, 1] - k", {"let": {"k": "players"}}, -3, True),
        (cx.maximize, "mpd(G, Gf)", {"evaluator": "mean", "epsilon": "3"}, 1, True),
        (cx.maximize, "(1 - q_plus(ss))/eps", {}, 2, True),
        (cx.maximize, "W[0, 0] * (1 - W[0, 0])", {}, F(1, 4), True),
        (cx.maximize, "regret((0, 0))**2", {}, 1, True),
        (cx.maximize, "len(abr(Gf) - abr(G))", {"evaluator": "every"}, 3, True),
        (cx.maximize, "gap(G)", {"where": "gap(G) < 1/3"}, F(1, 3), False),
    ],
)
def test_exact_extrema(search, objective, options, extremum, attained):
    (result,) = search(objective, **{"shape": "2x2", "evaluator": "max", **options}, jobs=1)
    assert (result.extremum, result.attained, result.unsaved) == (extremum, attained, None)
    assert abs(result.value - extremum) <= F(1, 200) * (not attained)


@pytest.mark.parametrize(
    ("search", "objective"),
    [(cx.maximize, "q_minus(abr)"), (cx.minimize, "U(2, (0, 0))"), (cx.maximize, "1/eps")],
)
def test_an_unbounded_objective_is_reported_as_such(search, objective):
    (result,) = search(objective, shape="2x2", epsilon=1, evaluator="max", jobs=1)
    assert (result.unbounded, result.bound, result.extremum, result.notes) == (True, None, None, ())
    assert abs(result.value) >= 100 and "unbounded" in result._repr_html_()


def test_epsilon_and_the_evaluators_matter_only_where_a_link_fails():
    (plain,) = cx.maximize("eps", shape="2x2", game_class="identical", **QUICK)
    assert (plain.evaluator, plain.epsilon, plain.supremum) == (None, None, 1)
    bounded = cx.maximize("eps + 0*poa(Gf)", shape="2x2", game_class="identical", **QUICK)
    assert [(r.epsilon, r.supremum) for r in bounded] == [(F(1, 10), F(1, 10))] * 4
    (lifted,) = cx.minimize("poa(Gf)", shape="2x2", epsilon="any", evaluator="min", **QUICK)
    assert lifted.epsilon is None


def test_what_cannot_be_settled_ends_with_numbers_fit_to_save():
    (result,) = cx.maximize("eps**2", shape="2x2", game_class="general", engine="z3", work=2, jobs=1)
    assert (result.supremum, result.unsaved) == (None, None) and result.value > 10**6
    (result,) = cx.maximize("mpd(G, Gf)", shape="2x2", evaluator="every", **QUICK)
    assert result.value is None and "name single evaluators" in result.notes[0]


def test_a_function_is_an_objective_that_is_never_proved():
    (result,) = cx.maximize(lambda game: len(cx.pne(game)), shape="2x2", target=4, work=5)
    assert (result.value, result.upper_bound) == (4, None)
    assert "python:<lambda>" in checker.check(json.loads(result.finding.read_bytes()))[0]


def test_a_frontier_of_an_objective(run):
    line = "frontier --objective 'len(strict_pne(G))' --maximize --jobs 1"
    results = run(f"{line} --max-profiles 8 --csv f.csv --plot f.svg --json").json["results"]
    assert [r["supremum"] for r in results] == ["2"] * 5 + ["4"]
    assert [row["supremum"] for row in csv.DictReader(Path("f.csv").read_text().splitlines())] == [
        "2"
    ] * 5 + ["4"]
    shown = run(f"{line} --target 3 --players 2 --max-profiles 9").stdout
    assert "value ≥ 3: the smallest shape found is 3x3" in shown and "Proved unable: 2x2, 3x2" in shown


@pytest.mark.parametrize(
    ("objective", "options", "pieces"),
    [
        ("mpd(G, Gf)", {"game_class": "general"}, ["0", "eps"]),
        ("q_minus(abr)", {}, ["1", "1/(1 - 2*eps)", "unbounded"]),
        (REGRET, {"shape": "2x3", "evaluator": "mean"}, ["0", "4*eps/3", "2/3"]),
    ],
)
def test_a_formula_for_a_supremum(run, objective, options, pieces):
    scope = {"shape": "2x2", "evaluator": "max", **options}
    (result,) = cx.formula(objective=objective, maximize=True, **scope, jobs=1)
    assert result.proved and [piece.words for piece in result.pieces] == pieces
    (exact,) = cx.maximize(objective, epsilon="3/17", **scope, **QUICK)
    assert result.piece_at("3/17").supremum.at(F(3, 17)) == exact.supremum
    assert run("findings check --prove --json").json["repeated"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("minimize 'pne(G)'", "objective, column 1: expected a number"),
        ("minimize eps --measure q-plus", "not both"),
        ("maximize 'W[0, 0]'", "has 2 action(s), but the shape 2x2x2"),
        ("formula --objective 'eps*eps'", "ratio of two lines"),
        ("formula --objective eps --let eps=1", "function of eps"),
        ("frontier --graphs all --hide 1:2", "neither hide nor target"),
        ("frontier --graphs all --graphs 1:2", "give all, or"),
        ("frontier --graphs all --players 5", "the limit is 4 players"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(run, line, message):
    assert message in run(line, 2).stderr


def test_the_graphs_are_counted_up_to_relabelling():
    def count(shape, kept=()):
        return len(graphs(len(shape), list(symmetries(shape, kept))))

    # The directed graphs on 2, 3 and 4 unlabelled nodes, less the empty one.
    assert [count((2,) * players) for players in (2, 3, 4)] == [2, 15, 217]
    # By Burnside's lemma: (64 + 8) / 2 classes if two players are alike.
    assert count((3, 2, 2)) == count((2, 2, 2), [((0, 1), (1, 0))]) == 35
    assert count((2, 3, 4)) == 63


def test_graphs_are_ranked_and_drawn(run):
    line = "frontier --graphs all --evaluator max --jobs 1 --json"
    results = run(f"{line} --epsilon 1/100 --plot g.svg").json["results"]
    losses = {r["hide"]: F(r["loss"]) for r in results if r["infimum"]}
    assert len(losses) == 15 and list(losses.values()) == sorted(losses.values(), reverse=True)
    assert (losses["1:2"], losses["1:2,1:3,2:3"]) == (2, 3)
    assert Path("g.svg").read_text("utf-8").count('id="caption"') == 6
    # Weights tell the players apart, so no graph stands for another.
    weighted = run(f"{line} --class weighted:1,3").json["results"]
    assert {r["hide"] for r in weighted} == {"1:2", "2:1", "1:2,2:1"}


def test_a_coupling_holds_all_graphs_to_one_bound():
    results = cx.frontier(graphs=["none", "1:2"], coupling="all:all", shape="2x2", evaluator="min", **QUICK)
    assert [(r.hide, r.infimum) for r in results] == [("1:2", F(9, 10)), ("none", 1)]
    assert all(cx.epsilon(r.game, "all:all") <= F(1, 10) for r in results)
