"""Run files: one command rebuilds their numbers, and a number that changes is caught."""

import tomllib
from pathlib import Path

import pytest

import cxsearch as cx

pytest_plugins = ["pytester"]

SMALL = 'run = "minimize"\nshapes = ["2x2"]\nevaluators = ["max", "min"]\nepsilon = 0.1\n'
FILES = {
    "minimize": (SMALL, 'infimum = "9/10"', 'infimum = "4/5"'),
    "maximize": (
        'run = "maximize"\nobjective = "mpd(G, Gf)"\nshape = [2, 2]\nevaluator = "max"',
        '"1/10"\natt',
        '"1"\natt',
    ),
    "target": (
        'run = "frontier"\nshapes = ["2x2", "2x2x2"]\nevaluator = "max"\ntarget = 0.85',
        's = "17/20"',
        's = "1/2"',
    ),
    "formula": ('run = "formula"\nshape = "2x2"\nevaluator = "max"\n', '"1 - eps"', '"1 - 2*eps"'),
    "interval": ('run = "formula"\nshape = "2x2"\nevaluator = "max"\n', '"0 < eps <= 1"', '"0 < eps <= 2"'),
    "construct": ('run = "construct"\nepsilon = "1/4"\n', 'action = "2"', 'action = "3"'),
    "price": (
        'run = "minimize"\nobjective = "poa(Gf)"\nclass = "covering"\nplayers = 3\nhide = "1:all,2:all"\n',
        '"1/3"',
        '"1/2"',
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), FILES.values(), ids=FILES)
def test_recorded_numbers_hold_and_a_changed_one_fails_with_the_table_kept(run, text, right, wrong):
    Path("paper").mkdir()
    (path := Path("paper/a.toml")).write_text(f'out = "a.tex" # the table\n{text}')
    assert (
        "recorded" in run("run paper --record --jobs 1").stdout
        and "tabular" in Path("paper/a.tex").read_text()
    )
    recorded = path.read_text()
    assert recorded.startswith(f'out = "a.tex" # the table\n{text}') and right in recorded
    assert "as expected" in run("run paper --record --jobs 1").stdout and path.read_text() == recorded
    path.write_text(recorded.replace(right, wrong))
    Path("paper/a.tex").write_text("kept")
    assert "FAILED" in run("run paper --jobs 1", 1).stdout and Path("paper/a.tex").read_text() == "kept"


def differences(expect, head=SMALL):
    Path("a.toml").write_text(f"{head}[[expect]]\n{expect}", "utf-8")
    return cx.run("a.toml", jobs=1, save=False).differences


def test_a_table_is_about_every_result_that_agrees_with_it_however_it_is_spelled():
    assert (
        differences('Infimum = 0.9\nshape = "2×2"\nepsilon = "0.10"\nlower_bound = "1/2"\nreaches = 0.95')
        == ()
    )
    assert differences('evaluator = "MIN"\nattained = true\nlower-bound = 0.91\nreaches = 0.9') == tuple(
        f"evaluator min, shape 2x2, epsilon 1/10, hide 1:2: expected {line}"
        for line in (
            "attained true, actual infimum 9/10, attained false",
            "reaches 9/10, actual value 181/200",
            "lower_bound 91/100, actual 9/10",
        )
    )
    assert differences('shape = "3x3"\ninfimum = 1') == (
        "shape 3x3: expected infimum 1, actual no such result",
    )


def test_what_is_not_proved_is_neither_recorded_nor_passed():
    head = SMALL + 'engine = "hypothesis"\nwork = 0.05\nwithout = "all"\n'
    assert "not settled" in differences('infimum = "9/10"', head)[0]
    Path("a.toml").write_text(head)
    assert cx.run("a.toml", jobs=1, save=False).record() == 0 and Path("a.toml").read_text() == head


def test_recording_keeps_a_file_as_it_was_saved():
    Path("a.toml").write_bytes(saved := SMALL.upper().replace("\n", "\r\n").encode("utf-8-sig"))
    assert cx.run("a.toml", jobs=1, save=False).record() == 2
    content = Path("a.toml").read_bytes()
    assert content.startswith(saved) and content.count(b"\n") == content.count(b"\r\n")
    assert len(tomllib.loads(content.decode("utf-8-sig"))["expect"]) == 2
    Path("a.toml").write_text(inline := SMALL + 'expect = [{ evaluator = "max", infimum = 0.9 }]')
    with pytest.raises(cx.InputError, match=r"\[\[expect\]\]"):
        cx.run("a.toml", jobs=1, save=False).record()
    assert Path("a.toml").read_text() == inline


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('claim = "eps < 1"', "verify takes a claim file"),
        ('run = "minimise"', "did you mean 'minimize'"),
        ('run = "maximize"', "needs the key 'objective'"),
        ('run = "formula"\nepsilon = 0.1', "unknown key 'epsilon'"),
        ('run = "formula"\nmaximize = "no"', "true or false"),
        (SMALL + 'scheduler = "tcp://127.0.0.1:1"', "unknown key 'scheduler'"),
        (SMALL + "where = 2027-01-01", "text in quotes"),
        (SMALL + 'class = "nice"', "unknown class"),
        (SMALL + 'out = "a.toml"', "end the name in"),
        (SMALL + '[[expect]]\nevaluator = "max"', "expects nothing"),
        (SMALL + "[[expect]]\ninfimum = 0.9\nseed = 1", "unknown key 'seed'"),
        (SMALL + '[[expect]]\nattained = "no"', "true or false"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(run, text, cause):
    Path("a.toml").write_text(text)
    error = run("run a.toml", 2).stderr
    assert cause in error and "a.toml" in error and [path.name for path in Path().iterdir()] == ["a.toml"]


def test_one_bad_search_costs_no_other_file_and_no_two_share_an_output(run):
    Path("a.toml").write_text(SMALL + 'class = "nice"')
    Path("b.toml").write_text(SMALL + 'out = "b.csv"')
    Path("claim.toml").write_text('claim = "eps < 1"')
    bad, good = run("run . --jobs 1 --json", 2).json["runs"]
    assert (bad["status"], good["results"][0]["infimum"], Path("b.csv").exists()) == (2, "9/10", True)
    assert "named twice" in run(f"run b.toml {Path('b.toml').resolve()}", 2).stderr


def test_pytest_guards_the_numbers_and_writes_nothing(pytester):
    right = SMALL + 'out = "t.tex"\n[[expect]]\ninfimum = 0.9'
    files = {
        "right": right,
        "wrong": right.replace("0.9", "0.8"),
        "idle": SMALL,
        "other": 'run = "construct"\nto = 1',
    }
    pytester.makefile(".toml", **files)
    result = pytester.runpytest_subprocess("-p", "no:cacheprovider")
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines_random(
        ["*expected infimum 4/5, actual infimum 9/10*", "*nothing was tested*", "runs: 1 as expected"]
    )
    assert not list(pytester.path.glob("*.tex")) and not (pytester.path / "findings").exists()
