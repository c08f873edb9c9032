"""Findings and TOML claims as tests, and users' own tests over the archived games.

Pytest loads this in every project on the machine. So it imports nothing of the rest until it has something
to run, and it tells its own files from others by their content.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from cxsearch.errors import CxsearchError

if TYPE_CHECKING:
    from cxsearch.problem.results import Verdict

_HEAD = 2**20
_FINDING = re.compile(rb'"format"\s*:\s*"cxsearch-finding/')
_TABLE = re.compile(rb"^\s*\[+[\w.\- \"']+\]", re.MULTILINE)
_CLAIM = re.compile(
    rb"^(?:\xef\xbb\xbf)?\s*[\"']?(?:claim|exists)[\"']?\s*=\s*[\"']", re.MULTILINE | re.IGNORECASE
)
# Other tools have a `claim` key too, but a claim about games cannot avoid all of these terms.
_TERM = re.compile(
    r"\(\s*Gf?\s*[,)]|\b(?:q_minus|q_plus|reduced|actions)\s*\(|\b(?:eps|optima|ε)\b"
    r"|\b(?:profiles|players)\s*[<>=!]|[<>=]\s*(?:profiles|players)\b"
)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("cxsearch")
    group.addoption(
        "--cxsearch-findings",
        metavar="DIR",
        help="the archive (default: [tool.cxsearch] in pyproject.toml, else ./findings)",
    )
    group.addoption(
        "--cxsearch-time", type=float, default=10, metavar="SECONDS", help="time for each claim (default: 10)"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "cxsearch(max_profiles): limit the games of `archived_game`; also marks findings and claims",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix not in (".json", ".toml") or file_path.name == "pyproject.toml":
        return None
    try:
        with file_path.open("rb") as file:
            head = file.read(_HEAD)
    except OSError:
        return None
    if file_path.suffix == ".json":
        return FindingFile.from_parent(parent, path=file_path) if _is_finding(head) else None
    is_claim = _CLAIM.search(_TABLE.split(head, 1)[0]) and _TERM.search(head.decode(errors="replace"))
    return ClaimFile.from_parent(parent, path=file_path) if is_claim else None


def _is_finding(head: bytes) -> bool:
    if not _FINDING.search(head):
        return False
    try:
        document = json.loads(head)
    except (ValueError, RecursionError):
        # Large or damaged. A damaged finding has to fail, not vanish from the run.
        return head.count(b"{", 0, head.index(b"cxsearch-finding/")) == 1
    return isinstance(document, dict) and str(document.get("format")).startswith("cxsearch-finding/")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "archived_game" not in metafunc.fixturenames:
        return
    from cxsearch.archive.store import Archive
    from cxsearch.games.shapes import MAX_PROFILES

    marker = metafunc.definition.get_closest_marker("cxsearch")
    limit = marker.kwargs.get("max_profiles", MAX_PROFILES) if marker else MAX_PROFILES
    try:
        findings = list(Archive.locate(metafunc.config.getoption("cxsearch_findings")).distinct(limit))
    except CxsearchError as error:
        raise pytest.Collector.CollectError(str(error)) from None
    metafunc.parametrize("archived_game", [pytest.param(f.game, id=f.id) for f in findings])


class _Item(pytest.Item):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_marker("cxsearch")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CxsearchError):
            from cxsearch.text import visible

            return "\n".join(map(visible, str(excinfo.value).splitlines()))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.name} {self.path.name}"


class FindingItem(_Item):
    def runtest(self) -> None:
        from cxsearch.archive.finding import Finding
        from cxsearch.archive.recheck import recheck

        check = recheck(Finding.read(self.path))
        if check.differences:
            raise CxsearchError("\n".join(check.differences))
        self.user_properties += [("not checked", note) for note in check.unchecked]


class ClaimItem(_Item):
    def runtest(self) -> None:
        import cxsearch

        time, findings = map(self.config.getoption, ("cxsearch_time", "cxsearch_findings"))
        verdicts = cxsearch.verify(self.path, time=time, jobs=1, save=False, findings=findings)
        self.user_properties += [(verdict.evaluator or "verdict", verdict.verdict) for verdict in verdicts]
        if lines := [line for verdict in verdicts if not verdict.as_expected for line in _account(verdict)]:
            raise CxsearchError("\n".join(lines))


def _account(verdict: "Verdict") -> Iterator[str]:
    under = f" under {verdict.evaluator}" if verdict.evaluator else ""
    yield f"{verdict.claim}{under}: expected {verdict.expected}, actual {verdict.verdict}"
    yield from (f"the construction fails at {value}" for value, ok in verdict.constructions if not ok)
    if verdict.witness:
        yield f"game: {verdict.witness.game!r}"
        if verdict.witness.proxy:
            yield f"reduced game: {verdict.witness.proxy!r}"


class FindingFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield FindingItem.from_parent(self, name="finding")


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ClaimItem.from_parent(self, name="claim")
