"""`cxsearch findings`, as a user types it."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cxsearch import Game
from cxsearch.cli import main
from cxsearch.formats.load import load

TRAP = [[1, 0], ["3/5", "3/5"]]


def run(line, status=0):
    result = CliRunner().invoke(main, ["findings", *shlex.split(line)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def answer(line, status=0):
    return json.loads(run(f"{line} --json", status).stdout)


def add(line):
    (result,) = answer(f"add {line}")["results"]
    return Path(result["finding"])


@pytest.fixture(autouse=True)
def game_file(empty_folder):
    Path("trap.json").write_text(json.dumps({"welfare": TRAP}))


@pytest.fixture
def saved():
    return {
        "objective": add("theorem-5 --epsilon 3/5 --concept ss --evaluator every"),
        "claim": add("trap.json --claim 'pne(G) <= pne(Gf)' --evaluator min"),
        "game": add("trap.json --evaluator hurwicz:0.25"),
    }


def test_add_records_a_plain_game_under_each_evaluator_once():
    first, again = (answer(f"add {Path('trap.json').resolve()}")["results"] for _ in range(2))
    assert [(r["evaluator"], r["new"]) for r in first] == [(f, True) for f in ("max", "min", "mean", "sum")]
    assert again == [r | {"new": False} for r in first]
    document = json.loads(Path(first[1]["finding"]).read_text())
    assert document["record"]["q_minus"]["abr"] == "3/5"
    assert document["scope"]["class"] == "identical"
    assert document["provenance"]["command"] == "cxsearch findings add trap.json"


def test_add_takes_a_catalogue_game_for_an_objective(saved):
    shown = answer(f"show {saved['objective'].stem}")
    assert (shown["value"], shown["scope"]["epsilon"], shown["scope"]["class"]) == ("3/5", "3/5", "potential")
    assert "reconstructed" in run(f"show {add('theorem-10 --epsilon 1/2 --evaluator max')}").stdout


def test_add_says_under_which_evaluators_a_claim_falls():
    output = run("add trap.json --claim 'q_minus(abr) >= 1'").stdout
    assert "min: saved findings" in output
    assert "max: not saved: q_minus(abr) >= 1: expected false, actual true" in output
    assert "eps is 1, above 1/10" in run("add trap.json --claim False --epsilon 0.1", 1).stdout
    assert "not in the class" in run("add trap.json --class marginal", 1).stdout
    assert len(answer("add trap.json --claim 'eps < 1'")["results"]) == 1


def test_add_reads_a_statement_and_finds_a_member_of_its_family():
    Path("mine.toml").write_text('claim = "q_minus(abr) >= k"\nlet = { k = 1 }\nevaluators = ["every"]')
    shown = answer(f"show {add('trap.json --claim mine.toml')}")
    assert (shown["subject"]["name"], shown["scope"]["class"]) == ("mine", "potential")
    assert shown["certificates"]["proxy"]["utilities"][0] == [["0", "0"], ["3/5", "3/5"]]
    assert "with k = 1" in run("show mine").stdout
    assert answer(f"show {add('trap.json --claim mine.toml --assume eps==k')}")["subject"]["name"] is None


@pytest.mark.parametrize(
    ("filters", "kinds"),
    [
        ("", {"objective", "claim", "game"}),
        ("--claim 'pne(G)≤pne(Gf)'", {"claim"}),
        ("--class identical", {"claim", "game"}),
        ("--evaluator hurwicz:1/4 --evaluator EVERY", {"objective", "game"}),
        ("--concept ss", {"objective"}),
        ("--concept pne", {"claim"}),
        ("--shape 2x2 --evaluator min", {"claim"}),
        ("--shape 9x9", set()),
    ],
)
def test_filters(saved, filters, kinds):
    listed = {row["id"] for row in answer(f"list {filters}")["findings"]}
    assert listed == {saved[kind].stem for kind in kinds}
    assert all(name in run(f"list {filters}").stdout for name in listed)
    assert answer(f"check {filters}")["checked"] == len(kinds)


def test_check_names_each_difference_and_each_damaged_file(saved):
    assert run("check").stdout == "3 checked, 0 failed\n"
    path = saved["objective"]
    path.write_text(json.dumps(json.loads(path.read_text()) | {"value": "1/2"}))
    Path("findings/cut.json").write_text("{")
    output = run("check", 1).stdout
    for who in ("kernels", "checker"):
        assert f'{who}: value: expected "1/2", actual "3/5"' in output
    assert "cut.json" in output
    assert output.endswith("4 checked, 2 failed\n")
    assert answer(f"check {saved['claim']} {saved['game'].stem}")["failed"] == 0
    assert answer("check findings --findings elsewhere", 1)["failed"] == 2
    assert "cut.json" in run("list").stderr
    shown = run(f"show {path.stem}", 1)
    assert (shown.stdout, "fails its check" in shown.stderr) == ("", True)


def test_show_gives_the_value_and_the_origin(saved):
    output = run("show every").stdout
    assert "Q: at most 3/5" in output
    assert "found by: cxsearch findings add theorem-5" in output
    assert "3/5" in run("show counterexample").stdout


@pytest.mark.parametrize("form", ["json", "nfg", "npz"])
def test_an_export_loads_as_the_same_game(saved, form):
    assert answer(f"export hurwicz --out out.{form}")["path"] == f"out.{form}"
    assert load(f"out.{form}") == Game(welfare=TRAP)


def test_export_to_standard_output(saved):
    assert json.loads(run("export hurwicz").stdout)["welfare"] == [["1", "0"], ["3/5", "3/5"]]
    assert "tabular" in answer("export hurwicz --format latex")["content"]
    assert run("export every --format nfg").stdout.startswith("NFG")
    assert "is a finding" in run(f"export hurwicz --out {saved['game']}", 2).stderr


def test_the_index_links_every_finding_and_is_written_only_when_asked_for(saved):
    assert not Path("findings/README.md").exists()
    printed = run("index --print").stdout
    run("index")
    assert Path("findings/README.md").read_text() == printed
    assert all(f"]({path.name})" in printed for path in saved.values())
    add("trap.json --evaluator median")
    assert Path("findings/README.md").read_text() == printed
    assert answer("index")["findings"] == 4
    Path("findings/README.md").write_text("My notes")
    run("index", 2)
    assert Path("findings/README.md").read_text() == "My notes"


def test_a_name_stays_text():
    Path("odd.toml").write_text('name = "a|b <i>[x](y)\\u001b[2J\\n# h"\nclaim = "eps < 1"')
    path = add("trap.json --claim odd.toml")
    assert r"[a\|b \<i\>\[x\](y)\\x1b\[2J # h]" in run("index --print").stdout
    for line in ("list", f"show {path}"):
        assert r"a|b <i>[x](y)\x1b[2J # h" in run(line).stdout


def test_a_referee_needs_two_files(saved):
    run("checker --out referee/checker.py")
    assert run("checker").stdout == Path("referee/checker.py").read_text()
    words = [sys.executable, "-IS", "referee/checker.py", saved["objective"]]
    assert "accepted" in subprocess.run(words, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("show nothing", "no finding 'nothing'"),
        ("show 2x2", "part of 2 ids"),
        ("show trap.json", "not a finding"),
        ("check absent.json", "no finding"),
        ("check --findings absent", "no archive at absent"),
        ("list --findings trap.json", "cannot read the archive"),
        ("list --class potentail", "did you mean 'potential'"),
        ("add theorem5", "did you mean 'theorem-5'"),
        ("add absent.json", "absent.json"),
        ("add trap.json --claim False --concept ss", "not both"),
        ("add trap.json --hide 1:3", "Player 3"),
        ("add trap.json --evaluator every-proxy", "proxy tables"),
        ("export hurwicz --format npz", "--out"),
        ("export hurwicz --format pdf", "unknown format"),
    ],
)
def test_bad_input(saved, line, message):
    result = run(line, 2)
    assert (result.stdout, message in result.stderr) == ("", True), result.stderr


def test_reading_an_empty_archive_creates_nothing():
    assert answer("list") == {"findings": [], "problems": []}
    assert "no findings" in run("list").stdout
    assert not Path("findings").exists()


def test_add_says_how_it_normalised_and_what_noise_it_removed():
    Path("big.json").write_text('{"welfare": [[3, -1], [0.30000000000000004, 0.3]]}')
    errors = run("add big.json --evaluator max").stderr
    assert "shift 1, scale 4" in errors and "rounding noise" in errors
    kept = add("big.json --evaluator max --keep-digits")
    assert json.loads(kept.read_text())["provenance"]["command"].endswith(" --keep-digits")
