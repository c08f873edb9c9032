"""Formulas in ε: against known ones, against `minimize`, and their symbolic games against the definitions."""

import copy
import json
from dataclasses import replace
from fractions import Fraction as F
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cxsearch as cx
import definitions as d
from cxsearch import checker
from cxsearch.archive.formula_finding import piece_json
from cxsearch.problem.bound import ANYTHING
from cxsearch.problem.conclusions import PieceEvidence, piecewise
from cxsearch.problem.formulas import Piece, lower_envelope
from cxsearch.problem.proof import Exclusion
from cxsearch.problem.symbolic import Affine, Curve, Interval

QUICK = {"jobs": 1, "save": False}
KEYS = ("measure", "concept", "game_class", "evaluator", "shape", "where")
KNOWN = {
    ("q-minus", "abr", "potential", "max", "2x2x2", None): ("1 - 2*eps", F(1, 2), False),
    ("q-minus", "pne", "potential", "max", "2x2x2", None): ("(1 - 2*eps)/(1 - eps)", F(1, 2), False),
    ("q-plus", "ss", "potential", "mean", "3x3", None): ("1 - 7*eps/3", F(3, 7), True),
}
OTHERS = [
    ("q-minus", "abr", "identical", "mean", "2x3", None),
    ("q-minus", "abr", "potential", "every", "2x2x2", None),
    ("q-plus", "ss", "identical", "hurwicz:1/3", "2x2x2", None),
    ("q-plus", "abr", "marginal", "min", "2x2", None),
    ("q-minus", "ss", "potential", "max", "2x2", "eps >= 1/4"),
]


@cache
def formula(case):
    (result,) = cx.formula(**dict(zip(KEYS, case, strict=True)), **QUICK)
    return result


def random_epsilons(piece, rng, count):
    inner = [piece.interval.share(F(rng.randint(1, 96), 97)) for _ in range(count)]
    return sorted(
        {
            x
            for x in (*inner, piece.interval.low, piece.interval.high)
            if x is not None and x in piece.interval
        }
    )


@pytest.mark.parametrize("case", KNOWN)
def test_the_known_formulas(case):
    text, bend, attained = KNOWN[case]
    assert formula(case).proved
    assert [(str(p.interval), str(p.infimum), p.attained) for p in formula(case).pieces] == [
        ("eps == 0", "1", True),
        (f"0 < eps <= {bend}", text, attained),
        (f"eps > {bend}", "0", attained),
    ]


@pytest.mark.parametrize("case", [*KNOWN, *OTHERS])
@pytest.mark.slow
def test_a_formula_agrees_with_minimize_at_random_epsilons(case):
    rng = Random(str(case))
    for piece in formula(case).pieces:
        assert piece.proved
        for eps in random_epsilons(piece, rng, 2):
            (least,) = cx.minimize(**dict(zip(KEYS, case, strict=True)), epsilon=eps, **QUICK)
            assert (least.infimum, least.attained) == (
                piece.infimum and piece.infimum.at(eps),
                piece.attained,
            )
            assert least.empty == (piece.infimum is None)


@pytest.mark.parametrize("case", [*KNOWN, *OTHERS])
def test_the_printed_games_are_witnesses(case):
    measure, concept, game_class, evaluator, *_ = case
    rng, f = Random(str(case)), evaluator.replace("every", "min")
    for piece in (piece for piece in formula(case).pieces if piece.game):
        shown = piece_json(piece)["game"]
        for eps in random_epsilons(piece, rng, 3):
            most = min((checker.operators.arithmetic(x, eps=eps) for x in shown["delta_below"]), default=0)
            assert most > 0 or not shown["delta_below"]
            for delta in (most * F(999, 1000), most / 10**9):
                number = np.vectorize(
                    lambda x, at={"eps": eps, "delta": delta}: checker.operators.arithmetic(x, **at), [object]
                )
                game = cx.Game(list(number(shown["utilities"])), number(shown["welfare"]))
                assert game.normalisation.scale == 1 and cx.in_class(game, game_class)
                assert d.epsilon(game.shape, d.tables(game)[0], [(0, 1)]) <= eps
                q = (cx.q_minus if measure == "q-minus" else cx.q_plus)(game, f, concept)
                assert (q == piece.infimum.at(eps)) is piece.attained
            assert 0 <= q - piece.infimum.at(eps) < F(1, 10**6)


def test_a_witness_has_no_ties_where_that_costs_nothing():
    game = formula(list(KNOWN)[1]).piece_at("1/10").game.at(F(1, 10))
    U, W = d.tables(game)
    assert list(W.values()).count(1) == 1
    for V in (U, d.reduced(game.shape, U, max, [(0, 1)])):
        assert all(len(d.replies(game.shape, V, a, i)) == 1 for a in W for i in range(3))


def test_cells_that_only_have_to_be_low_are_starred():
    piece = formula(("q-minus", "abr", "identical", "mean", "3x2x3", None)).piece_at("1/10")
    assert "*" in piece.game.texts()[0] and all(piece.game.tables[0][a] == Affine() for a in piece.game.low)


fractions = st.fractions(-5, 5, max_denominator=7)


@given(fractions, fractions, fractions, fractions, fractions)
def test_an_expression_reads_back_and_means_the_same_to_the_checker(a, b, c, eps, delta):
    entry = Affine(a, b, c)
    assert Affine.parse(str(entry)) == entry
    assert checker.operators.arithmetic(str(entry), eps=eps, delta=delta) == a + b * eps + c * delta


def piece(curve, low, high, attained=False, **ends):
    return Piece(Interval(F(low), high and F(high), **ends), Curve.parse(curve), attained=attained)


def test_the_envelope_takes_the_least_curve_and_the_fewest_pieces():
    known = [
        piece("1 - eps", 0, "1/8"),
        piece("1 - eps", 0, 1),
        piece("(3 - 6*eps)/(3 - 2*eps)", "1/4", "1/2"),
        piece("0", "1/2", None),
        piece("0", 2, None, attained=True, has_low=True),
    ]
    assert [(str(p.interval), str(p.infimum), p.attained) for p in lower_envelope(known)] == [
        ("eps == 0", "None", None),
        ("0 < eps <= 1/4", "1 - eps", False),
        ("1/4 < eps <= 1/2", "(3 - 6*eps)/(3 - 2*eps)", False),
        ("1/2 < eps < 2", "0", False),
        ("eps >= 2", "0", True),
    ]
    assert sorted(Curve.parse("1 - 2*eps").crossings(Curve.parse("(1 - 3*eps)/(1 + eps)"))) == [0, 1]


def test_a_piece_rests_on_those_before_it():
    question = formula(next(iter(KNOWN))).question
    nothing, proof = Exclusion(question), Exclusion(question, ANYTHING, solver="z3")

    def second(first, own, strict=True):
        last = PieceEvidence(piece("1/2", "1/4", None), nothing, proof, True)
        result = piecewise(question, [PieceEvidence(piece(first, 0, "1/4"), nothing, own, strict), last])
        return result.pieces[1].proved, result.pieces[1].attained

    assert second("1 - 2*eps", proof) == (True, False)
    assert second("1 - 2*eps", proof, strict=False) == (True, None)
    assert (
        second("1 - 2*eps", None) == second("1 - 3*eps", proof) == second("1/4 + eps", proof) == (False, None)
    )


def test_a_false_game_is_caught_by_the_judge():
    result = formula(next(iter(KNOWN)))
    true = result.pieces[1]
    assert not list(true.faults(result.question))
    for false in (
        replace(true, curve=Curve.parse("1 - 3*eps")),
        replace(true, curve=Curve.parse("1 - eps")),
        replace(true, attained=True),
        replace(true, interval=Interval(F(0), F(1))),
    ):
        assert list(false.faults(result.question))


def test_the_command(run, archived):
    line = "formula --evaluator max --jobs 1"
    (result,) = run(f"{line} --json --plot q.svg --queries proofs --cross-check --require-proof").json[
        "results"
    ]
    assert [(p["from"], p["to"]) for p in result["pieces"]] == [("0", "0"), ("0", "1/2"), ("1/2", None)]
    for proof in (p["proof"] for p in result["pieces"]):
        assert proof["cross_checked"] and proof["finding"] == result["finding"]
        assert "false." in Path(proof["queries"], "README.md").read_text("utf-8")
    assert len({p["proof"]["queries"] for p in result["pieces"]}) == 3 and Path("q.svg").stat().st_size
    # The infimum is a claim as it stands.
    claim = f"'q_minus(abr) > {result['pieces'][1]['infimum']}' --assume 'eps > 0' --shape 2x2x2"
    assert (
        run(f"hunt {claim} --evaluator max --jobs 1 --no-save --json").json["results"][0]["verdict"]
        == "proved"
    )
    run(f"{line} --cross-check")
    assert len(archived()) == 1
    assert "1 − 2ε if 0 < ε ≤ 1/2" in run("findings list").stdout
    assert "as δ goes to 0" in run("findings show formula").stdout
    assert "1 proof(s) not repeated" in run("findings check").stdout
    assert run("findings check --prove --json").json["repeated"] == 1
    assert "depend on ε" in run("findings export formula", 2).stderr
    run("report")
    assert ">Formulas</h2>" in Path("report.html").read_text("utf-8")


def test_an_edited_formula_fails(run):
    path = Path(run("formula --evaluator max --shape 2x2 --jobs 1 --json").json["results"][0]["finding"])
    true = json.loads(path.read_text())
    for edit in (
        {"infimum": "1 - eps/2"},
        {"infimum": "1 - 2*eps"},
        {"infimum": "eps.real"},
        {"attained": True},
        {"to": "1/3"},
        {"proof": None},
        {"game": None},
    ):
        document = copy.deepcopy(true)
        document["pieces"][1].update(edit)
        path.write_text(json.dumps(document))
        run("findings check", 1)
    # With the condition struck out its games are still witnesses, so only the proof can tell.
    path.unlink()
    path = Path(
        run("formula --where 'len(pne(G)) == 1' --evaluator max --jobs 1 --json").json["results"][0][
            "finding"
        ]
    )
    path.write_text(json.dumps(json.loads(path.read_text()) | {"subject": true["subject"]}))
    run("findings check")
    assert "expected 1 - eps, actual 1 - 2*eps" in run("findings check --prove", 1).stdout


def test_a_piece_that_is_not_proved_says_so_and_is_kept(run):
    line = "formula --shape 4x2x5 --evaluator max --without levels --work 1.5 --jobs 1 --require-proof"
    (result,) = run(f"{line} --json --plot q.png", 3).json["results"]
    first = next(p for p in result["pieces"] if p["from"] == "0" != p["to"])
    assert (first["proved"], first["attained"], first["proof"]) == (False, None, None)
    assert (
        first["note"]
        and first["game"]
        and checker.operators.arithmetic(first["infimum"], eps=F(1, 100)) <= F(94, 100)
    )
    assert "at most 1 − " in run("findings show formula").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--shape 30x30", "the limit for a formula"),
        ("--engine anneal", "proves nothing"),
        ("--plot q.gif", ".png"),
    ],
)
def test_what_cannot_be_done_is_refused(run, options, cause):
    assert cause in run(f"formula {options}", 2).stderr
