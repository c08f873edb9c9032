"""The plugin's options, checked before anything runs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import pytest

from cxsearch.pytest_plugin.recognition import CONFIGURATION
from cxsearch.text import inert

if TYPE_CHECKING:
    from cxsearch.archive.store import Archive

_SECONDS, _PROOF_SECONDS = 10, 60


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("cxsearch")
    group.addoption(
        "--cxsearch-claims",
        action="append",
        metavar="PATH",
        help="also run this claim file, or every .toml in this folder; may be repeated",
    )
    group.addoption(
        "--cxsearch-findings",
        metavar="DIR",
        help="the archive (default: [tool.cxsearch] in pyproject.toml, else ./findings)",
    )
    group.addoption(
        "--cxsearch-time",
        type=float,
        metavar="SECONDS",
        help=f"time for each claim (default: {_SECONDS}), archived proof ({_PROOF_SECONDS}) or run (its own)",
    )
    group.addoption(
        "--cxsearch-require-proof",
        action="store_true",
        default=None,
        help="fail a claim that is neither settled nor proved",
    )
    group.addoption(
        "--cxsearch-prove", action="store_true", default=None, help="prove each archived proof again"
    )
    parser.addini(
        "cxsearch_claims", "claim and run files, and folders in which every .toml is one", type="args"
    )


@dataclass(frozen=True)
class Options:
    start: Path
    """The folder in which pytest was started. A test may move to another."""
    configured_claims: tuple[Path, ...]
    requested_claims: tuple[Path, ...]
    findings: Path | None
    given_seconds: float | None
    require_proof: bool
    prove: bool

    @classmethod
    def read(cls, config: pytest.Config) -> Options:
        start, given = config.invocation_params.dir, config.option
        home = config.inipath.parent if config.inipath else config.rootpath
        findings = None if given.cxsearch_findings is None else start / given.cxsearch_findings
        if findings and not os.path.isdir(findings):
            _refuse(f"--cxsearch-findings: {findings} is not a folder; name an archive that exists")
        if (seconds := given.cxsearch_time) is not None and not 0 < seconds < inf:
            _refuse(f"--cxsearch-time {seconds:g}: give a number of seconds above 0")
        return cls(
            start,
            tuple(_claims("cxsearch_claims", home, config.getini("cxsearch_claims"))),
            tuple(_claims("--cxsearch-claims", start, given.cxsearch_claims or ())),
            findings,
            seconds,
            bool(given.cxsearch_require_proof),
            bool(given.cxsearch_prove),
        )

    @property
    def seconds(self) -> float:
        return self.given_seconds or _SECONDS

    @property
    def proof_seconds(self) -> float:
        return self.given_seconds or _PROOF_SECONDS

    @cached_property
    def archive(self) -> Archive:
        from cxsearch.archive.store import Archive

        with chdir(self.start):
            return Archive(self.start / Archive.locate(self.findings).folder)

    @cached_property
    def archive_is_named(self) -> bool:
        from cxsearch.archive.store import Archive

        # Only the default is relative: a named archive comes joined to the folder of whatever names it.
        with chdir(self.start):
            return Archive.locate(self.findings).folder.is_absolute()

    @property
    def missing_archive(self) -> str | None:
        """What to say if the archive is named but is not there."""
        if self.archive_is_named and not os.path.isdir(self.archive.folder):
            return f"the archive {self.archive.folder} is not a folder; create it, or mend [tool.cxsearch]"
        return None


def _refuse(message: str) -> NoReturn:
    raise pytest.UsageError(inert(message))


def _claims(option: str, base: Path, places: Iterable[str]) -> Iterator[Path]:
    for place in (Path(os.path.abspath(base / name)) for name in places):
        try:
            files = [place] if place.is_file() else list(_toml_files(place, set()))
        except OSError as error:
            _refuse(f"{option}: {error.filename}: {error.strerror}; name a claim file or a folder of them")
        if not files:
            _refuse(f"{option}: {place} holds no .toml file; name a claim file or a folder of them")
        yield from files


def _toml_files(folder: Path, seen: set[str]) -> Iterator[Path]:
    # A link may lead back to a folder above it.
    seen.add(os.path.realpath(folder))
    for path in sorted(path for path in folder.iterdir() if not path.name.startswith(".")):
        if path.is_dir():
            if os.path.realpath(path) not in seen:
                yield from _toml_files(path, seen)
        elif path.suffix.lower() == ".toml" and path.name not in CONFIGURATION:
            yield path
