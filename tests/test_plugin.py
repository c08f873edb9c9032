"""The pytest plugin, in a user's own project."""

import json
import subprocess
import sys
from pathlib import Path

from cxsearch import Game
from cxsearch.archive.finding import Provenance
from cxsearch.archive.store import Archive
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.space import Space
from cxsearch.problem.question import Objective, Question, Witness


def save(welfare, folder="findings"):
    game = Game(welfare=welfare)
    question = Question(
        Objective.of("q-minus", "abr"), Space.parse("identical", game.shape), parse_evaluator("min")
    )
    return Archive(folder).save(question, Witness(game), Provenance("cxsearch minimize", "z3"))


def pytest_output(*words):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", *words]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_each_finding_is_a_test_that_shows_the_expected_and_the_actual_value():
    good = save([[1, 0], ["3/5", "3/5"]])
    Path("findings/false.json").write_text(json.dumps(json.loads(good.read_text()) | {"value": "1/2"}))
    Path("findings/cut.json").write_text(good.read_text()[:200])
    output = pytest_output("findings")
    assert f"{good.name}::finding PASSED" in output
    assert 'value: expected "1/2", actual "3/5"' in output
    assert "cut.json: damaged" in output
    assert "2 failed, 1 passed" in output
    assert "Traceback" not in output


def test_a_users_test_runs_on_every_archived_game():
    Path("pyproject.toml").write_text('[tool.cxsearch]\nfindings = "kept"')
    small, large = save([[1, 0], ["3/5", "3/5"]], "kept"), save([[1, 0], ["1/2", "1/2"], [0, 0]], "kept")
    Path("test_mine.py").write_text(
        "import pytest\n"
        "def test_all(archived_game):\n"
        "    assert archived_game.shape == (2, 2)\n"
        "@pytest.mark.cxsearch(max_profiles=4)\n"
        "def test_small(archived_game):\n"
        "    assert archived_game.shape == (2, 2)\n"
    )
    output = pytest_output("test_mine.py")
    assert f"test_all[{small.stem}] PASSED" in output
    assert f"test_all[{large.stem}] FAILED" in output
    assert "1 failed, 2 passed" in output
    assert "2 skipped" in pytest_output("test_mine.py", "--cxsearch-findings", "none")


def test_each_claim_is_a_test_and_saves_nothing():
    scope = 'class = "identical"\nshapes = ["2x2"]\nevaluators = ["min"]\n'
    Path("true.toml").write_text(scope + 'claim = "optima <= pne(G)"')
    Path("known.toml").write_text(scope + 'claim = "q_minus(abr) >= 1"\nexpect = "fails"')
    Path("false.toml").write_text(scope + 'claim = "q_minus(abr) >= 1"')
    Path("typo.toml").write_text('claim = "eps >= 0"\nclas = "identical"')
    output = pytest_output()
    assert "false under min: expected holds, actual refuted" in output
    assert "game: Game(" in output
    assert "did you mean 'class'" in output
    assert "2 failed, 2 passed" in output
    assert not Path("findings").exists()


def test_an_unrelated_project_is_left_alone():
    Path("findings").mkdir()
    files = {
        "pyproject.toml": '[tool.other]\nclaim = "pne(G) <= optima"',
        "jwt.toml": 'claim = "players of the team"',
        "nested.toml": '[[rule]]\nexists = "eps > 0"',
        "broken.toml": "[[[",
        "findings/audit.json": '{"format": "sarif"}',
        "findings/broken.json": "{",
        "game.json": '{"format": "cxsearch-game/1", "welfare": [[1]]}',
        "results.json": '{"results": [{"format": "cxsearch-finding/1"}]}',
    }
    for name, text in files.items():
        Path(name).write_text(text)
    Path("test_theirs.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    assert 'cxsearch.pytest_plugin' in sys.modules\n"
        "    assert not {'numpy', 'cxsearch.game'} & set(sys.modules)\n"
    )
    output = pytest_output()
    assert "collected 1 item" in output
    assert "1 passed" in output
