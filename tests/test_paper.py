"""What is written for a paper says what was proved and no more, and compiles."""

import re
import shutil
import subprocess
from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cxsearch as cx
from cxsearch.formats.latex_text import sentence
from cxsearch.report.grid import grid
from test_frontier_plot import cell, settled

SHIPPED = Path(__file__).parents[1] / "findings"


def test_a_table_keeps_settled_entries_apart_from_open_ones():
    results = [
        *(settled("2x2", F(4, 5), evaluator=name, attained=True) for name in ("max", "min")),
        settled("2x2", F(4, 5), evaluator="mean", attained=False, value=F(9, 10)),
        *(cell("2x3", name, bound=F(1, 4), value=F(3, 4)) for name in ("max", "min")),
        cell("2x3", "mean", value=F(1, 2)),
        *(cell("2x4", name, bound=F(1, 8)) for name in ("max", "min")),
        settled("2x4", F(1), evaluator="mean"),
        cell("2x5", "mean", empty=True),
    ]
    table, key = grid(results)
    assert [" | ".join(row).replace("\u00a0", " ") for row in table.rows] == [
        "shape | ε | max, min | mean",
        "2x2 | 1/10 | 4/5* (2ε) | 4/5 (2ε)",
        "2x3 | 1/10 | open, 1/4 to 3/4 | open, ≤ 1/2",
        "2x4 | 1/10 | open, ≥ 1/8 | 1? (0)",
        "2x5 | 1/10 |  | no game",
    ]
    assert all(word in key.heading for word in ("star", "question mark", "open entry"))


def test_an_open_maximum_lies_above_its_witness():
    (result,) = cx.maximize(
        lambda game: game.welfare.max(), shape="2x2", work=0.05, engine="hypothesis", save=False
    )
    assert grid([result])[0].rows[1] == ["2x2", "open, ≥ 1"]


def test_mathematics_is_set_as_such():
    assert sentence("For 0 < ε ≤ 1/2, a 2x3 game has Q⁻ = −1, and 5,202 rows.") == (
        r"For $0 < \varepsilon  \leq  1/2$, a $2\times 3$ game has $Q^- = -1$, and 5,202 rows."
    )


@given(
    st.lists(st.sampled_from([*"\\{}$&#^_~% *<=(1.,-", "ε", "W", "U₁", "⁻", "min(", "input", "2x2"])).map(
        "".join
    )
)
def test_no_text_becomes_a_command(text):
    latex = sentence(text)
    assert set(re.findall(r"\\([a-z]+)", latex)) <= {"textbackslash", "varepsilon", "min", "times"}
    bare = re.sub(r"\\.", "", latex)
    assert not set(bare) & set("&#%") and bare.count("$") % 2 == 0 and bare.count("{") == bare.count("}")


def test_a_game_is_printed_with_its_proxies_best_replies_and_path(run):
    run("analyze introduction --evaluator max --out a.tex")
    cx.export(cx.analyze(cx.paper_game("introduction"), "max"), "b.tex")
    text = Path("a.tex").read_text()
    assert text == Path("b.tex").read_text() and r"{$\tilde U_{1}$, at $a_{3} = 0$}" in text
    assert r"& 1 & $10/29^*$ \\" in text and "(1, 0, 1) & $W = 5/29$ & Player 3 moves" in text


def test_a_table_names_no_file_and_is_the_same_for_any_seed(run):
    line = "minimize --shape 2x2 --evaluator max --evaluator min --jobs 1 --queries for-the-referee"
    for seed in (1, 2):
        run(f"{line} --seed {seed} --out {seed}.tex --out {seed}.csv")
    text = Path("1.tex").read_text()
    assert text == Path("2.tex").read_text() and r"$9/10$~$(1\varepsilon )$" in text
    assert "findings" not in text and "referee" not in text and ",9/10," in Path("1.csv").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("formula --out f.csv", "end the name in .tex, .png"),
        ("hunt 'eps < 1' --out h.pdf", "end the name in .tex"),
        ("minimize --out a.tex --out ./a.tex", "named twice"),
        ("construct --epsilon 1/4 --epsilon 1/5 --out g.nfg", "holds one game"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_the_search(run, line, cause):
    assert cause in run(line, 2).stderr and not list(Path().iterdir())


@pytest.mark.parametrize("wrong", [(), "text", cx.Game(welfare=[1]), [settled("2x2", F(1)), None]])
def test_only_results_are_exported(wrong):
    with pytest.raises(cx.InputError, match="export takes"):
        cx.export(wrong, "x.tex")


def test_a_theorem_that_fails_its_check_is_not_printed(run):
    (source, *_) = sorted(SHIPPED.glob("certificate-*"))
    Path("bad.json").write_text(
        re.sub(r'"value": "[^"]*"', '"value": "1/777"', source.read_text("utf-8")), "utf-8"
    )
    assert (
        "fails its check" in run("findings export bad.json --out t.tex", 1).stderr
        and not Path("t.tex").exists()
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_each_file_compiles_alone_and_inside_a_paper(run):
    for kind in ("formula", "construction", "certificate", "theorem-12-one-link"):
        run(f"findings export {min(SHIPPED.glob(f'{kind}-*'))} --out {kind}.tex")
    cx.export([settled((2, k), F(1, k)) for k in range(2, 70)], "long.tex")
    inputs = "".join(rf"\input{{{path.stem}}}" for path in Path().glob("*.tex"))
    opening = r"\documentclass{article}\usepackage{graphicx}\begin{document}"
    Path("paper.tex").write_text(opening + inputs + r"\typeout{went on}\end{document}")
    for name in ("long", "paper"):
        done = subprocess.run(
            ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", name], capture_output=True
        )
        assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout
    assert b"went on" in done.stdout


def test_results_of_different_questions_never_share_a_table():
    scope = {"shape": "2x2", "evaluator": "max", "jobs": 1, "save": False}
    cx.export(cx.minimize(**scope) + cx.minimize(game_class="identical", **scope), "both.tex")
    potential, identical = Path("both.tex").read_text().split("over identical games")
    assert "over potential games" in potential and "$9/10$" in potential and "9/10" not in identical


def test_evaluators_of_one_name_keep_their_own_entries():
    results = [cell("2x2", lambda x: x[0], value=F(1, 2)), cell("2x2", lambda x: x[-1], value=F(3, 4))]
    assert grid(results)[0].rows[1][2:] == ["open, ≤ 1/2", "open, ≤ 3/4"]


def test_the_report_keeps_apart_objectives_that_differ_only_in_a_let_name(run):
    for k in (1, 2):
        run(f"maximize 'k*mpd(G, Gf)' --let k={k} --shape 2x2 --shape 2x3 --evaluator max --jobs 1")
    run("report")
    html = Path("report.html").read_text("utf-8").split('id="comparisons"')[1].split('id="findings"')[0]
    first, second = html.split("<h3>")[1:]
    assert "k = 1" in first and "<td>1/10*</td>" in first and "k = 2" in second and "<td>1/5*</td>" in second


def test_several_analyses_are_not_exported_as_the_first():
    with pytest.raises(cx.InputError, match="export takes"):
        cx.export([cx.analyze(cx.paper_game("introduction"))] * 2, "x.tex")


def test_a_plot_or_a_csv_whose_labels_would_fit_only_some_results_is_refused():
    scope = {"shape": "2x2", "evaluator": "max", "jobs": 1, "save": False}
    with pytest.raises(cx.InputError, match="different questions"):
        cx.export(cx.formula(**scope) + cx.formula(game_class="identical", **scope), "f.svg")
    with pytest.raises(cx.InputError, match="different columns"):
        cx.export(cx.minimize(**scope) + cx.maximize("mpd(G, Gf)", **scope), "m.csv")
    assert not list(Path().iterdir())
