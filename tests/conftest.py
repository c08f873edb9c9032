import gc
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from cxsearch.cli import main

# Hundreds of tests start the command, and each would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# As the command does for itself. Building models would otherwise spend a tenth of its time collecting.
gc.set_threshold(50_000)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Every test starts with an empty archive, and leaves nothing in the checkout."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def archived():
    """Lists all that the archive holds but the journal, which any search leaves if the machine is slow."""
    return lambda: sorted(path for path in Path("findings").iterdir() if path.name != ".frontier")


@pytest.fixture
def run():
    """Runs the command in this process. With --json, the document is `result.json`."""

    def invoke(line, status=0):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        result.json = json.loads(result.stdout) if "--json" in line and result.stdout else None
        return result

    return invoke


@pytest.fixture
def launch():
    """Starts the command as a process of its own, with these environment variables added."""

    def start(line, stdout=subprocess.PIPE, **environment):
        words = [str(Path(sys.executable).with_name("cxsearch")), *shlex.split(line)]
        pipes = {"stdout": stdout, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(words, start_new_session=True, env=os.environ | environment, **pipes)

    return start
