"""The options that all searches share."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from importlib.util import find_spec
from math import inf
from pathlib import Path
from typing import Any, TypedDict

from cxsearch.archive.store import Archive
from cxsearch.errors import InputError, LimitError, choice, unknown, whole_number
from cxsearch.games import exact
from cxsearch.games.exact import Number
from cxsearch.games.shapes import MAX_SOLVER_PROFILES, check_size
from cxsearch.problem.question import Question

ENGINES = ("auto", "hypothesis", "anneal", "cpsat", "z3")
MAX_SEARCH_PROFILES = 20_000
MAX_JOBS = 256


class Options(TypedDict, total=False):
    time: Number | None
    """Seconds of wall clock for the whole search."""
    work: Number | None
    """A budget in units of about a second of one core. With one job, the same seed then repeats a run."""
    engine: str | None
    jobs: int | None
    scheduler: str | None
    """The address of a Dask scheduler."""
    seed: int | None
    findings: str | Path | None
    save: bool
    progress: Callable[[str], None] | None


@dataclass(frozen=True)
class Settings:
    archive: Archive
    seconds: float
    work: float
    engine: str
    jobs: int | None
    scheduler: str | None
    seed: int
    save: bool
    progress: Callable[[str], None]
    cross_check: bool = False
    queries: Path | None = None

    @classmethod
    def parse(cls, options: Options, default_seconds: float = 60, **proofs: Any) -> "Settings":
        for key in options.keys() - Options.__annotations__.keys():
            raise InputError(unknown("option", key, Options.__annotations__))
        time, work, jobs, seed = (
            options.get("time"),
            options.get("work"),
            options.get("jobs"),
            options.get("seed"),
        )
        if jobs is not None and (jobs := whole_number(jobs, "jobs")) > MAX_JOBS:
            raise LimitError(f"{jobs} jobs asked for; the limit is {MAX_JOBS}")
        settings = cls(
            Archive.locate(options.get("findings")),
            _amount("time", time) if time is not None or work is not None else default_seconds,
            _amount("work", work),
            choice("engine", options.get("engine") or "auto", ENGINES),
            jobs,
            options.get("scheduler"),
            whole_number(seed or 0, "seed", None),
            options.get("save", True),
            options.get("progress") or (lambda message: None),
            **proofs,
        )
        _require(settings.scheduler, "distributed", "a scheduler", "cluster")
        _require(settings.cross_check, "cvc5", "a cross-check", "cross-check")
        return settings

    def uses(self, engine: str) -> bool:
        return self.engine in ("auto", engine)

    def check(self, question: Question) -> None:
        """Refuse a question that the chosen engine cannot take."""
        if self.engine in ("cpsat", "z3") and not question.encodable:
            raise InputError(
                f"the {self.engine} engine cannot read a Python function; use hypothesis or anneal"
            )
        if self.engine in ("hypothesis", "anneal"):
            check_size(question.space.shape, MAX_SEARCH_PROFILES, "a search")
        else:
            check_size(question.space.shape, MAX_SOLVER_PROFILES, "solver engines")


def _amount(what: str, value: Number | None) -> float:
    if value is None:
        return inf
    if (amount := exact.rational(value, what)) <= 0:
        raise InputError(f"{what} {value}: give more than 0")
    return float(min(amount, Fraction(10**9)))


def _require(wanted: object, module: str, what: str, extra: str) -> None:
    if wanted and not find_spec(module):
        raise InputError(f"{what} needs the package {module}; install cxsearch with the extra [{extra}]")
