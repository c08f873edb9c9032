"""Timing, peak memory and tables, for all sections of the benchmark."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BASELINES = Path(__file__).with_name("baselines")
CXSEARCH = str(Path(sys.executable).with_name("cxsearch"))


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """The peak of the largest single process."""
    output: str
    status: int


def process(*words: object, folder: str | Path | None = None) -> Run:
    """Run a command, by default in an empty folder, and so on an empty archive."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, words)), cwd=folder or empty, stdout=output, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode, seconds = os.waitstatus_to_exitcode(status), time.perf_counter() - start
        output.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, megabytes, output.read(), child.returncode)


def baseline(name: str, arguments: str) -> Run:
    return process(sys.executable, "-B", BASELINES / f"{name}.py", *arguments.split())


def table(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size / 10:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} µs"
