"""Reading claims, and their exact values."""

from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxsearch as cx
from cxsearch.catalog.statements import catalogue, resolve
from cxsearch.concepts.quality import Failure
from cxsearch.errors import LimitError, ShapeError
from cxsearch.language import tree
from cxsearch.language.evaluate import Evaluation
from cxsearch.language.expand import expand
from cxsearch.language.parse import parse

GAME = cx.Game(welfare=[[1, 0], ["3/5", "3/5"]])
PENNIES = cx.Game([[[1, 0], [0, 1]], [[0, 1], [1, 0]]], [[1, 0], [0, 0]])


def value(text, game=GAME, **let):
    return Evaluation(Failure(game, "min"))(expand(parse(text, let, tree.Node), game.shape))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2 == 0.3", True),
        ("1e-1 * 1_0", 1),
        ("-eps / 3 + profiles * players - actions(2)", F(17, 3)),
        ("q_minus(abr)", F(3, 5)),
        ("q_plus('ss')", F(3, 5)),
        ("best(pne(G)) - worst(pne(G))", F(2, 5)),
        ("len(pne(G) - optima)", 1),
        ("len(pne(G) & pne(Gf) | strict_pne(G))", 2),
        ("optima < pne(G) <= abr(G) | pne(G)", True),
        ("pne(G) != optima", True),
        ("mpd(G, Gf)", 1),
        ('best(ss(reduced("max", "1:2")))', 1),
        ("max(1, 2, abs(-3)) - min(eps, 1/2)", F(5, 2)),
        ("0 < eps < 1", False),
        ("ε ≥ 1 − 0·2", True),
        ("aligned(Gf) or best_reply_paths_end(G) or not weakly_acyclic(Gf)", False),
        ("implies(False, 1/0 > 0)", True),
        ("W[1, 0] + W(1, 1) + W((0, 0))", F(11, 5)),
        ("U(1, (0, 0), Gf) - U(2, (1, 0))", F(-3, 5)),
        ("sum(a[1] + 2*a[2] for a in A if W(a) < 1)", 6),
        ("{a for a in A if (0, 0) in line(a, 1)} == {(0, 0), (1, 0)}", True),
        ("argmax(W(a) for a in profiles) == optima", True),
        ("(0, 1) ∈ A ∩ pne(G)", False),
        ("mean(W(a) > 0 for a in A)", F(3, 4)),
        ("max((W(a) for a in A if W(a) > 1), default=7)", 7),
        ("2**(players - 3) + eps**2", F(3, 2)),
        ("1 if players > 2 and W[0, 0, 0] > 0 else 2", 2),
        ('eps("2:1")', F(3, 5)),
        ("poa(G) + pos(G)", F(8, 5)),
    ],
)
def test_values(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("U", None),
        ("not U", None),
        ("U or True", True),
        ("U or False", None),
        ("U and False", False),
        ("U and True", None),
        ("implies(U, True)", True),
        ("q_minus(abr) >= 0", None),
        ("max(1, best(pne(G))) >= 0", None),
        ("max(W(a) for a in pne(G)) > 0", None),
        ("all(False for a in pne(G))", True),
        ("all(U or W(a) == 1 for a in A)", None),
        ("any(U or W(a) == 1 for a in A)", True),
        ("(1 if U else 1) == 1", None),
        ("(1 if eps >= 0 else 1/0) == 1", True),
        ("len({a for a in A if U}) >= 0", None),
    ],
)
def test_undefined_terms_follow_three_valued_logic(text, expected):
    assert value(text, PENNIES, U="best(pne(G)) > 0") is expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q_pluss(ss) >= 1", "column 1: unknown function 'q_pluss'; did you mean 'q_plus'"),
        ("1 <= epsilon", "column 6: unknown name 'epsilon'; did you mean 'eps'"),
        ("len(pne(gf)) > 0", "did you mean 'Gf'"),
        ("q_plus(sss) > 0", "did you mean 'ss'"),
        ("pne(G) >= 1", "expected a set, but '1' is a number"),
        ("eps", "expected a test"),
        ("len(G) > 0", "expected a set, but 'G' is a game"),
        ("aligned(G)", "a reduced game"),
        ("eps = 1", "equality is written =="),
        ("eps ^ 2 > 0", "** for a power"),
        ("implies(True, pne(G))", "write != {}"),
        ("U_1((0, 0)) > 0", "written U(1, a)"),
        ("U[1, 0] > 0", "written U(i, a)"),
        ("W(a) > 0", "bind it with `for a in"),
        ("all(W(a) for a in A)", "column 5: expected a test"),
        ("all(W(i) > 0 for i in N)", "column 7: expected a profile, but 'i' is a number"),
        ("all(a[0] == 0 for a in A)", "column 7: a player is a whole number, counted from 1"),
        ("all(a < b for a in A for b in A)", "== and != only"),
        ("all(True for a, b in A)", "takes one name"),
        ("max(W) > 0", "takes a generator"),
        ("argmax(1 for i in N) == A", "one `for`, over profiles"),
        ("regret(G) > 0", "expected a profile"),
        ("pne(G, 1, 2) == A", "do not fit pne(X) or pne(X, tolerance)"),
        ("pne(G, X=G) == A", "do not fit"),
        ("eps(1) > 0", "in quotes"),
        ("mean(" * 20 + "1" + " for a in A)" * 20 + " > 0", "10,000"),
        ("__import__('os').mkdir('ran')", "outside the claim language"),
        ("open('ran', 'w')", "unknown function"),
        ("G.shape == 1", "outside the claim language"),
        ("eps > 0 # and eps < 0", "'#'"),
        ("len(pne(reduced('every'))) > 0", "family"),
        ("actions(0) > 1", "counted from 1"),
        ("eps < 1e999999999", "1,000 digits"),
        ("eps < " + "9" * 5000, "1,000 digits"),
        ("not " * 101 + "True", "100 levels"),
        ("(" * 101 + "True" + ")" * 101, "100 levels"),
        ("(" * 3000 + "True" + ")" * 3000, "100 levels"),
        ("-" * 9000 + "1 > 0", "100 levels"),
        ("eps > 0 and " * 1000 + "True", "10,000"),
        ("", "empty"),
    ],
    ids=lambda x: x[:24],
)
def test_a_bad_claim_is_refused_with_its_cause(text, message):
    with pytest.raises(cx.InputError) as error:
        parse(text)
    assert message in str(error.value)
    assert not Path("ran").exists()


def test_let_names_cannot_loop_or_explode():
    with pytest.raises(cx.InputError, match="itself"):
        parse("a > 0", {"a": "b", "b": "a"})
    with pytest.raises(cx.InputError, match="10,000"):
        parse("a0 > 0", {f"a{k}": f"a{k + 1} * a{k + 1}" for k in range(40)} | {"a40": "2"})
    with pytest.raises(cx.InputError, match="10,000"):
        parse("f(" * 30 + "2" + ")" * 30 + " > 0", {"f(x)": "x * x"})
    with pytest.raises(cx.InputError, match="100 levels"):
        parse("f(f(f(2))) > 0", {"f(x)": "-" * 40 + "x"})
    for let in ({"f(x, x)": "x"}, {"f": "1", "f(x)": "x"}, {"f(1)": "1"}, {"2k": "1"}):
        with pytest.raises(cx.InputError, match="let: "):
            parse("True", let)


def test_names_shadow_the_built_in_ones_and_are_not_captured():
    assert value("gap + A", gap="1/2", A="2") == F(5, 2)
    assert value("gap(G)", **{"gap(X)": "gap(X) + 1"}) == value("gap(G)") + 1
    # A built-in function keeps its meaning whatever the user calls U, N or line.
    assert value("regret((0, 1))", U="1", N="2", line="3") == 1
    assert value("sum(eps for eps in N)") == 3
    assert value("sum(f(a) for a in A)", **{"f(b)": "sum(W(b) for a in A)"}) == 4 * value(
        "sum(W(a) for a in A)"
    )
    with pytest.raises(cx.InputError, match="let f, column 3: unknown name 'a'"):
        value("sum(f for a in A)", f="W(a)")


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("W[0, 2] > 0", ShapeError, "column 6: Player 2 has no action 2"),
        ("W[0, -1] > 0", ShapeError, "no action -1"),
        ("W[0, 0, 0] > 0", ShapeError, "3 action(s), but the shape 2x2 has 2 player(s)"),
        ("all(U(i + 1, a) > 0 for a in A for i in N)", ShapeError, "column 7: there is no Player 3"),
        ("W[0, 1/2] > 0", ShapeError, "whole number"),
        ("2**eps > 0", cx.InputError, "column 4: an exponent must be fixed by the shape"),
        ("W[0, len(optima)] > 0", cx.InputError, "depends on the payoffs"),
        ("9**9**9 > 0", LimitError, "20,000 digits"),
        ("(eps**20)**20 > 0", LimitError, "degree 100"),
        ("0 < sum(k for k in range(10**9))", LimitError, "column 5: written out on the shape 2x2"),
        ("all(True" + " for a in A" * 12 + ")", LimitError, "100,000 terms"),
    ],
    ids=lambda x: str(x)[:24],
)
def test_what_does_not_fit_the_shape_is_refused_at_its_place(text, kind, message):
    with pytest.raises(kind) as error:
        expand(parse(text), (2, 2))
    assert message in str(error.value) and "^" in str(error.value)


CLAIMS = [statement.claim.test.text for statement in catalogue()]


@settings(max_examples=500)
@given(st.sampled_from(CLAIMS), st.data())
def test_mutated_text_gives_a_value_or_a_clear_error(text, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    filler = data.draw(
        st.text(max_size=3) | st.sampled_from([*"()-*/,.'\"<=>&|", "not ", "1j", "0x1", *CLAIMS])
    )
    try:
        outcome = Evaluation(Failure(GAME, "max"))(
            expand(parse(text[:start] + filler + text[end:], {"k": "5", "e": "1/4"}), GAME.shape)
        )
    except cx.InputError as error:
        outcome = str(error)
    assert outcome in (True, False, None) or len(outcome) > 10


CLEAN = """name = "é"
class = "identical"
evaluators = ["max"]
epsilon = "1/10"
claim = "eps < k"
let = { k = "1/2" }
"""


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\n\n" + CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("class", "Class").replace("identical", "IDENTICAL").replace("max", "Max"),
        CLEAN.replace('"1/10"', "0.1"),
        CLEAN.replace('"1/10"', "1e-1"),
        CLEAN.replace('evaluators = ["max"]', 'evaluator = "max"'),
        CLEAN.replace('"eps < k"', '"""\neps\n  < k\n"""'),
    ],
)
def test_files_as_people_save_them(saved):
    Path("clean.toml").write_bytes(CLEAN.encode())
    Path("saved.toml").write_bytes(saved.encode())
    assert resolve("saved.toml") == resolve("clean.toml")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + 'asume = "True"', "did you mean 'assume'"),
        (CLEAN + 'exists = "True"', "exactly one"),
        (CLEAN + 'CLASS = "general"', "twice"),
        (CLEAN + 'expect = "yes"', "holds, fails"),
        ("claim = ", "line 1|end of document"),
        ("claim = 3", "text"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(content, message):
    Path("bad.toml").write_bytes(content.encode())
    with pytest.raises(cx.InputError, match=rf"bad\.toml: .*({message})"):
        resolve("bad.toml")


def test_a_misspelled_catalogue_name():
    with pytest.raises(cx.InputError, match="did you mean 'theorem-13'"):
        resolve("theorem-31")
