"""The argument `archived_game`, for tests that get it from nowhere else.

It is not a fixture, because a plugin's fixture would hide that of any plugin loaded earlier.
"""

import sys
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import pytest

import cxsearch
from cxsearch.errors import CxsearchError, InputError, whole_number
from cxsearch.pytest_plugin.options import Options
from cxsearch.pytest_plugin.summary import Summary
from cxsearch.text import inert

if TYPE_CHECKING:
    from cxsearch.archive.finding import Finding

_NAME = "archived_game"


@dataclass(frozen=True)
class _Fault:
    """Stands in for the games, so that the test that wanted them fails and the others still run."""

    message: str


class ArchivedGames:
    def __init__(self, options: Options, summary: Summary) -> None:
        self.options, self.summary = options, summary
        self.findings = cache(self._read)
        self.in_use = False

    # Around all other hooks, so that the project's own parametrisation is there to be seen.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> Iterator[None]:
        yield
        if _NAME not in metafunc.fixturenames or _provided(metafunc):
            return
        try:
            cases = self._cases(metafunc)
        except CxsearchError as error:
            cases = [pytest.param(_Fault(str(error)), id="error")]
        if cases:
            metafunc.parametrize(_NAME, cases)
            self.in_use = True

    def _cases(self, metafunc: pytest.Metafunc) -> list[Any]:
        if findings := self.findings(_limit(metafunc.definition.get_closest_marker("cxsearch"))):
            return [pytest.param(finding.game, id=finding.id) for finding in findings]
        if self.options.archive_is_named or b"cxsearch" in metafunc.definition.path.read_bytes():
            skip = pytest.mark.skip(reason=inert(f"no game for it in {self.options.archive.folder}"))
            return [pytest.param(None, id="none", marks=skip)]
        # Nothing says that the test is meant for us. A fixture that its project has lost must stay an error.
        return []

    def _read(self, max_profiles: int) -> "list[Finding]":
        if self.options.missing_archive:
            raise InputError(self.options.missing_archive)
        for problem in self.options.archive.read()[1]:
            self.summary.note(f"left out of {_NAME}: {problem}")
        return list(self.options.archive.distinct(max_profiles))

    def _argument(self, item: pytest.Item) -> object:
        if self.in_use and hasattr(item, "callspec"):
            return item.callspec.params.get(_NAME)
        return None

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if isinstance(fault := self._argument(item), _Fault):
            pytest.fail(inert(fault.message), pytrace=False)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo or (game := self._argument(item)) is None:
            return
        if (report := outcome.get_result()).failed and isinstance(game, cxsearch.Game):
            from cxsearch.report.explanation import game_part
            from cxsearch.report.terminal import plain

            report.sections.append((_NAME, plain([game_part(game)])))


def _provided(metafunc: pytest.Metafunc) -> bool:
    # Pytest has no public way to ask whether a name has a fixture or has been parametrised.
    return bool(metafunc._arg2fixturedefs.get(_NAME)) or any(_NAME in c.indices for c in metafunc._calls)


def _limit(mark: pytest.Mark | None) -> int:
    if mark and (mark.args or mark.kwargs.keys() - {"max_profiles"}):
        raise InputError("the mark takes one keyword, as in @pytest.mark.cxsearch(max_profiles=1000)")
    return whole_number(mark.kwargs.get("max_profiles", sys.maxsize) if mark else sys.maxsize, "max_profiles")
