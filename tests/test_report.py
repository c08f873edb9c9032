import csv
import io
import json
import re
import shlex
from fractions import Fraction
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import cxsearch as cx
from cxsearch.archive.finding import Provenance
from cxsearch.archive.store import Archive
from cxsearch.catalog.bounds import paper_bound
from cxsearch.cli import main
from cxsearch.commands.analyze import analyze
from cxsearch.concepts.quality import Failure
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.space import Space
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.results import Minimum, Verdict
from cxsearch.problem.statement import Statement
from cxsearch.problem.subjects import Claim, Condition, Objective
from cxsearch.report.explanation import explain, game_part
from cxsearch.report.frontier import plot_frontier
from cxsearch.report.reply_graph import plot_best_replies
from cxsearch.report.sections import Part, Section, table
from cxsearch.report.spreadsheet import frontier_csv
from cxsearch.report.terminal import show
from cxsearch.report.welfare_curve import plot_welfare

AWKWARD = ("<script>", "$x_1 & %", "=1+1", "[red]:smile:")
LABELS = cx.Labels("<script> $x_1 & % $ \x1b[2J", AWKWARD[:2], (AWKWARD[2:], AWKWARD[:2]))
GAME = cx.Game(welfare=[[1, 0], ["3/5", "3/5"]], labels=LABELS)
FALSE = Claim(Condition.parse("q_minus(abr) >= 1"), name="<script>")


def question(
    concept="ss", kind="potential", evaluator="max", hide="1:2", shape="2x2x2", epsilon="1/100", where=None
):
    objective = Objective.of("q-plus", concept, Condition.parse(where))
    return Question(objective, Space.parse(kind, shape, epsilon, hide), parse_evaluator(evaluator))


def show_explanation(*arguments):
    show([Part("", explain(*arguments))])


def show_game(game):
    show([game_part(game)])


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


@pytest.mark.parametrize(
    "options, bound",
    [
        ({}, "9/25"),
        ({"kind": "marginal", "evaluator": "hurwicz:1/2", "hide": "3:1"}, "9/25"),
        ({"evaluator": "every"}, "9/25"),
        ({"epsilon": "1/10"}, 0),
        ({"kind": "identical"}, "9/25"),
        ({"kind": "identical", "hide": "all:2"}, "99/100"),
        ({"kind": "identical", "shape": "2x2"}, "99/100"),
        ({"kind": "identical", "shape": "2x2", "evaluator": "min"}, "17/25"),
        ({"kind": "identical", "hide": "all:2", "evaluator": "min"}, None),
        ({"kind": "identical", "hide": "1:2,1:3"}, None),
        ({"hide": "all:2"}, None),
        ({"evaluator": "sum"}, None),
        ({"evaluator": lambda payoffs: 0}, None),
        ({"kind": "general"}, None),
        ({"concept": "abr"}, None),
        ({"epsilon": None}, None),
    ],
)
def test_the_papers_bound_applies_only_under_its_hypotheses(options, bound):
    assert paper_bound(question(**options)) == (bound and Fraction(bound))


def test_the_explanation_tells_the_whole_story(capsys):
    show_explanation(Failure(cx.Game(welfare=GAME.welfare.tolist()), "min"))
    assert capsys.readouterr().out == (
        "Player 1 cannot see Player 2. Under min:\n"
        "  ABR before  (0, 0), W = 1\n"
        "  ABR after   (1, 0), (1, 1), W = 3/5\n"
        "Nominal and proxy payoffs (* marks a best reply):\n"
        "  U₁                 Ũ₁\n"
        "         0     1          any\n"
        "  0 │    1*    0     0 │    0\n"
        "  1 │  3/5   3/5*    1 │  3/5*\n"
        "Best replies change on 1 line:\n"
        "  Player 1 at (·, 0)  0 → 1\n"
        "A best-reply path down from the optimum, in 1 step:\n"
        "  (0, 0)  W = 1\n"
        "  (1, 0)  W = 3/5  Player 1 moves, a best reply only after the failure\n"
    )


def test_families_are_explained_by_their_table_or_by_sorted_payoffs(capsys):
    show_explanation(Failure(GAME, "every", proxy=cx.reduce(GAME, "min")))
    assert "one table of proxies" in capsys.readouterr().out
    show_explanation(Failure(cx.paper_game("introduction"), "every"), "ss")
    text = capsys.readouterr().out
    assert "{1/29, 10/29}*" in text and "Ũ" not in text


def test_a_large_game_is_summarised(capsys):
    show_game(game := cx.paper_game("theorem-5"))
    show_explanation(Failure(game, "mean"))
    text = capsys.readouterr().out
    assert len(text.splitlines()) < 25 and "8,586 profiles" in text and "(53, 0, 52)  W = 1/10" in text


def test_of_many_matrices_only_those_that_changed_are_set_side_by_side(capsys):
    w = np.ones((2, 2, 12), int)
    w[..., 7] = [[5, 0], [3, 3]]
    show_explanation(Failure(cx.Game(welfare=w), "min"))
    text = capsys.readouterr().out
    assert "in 1 of 12 matrices" in text and re.findall("a₃ = ([0-9]+)", text) == ["7", "7"]


def test_a_narrow_terminal_cuts_no_number(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "12")
    long = Fraction(3**50, 7**40)
    show([Part("", [table([("one", "two"), (str(long), str(1 - long))])])])
    show_game(cx.Game(welfare=[[1, long], [1 - long, 0]]))
    text = capsys.readouterr().out
    assert text.count(str(long)) == text.count(str(1 - long)) == 2


def test_labels_stay_text_in_the_terminal(capsys):
    show_game(GAME)
    show([Part("\x1b]0;title", [Section("[bold]\x1b]0;title", [["\x1b]0;title"]])])])
    text = capsys.readouterr().out
    assert all(label in text for label in (*AWKWARD, "[bold]")) and "\x1b" not in text


def test_labels_stay_text_in_a_notebook():
    asked = question("abr", "identical", "min", shape="2x2", epsilon=1)
    minimum = Minimum(question=asked, witness=Witness(GAME), value=Fraction(3, 5), attained=False)
    verdict = Verdict(statement=Statement(FALSE), evaluator="min", verdict="refuted", witness=Witness(GAME))
    for shown in (GAME, minimum, verdict, analyze(GAME, beta=1)):
        html = shown._repr_html_()
        assert "script" not in dict(tags(html)) and all(label in unescape(html) for label in AWKWARD)
    assert "<th>attained</th>" in (html := minimum._repr_html_()) and "<td>no</td>" in html
    assert "none found" in Minimum(question=asked)._repr_html_()


def test_the_csv_is_exact_and_holds_no_formula():
    results = [
        Minimum(question=question(), value=Fraction(24, 25), bound=Fraction(0), attained=True),
        Minimum(question=question(evaluator="sum", where="-eps < 0"), finding=Path("=1+1")),
    ]
    first, second = csv.DictReader(io.StringIO(frontier_csv(results)))
    keys = ("value", "value_decimal", "lower_bound", "infimum", "paper_bound", "attained")
    assert [first[key] for key in keys] == ["24/25", "0.96", "0", "", "9/25", "true"]
    assert (second["where"], second["finding"], second["value"]) == ("'-eps < 0", "'=1+1", "")


@pytest.mark.parametrize("suffix, magic", [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_pictures_come_in_three_formats_and_repeat_exactly(suffix, magic):
    for name in "ab":
        plot_best_replies(Failure(GAME, "min"), f"{name}.{suffix}")
    assert (content := Path(f"a.{suffix}").read_bytes()).startswith(magic)
    assert content == Path(f"b.{suffix}").read_bytes()


def test_pictures_name_what_they_show():
    # Matplotlib's SVG gives each piece of text in a comment.
    plot_welfare(analyze(GAME, ["min", "every"]), "beta.svg")
    assert all(word in unescape(Path("beta.svg").read_text()) for word in ("nominal", "min", "$x_1 & % $"))
    shapes = ("2x2", "2x2x2")
    plot_frontier([Minimum(question=question(shape=s), bound=Fraction(1, 2)) for s in shapes], "f.svg")
    assert all(word in Path("f.svg").read_text() for word in ("Theorem 13", "proved bound", "2×2×2 (8)"))
    plot_best_replies(Failure(cx.paper_game("theorem-5"), "every"), "large.svg")
    assert "of 8,586 shown" in Path("large.svg").read_text()
    plot_best_replies(Failure(cx.Game(welfare=np.zeros((9, 9), int)), "max"), "flat.svg")
    assert "path down" not in Path("flat.svg").read_text()


def archived():
    archive, how = Archive("my findings"), Provenance("<script>", "file")
    asked = question("abr", "identical", "min", shape="2x2", epsilon=1)
    refuted = Question(FALSE, asked.space, asked.evaluator)
    return [archive.save(q, Witness(GAME), how) for q in (asked, refuted)]


def report(*words):
    return CliRunner().invoke(main, ["report", "--findings", "my findings", *words], catch_exceptions=False)


def test_the_report_is_one_file_whose_commands_work():
    archived()
    assert json.loads(report("--json").stdout) == {"path": "report.html", "findings": 2, "problems": []}
    html = Path("report.html").read_text(encoding="utf-8")
    found = tags(html)
    addresses = [a[key] for _, a in found for key in ("src", "href") if key in a]
    anchors = {f"#{a['id']}" for _, a in found if "id" in a}
    assert "script" not in dict(found) and all(x in anchors or x.startswith("data:") for x in addresses)
    assert html.count("<img") == 2 and "Counterexamples (1)" in html and "Comparisons" not in html
    commands = [shlex.split(unescape(command)) for command in re.findall("<pre>(.*)</pre>", html)]
    assert [CliRunner().invoke(main, words[1:]).exit_code for words in commands] == [0, 0]


def test_the_report_leaves_out_a_finding_that_fails_its_check():
    worst, _ = archived()
    worst.write_text(worst.read_text().replace('"value": "3/5"', '"value": "1/777"'))
    Path("my findings/broken.json").write_text("{")
    result = report("--out", "r.html")
    html = Path("r.html").read_text(encoding="utf-8")
    assert result.exit_code == 1 and html.count("<article") == 1 and "<td>1/777</td>" not in html
    assert all(name in text for name in (worst.name, "broken.json") for text in (html, result.stderr))


def test_the_report_needs_an_archive_and_never_overwrites_it():
    assert "no archive" in report().stderr
    before = (path := archived()[0]).read_bytes()
    assert report("--out", str(path)).exit_code == 2 and path.read_bytes() == before


def test_the_report_leads_with_theorems_and_takes_the_filters_of_the_list(run):
    shipped = Path(__file__).parents[1] / "findings"
    filters = (
        f"--findings {shipped} --class identical --evaluator max --rule logit --failure last-seen --json"
    )
    listed = run(f"findings list {filters}").json["findings"]
    assert run(f"report {filters}").json["findings"] == len(listed) > 0
    html = Path("report.html").read_text(encoding="utf-8")
    assert re.findall("<h3>(.*)</h3>", html)[-len(listed) :] == [finding["id"] for finding in listed]
    headings = re.findall("<h2[^>]*>(.*)</h2>", html)
    assert (headings[0], headings[-2:]) == ("Formulas", ["Comparisons", "Each finding in full"])
    assert "19/20*\u00a0(5ε)" in html and "failure last-seen" in html


def test_a_notebook_shows_the_results_of_a_search_as_one_table():
    results = cx.minimize(shape="2x2", evaluator=["max", "min"], jobs=1, save=False)
    assert isinstance(results, tuple) and results._repr_html_().count("<td>9/10</td>") == 4
    assert "best reply" in results[0]._repr_html_() and "best reply" not in results._repr_html_()
