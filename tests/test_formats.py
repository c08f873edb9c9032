import io
import json
import os
import shutil
import subprocess
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxsearch import Game, InputError, Labels, paper_game
from cxsearch.errors import LimitError
from cxsearch.formats import json_game, latex, nfg, npz
from cxsearch.formats.atomic import write_atomically
from cxsearch.formats.load import load
from cxsearch.formats.write import caveat, render, save

PAYOFFS = 'NFG 1 R "Café" { "Renée" "Bob" } { 3 2 }\n\n1 2\n3 4\n5 6\n7 8\n0 0\n1/2 -0.25\n'
OUTCOMES = """NFG 1 D "Café" { "Renée" "Bob" }
{ { "a" "b" "say \\"c\\"" } { "x" "y" } }
"a comment { on
two lines"
{ { "" 1, 2 } { "}" 3,4 } { "" 5 6 } { "" 7, 8 } { "last" 1/2, -.25 } }
1 2 3 4 0 5
"""
JSON = '{"title": "Café", "utilities": [[[1, 7], [3, 0], [5, 0.5]], [[2, 8], [4, 0], [6, "-1/4"]]]}'
EXPECTED = Game([[[1, 7], [3, 0], [5, "1/2"]], [[2, 8], [4, 0], [6, "-1/4"]]])
AWKWARD = ("<script>", "$x_1 & %", "=1+1", '[a] \\end{x} #^~ "é"', "*ε 中")


def loaded(name, content, **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load(name, **options)


def packed(**arrays):
    np.savez(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


def declaring(shape, descr="<i8"):
    np.lib.format.write_array_header_1_0(
        header := io.BytesIO(), {"descr": descr, "fortran_order": False, "shape": shape}
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("welfare.npy", header.getvalue())
    return buffer.getvalue()


@st.composite
def games(draw):
    shape = draw(st.lists(st.integers(1, 3), min_size=1, max_size=3))
    numbers = draw(st.sampled_from([st.integers(-3, 3), st.fractions(-2, 2), st.integers(-(2**70), 2**70)]))
    size = int(np.prod(shape)) * (len(shape) + 1)
    w, *u = np.array(draw(st.lists(numbers, min_size=size, max_size=size)), object).reshape(-1, *shape)
    return Game(u, draw(st.sampled_from([w, None, "sum"])))


@pytest.mark.parametrize("name, text", [("g.nfg", PAYOFFS), ("g.nfg", OUTCOMES), ("g.json", JSON)])
@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("\n\n " + text.replace("\n", "\n\n\t") + "\n\n").encode(),
        lambda text: text.replace("NFG 1 R", "nfg 1 r").replace("utilities", "Utilities").encode(),
        lambda text: text.replace("7", "70E-1").replace("8", "8.000").encode(),
    ],
)
def test_files_as_people_save_them(name, text, saved):
    for path in (name, name.upper(), f"{name}.txt"):
        game = loaded(path, saved(text))
        assert (game, game.normalisation, game.labels.title) == (EXPECTED, EXPECTED.normalisation, "Café")


def test_nfg_labels_are_kept():
    labels = Labels("Café", ("Renée", "Bob"), (("a", "b", 'say "c"'), ("x", "y")))
    assert loaded("g.nfg", OUTCOMES).labels == labels


@pytest.mark.parametrize(
    "word, value",
    [
        *(
            (".5", "1/2"),
            ("5.", 5),
            ("1e+15", 10**15),
            ("-0", 0),
            ("-2/4", "-1/2"),
            ("+3", 3),
            ("0.1", "1/10"),
        ),
        *(("1.0E-4", "1/10000"), ("1e-400", Fraction(1, 10**400)), ("9007199254740993", 2**53 + 1)),
        ("0.30000000000000001", Fraction(3 * 10**16 + 1, 10**17)),
    ],
)
def test_numbers_mean_what_they_say(word, value):
    game = loaded("g.nfg", f'NFG 1 R "" {{ "A" }} {{ 2 }} {word} 1')
    assert game.utilities[0][0] * game.normalisation.scale == Fraction(value)


def test_json_decimals_are_not_rounded_to_doubles():
    game = loaded("g.json", '{"welfare": [[1, 0.30000000000000001], [0.3, 0]]}')
    assert game.welfare[0, 1] - game.welfare[1, 0] == Fraction(1, 10**17)


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("g.nfg", PAYOFFS + "9", "expected 12 payoffs .* found 13"),
        ("g.nfg", PAYOFFS[:-7], "found 11"),
        ("g.nfg", PAYOFFS.replace("0.25", "0,25"), "comma in 0,25"),
        ("g.nfg", PAYOFFS.replace("5 6", "5 nan"), "line 5: payoff 'nan'"),
        ("g.nfg", PAYOFFS.replace("5 6", "5 1_0"), "line 5: payoff '1_0'"),
        ("g.nfg", PAYOFFS.replace("1/2", "1/0"), "line 8.*divides by zero"),
        ("g.nfg", PAYOFFS.replace("3 2", "3 2 1"), "2 player.* 3 have actions"),
        ("g.nfg", PAYOFFS.replace('"Bob"', '"Bob'), "never closed"),
        ("g.nfg", PAYOFFS.encode("cp1252"), "save it as UTF-8"),
        ("g.nfg", OUTCOMES.replace("0 5", "0 6"), "line 6: .*from 0 to 5"),
        ("g.nfg", OUTCOMES.replace("0 5", "0 -1"), "from 0 to 5"),
        ("g.nfg", OUTCOMES.replace("5 6", "5"), "line 5: an outcome has 1 payoff"),
        ("g.efg", 'EFG 2 R "" { "A" }', "strategic form"),
        ("g.json", "", "empty"),
        ("g.json", "[[1, 0], [0, 1]]", "JSON object"),
        ("g.json", '{"welfare": [[1, 0], [0]]}', "ragged"),
        ("g.json", '{"welfare": [[1, NaN]]}', "NaN"),
        ("g.json", '{"welfare": [[1, true]]}', "True"),
        ("g.json", '{"welfare": [[1]],\n}', "not valid JSON"),
        ("g.json", '{"welfare": [[1]], "Welfare": [[2]]}', "twice"),
        ("g.json", '{"welfare": [[1]], "utilites": [[[1]], [[1]]]}', "did you mean 'utilities'"),
        ("g.json", '{"welfare": [[1]], "tables": [[[1]], [[1]]]}', "unknown key 'tables'"),
        ("g.json", '{"welfare": [[1]], "players": ["A"]}', "1 player labels"),
        ("g.json", '{"welfare": [[1]], "format": "cxsearch-game/3"}', "format"),
        pytest.param("g.json", "[" * 100_000, "nested", id="deep"),
        pytest.param("g.json", '{"welfare": ' + "[" * 70 + "1" + "]" * 70 + "}", "nested", id="many-axes"),
        pytest.param("g.npz", packed(welfare=np.array([[Fraction(1)]])), "pickled", id="pickle"),
        pytest.param("g.npz", packed(arr_0=np.eye(2)), "unknown array 'arr_0'", id="unnamed"),
        pytest.param("g.npz", packed(welfare=np.eye(2) * 1j), "complex", id="complex"),
        pytest.param("g.npz", packed(utilities=np.zeros((2, 3, 3, 3))), "players", id="axes"),
        pytest.param("g.npz", packed(welfare=np.eye(2))[:-30], "not a readable", id="cut"),
        pytest.param("g.npz", declaring((4000, 4000)), "cut short", id="hollow"),
    ],
)
def test_bad_files_name_the_file_and_the_cause(name, content, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        loaded(name, content)


@pytest.mark.parametrize(
    "name, content",
    [
        ("g.nfg", 'NFG 1 R "" { "A" "B" } { 1000000 1000000 } 1 1'),
        ("g.nfg", 'NFG 1 R "" {' + ' "A"' * 25 + "} {" + " 1" * 25 + "}" + " 0" * 25),
        ("g.nfg", 'NFG 1 R "" { "A" } { 1 } 1e999999999'),
        ("g.json", '{"welfare": [[1e999999999]]}'),
        ("g.json", '{"welfare": [[' + "9" * 5000 + "]]}"),
        ("g.npz", declaring((10**6, 10**6))),
        ("g.npz", declaring((100, 100), "<U100000000")),
    ],
    ids=range(7),
)
def test_limits_are_refused_from_the_header(name, content):
    with pytest.raises(LimitError, match="limit"):
        loaded(name, content)


def test_npz_takes_floats_and_text():
    expected = Game(welfare=[[1, "1/10"], [0, "1/2"]])
    for table in (np.float32([[1, 0.1], [0, 0.5]]), np.array([["1", "1/10"], ["0", ".5"]])):
        assert loaded("g.npz", packed(Welfare=np.asfortranarray(table))) == expected


def test_the_welfare_rule_overrides_the_file():
    text = '{"welfare": [[1, 0], [0, 0]], "utilities": [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]}'
    assert loaded("g.json", text, welfare="sum").welfare.strings() == [["1", "5/6"], ["5/6", "1/3"]]
    assert loaded("g.json", text, welfare="potential").welfare.strings() == [["0", "2/3"], ["2/3", "1"]]


def test_a_finding_gives_its_game():
    assert loaded("f.json", f'{{"format": "cxsearch-finding/1", "game": {JSON}}}') == EXPECTED


@settings(max_examples=60)
@given(games())
def test_what_is_written_is_read_back_equal(game):
    assert json_game.read(render(game, "json")) == game
    assert npz.read(io.BytesIO(render(game, "npz"))) == game
    back, note = nfg.read(render(game, "nfg")), caveat(game, "nfg")
    assert [u * back.normalisation.scale for u in np.array(back.utilities).flat] == [
        *np.array(game.utilities).flat
    ]
    assert (back == game) == (note is None)
    assert (back.with_welfare("sum") == game != back) == ("--welfare sum" in (note or ""))


@pytest.mark.parametrize("suffix", ["json", "npz"])
def test_labels_survive(suffix):
    labels = Labels(AWKWARD[3], AWKWARD[:2], (AWKWARD, ("", "b")))
    assert save(Game(welfare=np.eye(5, 2), labels=labels), f"new/g.{suffix}") is None
    assert load(f"new/g.{suffix}").labels == labels


def test_nfg_labels_are_those_that_gambit_reads():
    given = (("a", "a", "a (2)", "", " x\n y\\"), ("é", "e"))
    game = Game(welfare=np.eye(5, 2), labels=Labels("ε − 中", ("Erdős", "Erdos"), given))
    assert "labels were changed" in save(game, "g.nfg")
    written = (("a", "a (3)", "a (2)", "Action 3", "x y[U+005C]"), ("e", "e (2)"))
    assert load("g.nfg").labels == Labels("epsilon - [U+4E2D]", ("Erdos", "Erdos (2)"), written)
    assert save(load("g.nfg"), "g.nfg") is None


@given(st.text(), st.lists(st.text(max_size=3) | st.sampled_from(AWKWARD), min_size=1, max_size=5))
def test_any_labels_are_written_for_gambit_and_a_change_is_told(title, names):
    game = Game(welfare=np.ones(len(names)), labels=Labels(title, (names[0],), (tuple(names),)))
    back = nfg.read(render(game, "nfg")).labels
    assert all(x and x.isascii() and x.isprintable() for x in (*back.players, *back.actions[0]))
    assert len(set(back.actions[0])) == len(names)
    assert (back == game.labels) == (caveat(game, "nfg") is None)


@st.composite
def mutated(draw, content):
    scraps = [b"", *(bytes([c]) for c in b'"\\{}[],/ -.e0\0\xff'), b"9" * 40, b"1e9999", b'""', b"\n{ 2 }"]
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        dropped = draw(st.sampled_from([0, 1, 1, 2, 9, len(content)]))
        content = content[:at] + draw(st.sampled_from(scraps)) + content[at + dropped :]
    return content


@pytest.mark.parametrize(
    "name, content",
    [("g.nfg", PAYOFFS), ("g.nfg", OUTCOMES), ("g.json", JSON), ("g.npz", packed(welfare=np.eye(2)))],
    ids=["payoffs", "outcomes", "json", "npz"],
)
@settings(max_examples=250)
@given(data=st.data())
def test_damaged_files_give_a_game_or_a_clear_error(name, content, data):
    try:
        game = loaded(name, data.draw(mutated(content.encode() if isinstance(content, str) else content)))
    except InputError as error:
        assert str(error).startswith(f"{name}: ") and len(str(error)) < 500
    else:
        assert json_game.read(render(game, "json")) == game


def test_latex_has_the_papers_arrangement():
    text = render(paper_game("theorem-5", "3/5"), "latex").decode()
    assert "{$W = U_{2} = U_{3}$, at $a_{3} = 0$}" in text
    # Figure 1, row 1 of U₁, at e = 1/10.
    assert "Player 1 & 1 & $4/5$ & $11/10$ & $1/2$ \\\\" in text
    assert latex.escape("<b> $x_1 & %é") == r"$<$b$>$ \$x\_1 \& \%\'{e}"
    with pytest.raises(LimitError, match="LaTeX"):
        render(Game(welfare=np.ones((101, 100), int)), "latex")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(
    "game",
    [
        Game(
            welfare=np.eye(5)[..., None],
            labels=Labels(" ".join(AWKWARD), AWKWARD[:3], (AWKWARD, AWKWARD, ("%",))),
        ),
        Game(welfare=np.arange(2400).reshape(80, 30)),
        Game(welfare=[1, 0]),
    ],
    ids=["labels", "large", "one-player"],
)
def test_latex_compiles_and_fits_the_page(game):
    save(game, "g.tex")
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "g.tex"], capture_output=True
    )
    assert run.returncode == 0 and b"Overfull" not in run.stdout, run.stdout


def test_a_failed_write_keeps_the_old_file(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save(EXPECTED, "g.json")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*g\.json"):
        write_atomically("g.json", b"new")
    assert os.listdir() == ["g.json"] and json.loads(Path("g.json").read_text()) == json_game.to_json(
        EXPECTED
    )
