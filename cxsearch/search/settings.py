"""The options that all searches share."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from importlib.util import find_spec
from math import inf
from os import PathLike
from pathlib import Path
from typing import TypedDict

from cxsearch.archive.store import Archive
from cxsearch.engines.engine import AUTO
from cxsearch.engines.ladders.engine import NEEDS, roles
from cxsearch.engines.portfolio import CHOICES
from cxsearch.errors import InputError, LimitError, brief, choice, unknown, whole_number
from cxsearch.formats.outputs import check_folder
from cxsearch.games import exact
from cxsearch.games.exact import Number
from cxsearch.games.shapes import MAX_SEARCH_PROFILES, MAX_SOLVER_PROFILES, check_size, shape_text
from cxsearch.language import tree as t
from cxsearch.language.expand import MAX_DIGITS_IN_ALL
from cxsearch.lemmas.registry import LEMMAS, parse_without
from cxsearch.problem.goals import steering
from cxsearch.problem.question import Question
from cxsearch.proofs.prove import Scrutiny

MAX_JOBS = 256


class Options(TypedDict, total=False):
    time: Number | None
    """Seconds of wall clock for the whole search, saving included."""
    reserve: float
    """Seconds of `time`, up to half, that the search leaves to its caller."""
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
    without: str | Iterable[str] | None
    """Lemmas that no proof may use, or `all`."""
    cross_check: bool
    """Whether cvc5 must agree with each unsatisfiable query."""
    queries: str | PathLike[str] | None
    """The folder to export proofs to."""


@dataclass(frozen=True)
class Settings:
    archive: Archive
    seconds: float
    reserve: float
    work: float
    engine: str
    jobs: int | None
    scheduler: str | None
    seed: int
    save: bool
    progress: Callable[[str], None]
    without: frozenset[str]
    cross_check: bool
    queries: Path | None

    @classmethod
    def parse(cls, options: Options, default_seconds: float = 60) -> "Settings":
        for key in options.keys() - Options.__annotations__.keys():
            raise InputError(unknown("option", key, Options.__annotations__))
        time, work, jobs = options.get("time"), options.get("work"), options.get("jobs")
        engine, scheduler, queries = options.get("engine"), options.get("scheduler"), options.get("queries")
        if jobs is not None and (jobs := whole_number(jobs, "jobs")) > MAX_JOBS:
            raise LimitError(f"{jobs} jobs asked for; the limit is {MAX_JOBS}")
        for name, text in (("scheduler", scheduler), ("queries", queries)):
            if text == "":
                raise InputError(f"{name} {brief(text)} is empty; give a value, or leave the option out")
        if queries is not None:
            check_folder(queries)
        _require(scheduler, "distributed", "a scheduler", "cluster")
        _require(options.get("cross_check"), "cvc5", "a cross-check", "cross-check")
        seconds = _amount("time", time) if time is not None or work is not None else default_seconds
        return cls(
            archive=Archive.locate(options.get("findings")),
            seconds=seconds,
            reserve=min(options.get("reserve", 0), seconds / 2),
            work=_amount("work", work),
            engine=AUTO if engine is None else choice("engine", engine, CHOICES),
            jobs=jobs,
            scheduler=scheduler,
            seed=whole_number(options.get("seed") or 0, "seed", None),
            save=options.get("save", True),
            progress=options.get("progress") or (lambda message: None),
            without=parse_without(options.get("without")),
            cross_check=bool(options.get("cross_check")),
            queries=None if queries is None else Path(queries),
        )

    @property
    def scrutiny(self) -> Scrutiny:
        return Scrutiny(self.cross_check, keep_scripts=self.queries is not None)

    def uses(self, engine: str) -> bool:
        return self.engine in (AUTO, engine)

    def check(self, *questions: Question, more_to_come: bool = False) -> None:
        """Refuse what the chosen engine cannot take. The questions differ only in shape or links."""
        question = max(questions, key=lambda each: each.space.profiles)
        if self.engine in ("cpsat", "z3", "ladder") and not question.encodable:
            raise InputError(
                f"the {self.engine} engine cannot read a Python function; use hypothesis or anneal"
            )
        if self.engine == "ladder" and not any(_ladder_fits(x, more_to_come) for x in questions):
            raise InputError(f"no ladder fits shape {shape_text(question.space.shape)}: {NEEDS}")
        for large in (each for each in questions if each.space.profiles > MAX_SOLVER_PROFILES):
            if self.engine in ("hypothesis", "anneal"):
                check_size(large.space.shape, MAX_SEARCH_PROFILES, "a search")
            elif self.engine == "z3" or not _ladder_fits(large):
                check_size(large.space.shape, MAX_SOLVER_PROFILES, "solver engines")
        # No number that a claim computes is longer than all of its own numbers together.
        numbers = (node.value for node in question.nodes if isinstance(node, t.Constant))
        if (
            digits := sum((x.numerator * x.denominator).bit_length() for x in numbers) * 3 // 10
        ) > MAX_DIGITS_IN_ALL:
            raise LimitError(
                f"with its let names written out, the claim's numbers have about {digits:,} digits in all; "
                f"the limit is {MAX_DIGITS_IN_ALL:,}"
            )

    def command(self, name: str, options: dict[str, object], argument: str | None = None) -> str:
        """The command line for these options and settings, with nothing that belongs to this machine."""
        budget = {"time": self.seconds, "work": self.work}
        options = options | {
            "without": "all" if self.without == set(LEMMAS) else ",".join(sorted(self.without)) or None,
            "cross-check": self.cross_check,
            **{key: f"{amount:.15g}" for key, amount in budget.items() if amount < inf},
            "engine": options.get("engine", self.engine),
            "jobs": self.jobs,
            "seed": self.seed,
        }
        words = []
        for key, given in options.items():
            for value in given if isinstance(given, list) else [given]:
                if value is not None and value is not False:
                    words += [f"--{key}"] if value is True else [f"--{key}", str(value)]
        if argument is not None:
            # A leading minus would be read as an option.
            words = [*words, "--", argument] if argument.startswith("-") else [argument, *words]
        return shlex.join(["cxsearch", name, *words])


def _ladder_fits(question: Question, or_a_larger_shape: bool = False) -> bool:
    descent = question if question.objective else steering(question)
    return descent is not None and (or_a_larger_shape or roles(descent) is not None)


def _amount(what: str, value: Number | None) -> float:
    if value is None:
        return inf
    if (amount := exact.rational(value, what)) <= 0:
        raise InputError(f"{what} {value}: give more than 0")
    return float(min(amount, Fraction(10**9)))


def _require(wanted: object, module: str, what: str, extra: str) -> None:
    if wanted and not find_spec(module):
        raise InputError(f"{what} needs the package {module}; install cxsearch with the extra [{extra}]")
