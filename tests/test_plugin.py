"""The pytest plugin, in a user's own project. `.ci/lowest` also runs this under old versions of pytest."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import cxsearch
from cxsearch import Game
from cxsearch.archive.finding import Provenance
from cxsearch.archive.store import Archive
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.space import Space
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Objective
from cxsearch.pytest_plugin.recognition import Kind, recognise

SCOPE = 'class = "identical"\nshapes = ["2x2"]\nevaluators = ["min"]\n'
TRUE = SCOPE + 'claim = "optima <= pne(G)"\n'
PASSING = "def test_theirs():\n    assert 1 + 1 == 2\n"

# Without Z3 there is no proof, and a work budget ends the search at the same point on any machine.
SAMPLING_ONLY = """
import cxsearch

def verify(path, **options):
    from cxsearch.commands.verify import verify

    if path.stem.startswith("sampled"):
        options |= {"engine": "hypothesis", "time": None, "work": 0.05}
    return verify(path, **options)

cxsearch.verify = verify
"""


def save(welfare, folder="findings", **bounds):
    game = Game(welfare=welfare)
    question = Question(
        Objective.of("q-minus", "abr"), Space.parse("identical", game.shape), parse_evaluator("min")
    )
    return Archive(folder).save(question, Witness(game), Provenance("cxsearch minimize", "z3", **bounds))


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def pytest_output(*words, status=0, cwd=None, **environment):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-p", "no:hypothesispytest", *words]
    environment = os.environ | {"PYTHONUTF8": "1", "PY_COLORS": "0"} | environment
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, env=environment)
    output = done.stdout + done.stderr
    assert done.returncode == status, output
    assert "Traceback" not in output
    return output


def collected(*words, **options):
    return [line for line in pytest_output("--co", "-q", *words, **options).splitlines() if "::" in line]


def test_each_finding_is_a_test_that_shows_the_expected_and_the_actual_value():
    good = save([[1, 0], ["3/5", "3/5"]])
    bounded = save([[1, 0], ["1/2", "1/2"], [0, 0]], lower_bound=0)
    Path("findings/false.json").write_text(json.dumps(json.loads(good.read_text()) | {"value": "1/2"}))
    Path("findings/cut.json").write_text(good.read_text()[:200])
    good.with_stem(good.stem + "-2").write_text("")
    output = pytest_output("-v", "findings", status=1)
    assert f"{good.name}::finding PASSED" in output
    assert 'value: expected "1/2", actual "3/5"' in output
    assert "cut.json: damaged" in output
    assert "findings: 1 checked in full, 1 checked in part" in output
    assert f"{bounded.name}::finding: not checked: the solver's lower bound 0" in output
    assert "3 failed, 2 passed" in output


def test_a_users_test_runs_on_every_archived_game():
    small, large = save([[1, 0], ["3/5", "3/5"]], "kept"), save([[1, 0], ["1/2", "1/2"], [0, 0]], "kept")
    tests = (
        "import pytest\n"
        "def test_all(archived_game):\n"
        "    assert archived_game.shape == (2, 2)\n"
        "@pytest.mark.cxsearch(max_profiles=4)\n"
        "def test_small(archived_game):\n"
        "    assert archived_game.shape == (2, 2)\n"
        "@pytest.mark.cxsearch(max_profile=4)\n"
        "def test_typo(archived_game):\n"
        "    assert archived_game\n"
    )
    write({"pyproject.toml": '[tool.cxsearch]\nfindings = "kept"', "test_mine.py": tests, "kept/x.json": "{"})
    output = pytest_output("-v", "test_mine.py", status=1)
    assert f"test_all[{small.stem}] PASSED" in output
    assert f"test_all[{large.stem}] FAILED" in output
    assert "1 │  1/2  1/2" in output
    assert "the mark takes one keyword" in output
    assert "left out of archived_game" in output
    assert "1 failed, 2 passed, 1 error" in output


def test_an_empty_archive_skips_only_tests_that_are_meant_for_it():
    test = "def test_it(archived_game):\n    assert archived_game\n"
    write({"test_ours.py": "import cxsearch\n" + test, "test_theirs.py": test})
    output = pytest_output("-rs", status=1)
    assert "no game for it in" in output
    assert "fixture 'archived_game' not found" in output
    assert "1 skipped, 1 error" in output


def test_a_configured_archive_that_is_missing_fails_the_tests_that_want_it():
    tests = PASSING + "def test_it(archived_game):\n    assert archived_game\n"
    write({"pyproject.toml": '[tool.cxsearch]\nfindings = "gone"', "test_mine.py": tests})
    output = pytest_output(status=1)
    assert "gone is not a folder" in output
    assert "1 passed, 1 error" in output


def test_a_projects_own_archived_game_is_kept_wherever_it_comes_from():
    save([[1, 0], ["3/5", "3/5"]])
    test = "def test_it(archived_game):\n    assert archived_game == 'theirs'\n"
    fixture = "@pytest.fixture\ndef archived_game():\n    return 'theirs'\n"
    mark = "pytest.mark.parametrize('archived_game', ['theirs'])"
    hook = "def pytest_generate_tests(metafunc):\n    metafunc.parametrize('archived_game', ['theirs'])\n"
    in_class = "".join(f"    {line}\n" for line in (fixture + test).splitlines())
    files = {
        "own/test_module.py": fixture + test,
        "own/test_class.py": "class TestIt:\n"
        + in_class.replace("game()", "game(self)").replace("it(", "it(self, "),
        "own/test_through.py": fixture
        + "@pytest.fixture\ndef other(archived_game):\n    return archived_game\n"
        "def test_it(other):\n    assert other == 'theirs'\n",
        "own/test_mark.py": f"@{mark}\n{test}",
        "own/test_module_mark.py": f"pytestmark = {mark}\n{test}",
        "own/test_module_hook.py": hook + test,
        "own/fixture/conftest.py": fixture,
        "own/fixture/test_conftest.py": test,
        "own/hook/conftest.py": "@pytest.hookimpl(trylast=True)\n" + hook,
        "own/hook/test_conftest_hook.py": test,
        "their_plugin.py": fixture,
        "test_from_plugin.py": test,
    }
    write({name: "import pytest\n" + text for name, text in files.items()})
    assert "8 passed" in pytest_output("own")
    assert "1 passed" in pytest_output("-p", "their_plugin", "test_from_plugin.py")


def test_each_claim_is_a_test_and_a_failing_game_is_laid_out():
    write(
        {
            "true.toml": TRUE,
            "known.toml": SCOPE + 'claim = "q_minus(abr) >= 1"\nexpect = "fails"',
            "false.toml": SCOPE + 'claim = "q_minus(abr) >= 1"\nname = "false\\u001b[2J\\u202e"',
            "vacuous.toml": TRUE + 'assume = "eps < 0"',
            "key.toml": 'claims = "q_minus(abr) >= 1"',
            "term.toml": 'claim = "1 <= qminus(abr)"',
        }
    )
    output = pytest_output(status=1, FORCE_COLOR="1")
    assert "false\\x1b[2J\\u202e under min: expected holds, actual refuted" in output
    assert not {"\x1b", "\u202e"} & set(output)
    assert "\\x1b[1m" not in output
    assert "refuted under min by a 2x2 game" in output
    assert "  0 │" in output
    assert "vacuous, so nothing was tested" in output
    assert "did you mean 'claim'" in output
    assert "  1 <= qminus(abr)\n       ^^^^^^" in output
    assert "claims: 1 proved, 1 settled by a game" in output
    assert "4 failed, 2 passed" in output
    assert not Path("findings").exists()


def test_an_unproved_claim_stands_out_also_under_xdist():
    write({"conftest.py": SAMPLING_ONLY, "true.toml": TRUE, "sampled.toml": TRUE})
    write({"doubtful.toml": 'claim = "eps > 1"', "pyproject.toml": '[tool.cxsearch]\nfindings = "gone"'})
    output = pytest_output("-v", "-n", "1", "--junitxml=out.xml")
    assert "UNPROVED sampled.toml::claim" in output
    assert "claims: 1 proved, 1 unproved" in output
    assert "sampled.toml::claim: not proved: no proof" in output
    assert "doubtful.toml was not run" in output
    assert "gone is not a folder" in output
    assert "1 passed, 1 unproved" in output
    assert 'name="verdict" value="unrefuted"' in Path("out.xml").read_text()


def test_a_proof_can_be_required():
    write({"conftest.py": SAMPLING_ONLY, "true.toml": TRUE, "sampled.toml": TRUE})
    output = pytest_output("--cxsearch-require-proof", status=1)
    assert "sampled: unrefuted, but a proof is required" in output
    assert "1 failed, 1 passed" in output


def test_a_claim_that_no_game_tested_fails():
    untested = (
        "from dataclasses import replace\n"
        "cxsearch.verify = lambda *a, **k: [replace(v, verdict='unrefuted') for v in verify(*a, **k)]\n"
    )
    write({"conftest.py": SAMPLING_ONLY + untested, "sampled.toml": TRUE + 'assume = "eps < 0"'})
    assert "sampled: nothing was tested: none of" in pytest_output(status=1)


def test_every_toml_file_in_a_declared_place_is_a_claim():
    write(
        {
            "pytest.ini": "[pytest]\ntestpaths = tests\ncxsearch_claims = build/laws tests/laws",
            "tests/test_theirs.py": PASSING,
            "tests/laws/empty.toml": "",
            "build/laws/deep/prose.toml": 'claim = "all is well"',
            "build/laws/pyproject.toml": "",
            "extra/one.toml": "",
        }
    )
    near, far = "tests/laws/empty.toml::claim", "build/laws/deep/prose.toml::claim"
    theirs, extra = "tests/test_theirs.py::test_theirs", "extra/one.toml::claim"
    assert "2 failed, 1 passed" in pytest_output(status=1)
    assert sorted(collected(".")) == [far, near, theirs]
    assert sorted(collected("--ignore=build", "-m", "cxsearch")) == [near]
    assert sorted(collected(cwd="tests")) == [near, theirs]
    assert collected("tests/test_theirs.py", "--cxsearch-claims", "extra") == [theirs, extra]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "cxsearch_claims=gone"], "gone: No such file or directory"),
        (["--cxsearch-claims", "empty"], "empty holds no .toml file"),
        (["--cxsearch-findings", "gone\x1b"], "gone\\x1b is not a folder"),
        (["--cxsearch-time", "0"], "--cxsearch-time 0: give a number"),
    ],
)
def test_a_bad_option_stops_the_run(words, message):
    Path("empty").mkdir()
    assert message in pytest_output(*words, status=4)


@pytest.mark.parametrize("through", ["command line", "environment"])
def test_a_folder_outside_the_project_does_not_move_the_rootdir(through, tmp_path):
    write(
        {
            "project/pytest.ini": "[pytest]\npython_files = check_*.py\npythonpath = lib\naddopts = --mine",
            "project/lib/helper.py": "",
            "project/conftest.py": "import helper\ndef pytest_addoption(parser):\n"
            "    parser.addoption('--mine', action='store_true')\n",
            "project/check_it.py": "def test_it(pytestconfig):\n    assert pytestconfig.option.mine\n",
            "outside/pytest.ini": "[pytest]\naddopts = --unknown",
            "outside/conftest.py": "raise SystemExit('the wrong project')",
            "laws/true.toml": TRUE,
        }
    )
    words = ["--cxsearch-findings", "../outside", "--cxsearch-claims", "../laws"]
    typed, inherited = (words, "") if through == "command line" else ([], " ".join(words))
    output = pytest_output(*typed, "-m", "not cxsearch", cwd="project", PYTEST_ADDOPTS=inherited)
    assert f"rootdir: {tmp_path / 'project'}" in output
    assert "1 passed, 1 deselected in" in output


def test_an_unrelated_project_is_left_alone():
    write(
        {
            "pyproject.toml": 'claim = "pne(G) <= optima"',
            "claims/q3.toml": 'claim = "Q3 eps beat the forecast"',
            "broken.toml": "[[[",
            "findings/audit.json": '{"format": "sarif"}',
            "findings/broken.json": "{",
            "game.json": '{"format": "cxsearch-game/1", "welfare": [[1]]}',
            "results.json": '{"results": [{"format": "cxsearch-finding/1"}]}',
            "test_theirs.py": "import sys, pytest\n"
            "@pytest.fixture\n"
            "def archived_game():\n"
            "    return 'theirs'\n"
            "def test_light(archived_game):\n"
            "    assert 'cxsearch.pytest_plugin' in sys.modules\n"
            "    assert not {'numpy', 'rich', 'z3'} & set(sys.modules)\n",
        }
    )
    output = pytest_output("-W", "error::pytest.PytestWarning")
    assert "collected 1 item" in output
    assert "= cxsearch =" not in output
    assert "1 passed in" in output


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('claim = "Q3 eps beat the forecast"', None),
        ('claim = "Q3 eps beat the forecast"\nclass = "general"', None),
        ('claim = "eps > 1.5"\nticker = "ACME"', None),
        ('claim = "eps > forecast"', None),
        ('claim = "players of the team"', None),
        ('claim = "chi(G) <= (1 + eps) * Delta(G)"', None),
        ('claim = "sub"  # not pne(G)', None),
        ('claims = ["sub", "aud"]', None),
        ('exists = true\nshapes = ["3x3"]', None),
        ('title = "On q_minus(abr)"', None),
        ('[[rule]]\nexists = "pne(G) <= optima"', None),
        ('claim = "eps > 1.5"', Kind.DOUBTFUL),
        ('Exists = "ε ≥ k"\nlet = { k = "1e-3 * players" }', Kind.DOUBTFUL),
        ('claim = "eps >= 0"\nclas = "identical"', Kind.CLAIM),
        ('claims = "q_minus(abr) >= 1"', Kind.CLAIM),
        ('cliam = "len(optima) >= 1"', Kind.CLAIM),
        ('claim = "qminus(abr) >= 1"', Kind.CLAIM),
        ('claim = "q_plsu(ss) >= 1"', Kind.CLAIM),
        ('claim = "q_minus(arb) >= 1"', Kind.CLAIM),
        ('claim = "optima <= pen(G)"', Kind.CLAIM),
        ('claim = "weakly_acyclic(G"', Kind.CLAIM),
        ('claim = "optima <= pne(G)', Kind.CLAIM),
        ('claim: "optima <= pne(G)"', Kind.CLAIM),
        ('claim = "ok"\n[let]\nok = "weakly_acyclic(G)"', Kind.CLAIM),
        ('[let]\nk = "1"\nclaim = "q_plus(ss) >= k"', Kind.CLAIM),
        (SCOPE + 'claim = "epsilon >= 0"', Kind.CLAIM),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_which_undeclared_files_are_claims(text, kind, encoding):
    Path("file.toml").write_text(text, encoding)
    assert recognise(Path("file.toml")) is kind


def test_a_doubtful_claim_runs_from_a_folder_called_claims_or_by_name():
    write(
        {"claims/a.toml": 'claim = "eps >= 0"', "b.toml": 'claim = "eps >= 0"', "c.toml": 'claim = "eps > 1"'}
    )
    output = pytest_output("--co", "-q", "claims", "b.toml")
    assert output.startswith("claims/a.toml::claim\nb.toml::claim\n\n")
    assert "was not run" not in output


def test_the_catalogue_and_any_version_of_a_finding_are_recognised():
    for path in (catalogue := list(Path(cxsearch.__file__).parent.glob("catalog/claims/*.toml"))):
        Path(path.name).write_bytes(path.read_bytes())
    assert {recognise(Path(path.name)) for path in catalogue} == {Kind.CLAIM}
    Path("next.json").write_text('{"format": "cxsearch-finding/2"}')
    assert recognise(Path("next.json")) is Kind.FINDING


@pytest.mark.skipif(hasattr(pytest, "version_tuple"), reason="needs pytest 6, which .ci/lowest installs")
def test_an_unsupported_pytest_says_so_only_to_those_who_ask():
    write({"tests/test_theirs.py": PASSING, "laws/true.toml": TRUE})
    assert "1 passed" in pytest_output("tests")
    assert "true.toml: cxsearch needs pytest 7" in pytest_output("laws", status=2)
    assert "--cxsearch-findings needs pytest 7" in pytest_output("--cxsearch-findings", "laws", status=4)
    assert "cxsearch_claims needs pytest 7" in pytest_output("-o", "cxsearch_claims=laws", status=4)
