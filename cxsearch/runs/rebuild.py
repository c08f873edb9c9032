"""Carrying out a run, and holding its results to what its file expects."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.games.exact import rational
from cxsearch.runs.expectations import recorded
from cxsearch.runs.facts import rows_of
from cxsearch.runs.run_file import SEARCHES, Run, load_run
from cxsearch.search.settings import Options


@dataclass(frozen=True)
class Rebuilt:
    run: Run
    results: tuple[Any, ...] = field(repr=False)
    """What the search returned."""
    differences: tuple[str, ...]
    """Each number that is not as the file expects."""

    def record(self) -> int:
        """Add a table to the file for each settled result that none is about yet, and say how many."""
        run, target = self.run, self.run.options.get("target")
        new = [row for row in rows_of(self.results) if not any(x.covers(row) for x in run.expected)]
        if tables := list(recorded(new, None if target is None else rational(target))):
            old = run.path.read_bytes()
            content = old + "".join(tables).replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()
            try:
                tomllib.loads(content.decode("utf-8-sig"))
            except tomllib.TOMLDecodeError:
                raise InputError(
                    f"{run.path}: to record more, head each table of expect with [[expect]]"
                ) from None
            write_atomically(run.path, content)
        return len(tables)


def run(path: PathLike | Run, **options: Unpack[Options]) -> Rebuilt:
    """Carry out the search that a TOML file holds, and compare its results with the file's `expect` tables.

    The keywords, such as `time` and `save`, override the file's. Nothing is exported.
    """
    stated = path if isinstance(path, Run) else load_run(Path(path))
    try:
        results = SEARCHES[stated.command](**stated.options | dict(options))
    except InputError as error:
        error.args = (f"{stated.path}: {error}",)
        raise
    rows = list(rows_of(results))
    return Rebuilt(stated, results, tuple(line for x in stated.expected for line in x.differences(rows)))
