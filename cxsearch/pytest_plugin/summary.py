"""Saying what a pass is worth: the outcome word, and the summary at the end of the run.

Items speak through their reports' properties, which reach `--junitxml` and come back from xdist's workers.
"""

from __future__ import annotations

from collections import Counter
from enum import Enum
from typing import Any

import pytest

from cxsearch.text import inert

OUTCOME, NOT_PROVED, NOT_CHECKED = "cxsearch outcome", "not proved", "not checked"
_NOTES = "cxsearch notes"


class Outcome(Enum):
    PROVED = "proved"
    SETTLED = "settled by a game"
    UNPROVED = "unproved"
    CHECKED = "checked in full"
    CHECKED_IN_PART = "checked in part"
    REPEATED = "proved again"
    NOT_REPEATED = "not repeated"
    AS_EXPECTED = "as expected"


_GROUPS = {
    "claims": (Outcome.PROVED, Outcome.SETTLED, Outcome.UNPROVED),
    "runs": (Outcome.AS_EXPECTED,),
    "findings": (Outcome.CHECKED, Outcome.CHECKED_IN_PART),
    "proofs": (Outcome.REPEATED, Outcome.NOT_REPEATED),
}


def _values(report: pytest.TestReport, name: str) -> list[object]:
    return [value for key, value in report.user_properties if key == name]


def _outcome(report: pytest.TestReport) -> Outcome | None:
    # An unexpected pass keeps pytest's own word.
    if report.when != "call" or not report.passed or hasattr(report, "wasxfail"):
        return None
    return next(map(Outcome, _values(report, OUTCOME)), None)


class Summary:
    def __init__(self) -> None:
        self.passes: list[pytest.TestReport] = []
        self.notes: set[str] = set()

    def note(self, text: str) -> None:
        """Say this at the end. A warning would fail a project that turns warnings into errors."""
        self.notes.add(inert(text))

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, Any] | None:
        if _outcome(report) is Outcome.UNPROVED:
            return "unproved", "u", ("UNPROVED", {"yellow": True})
        return None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if _outcome(report):
            self.passes.append(report)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(session.config, "workeroutput"):
            session.config.workeroutput[_NOTES] = sorted(self.notes)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        # A worker that crashed has no output.
        self.notes.update(getattr(node, "workeroutput", {}).get(_NOTES, ()))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not (self.passes or self.notes):
            return
        terminalreporter.section("cxsearch")
        counts = Counter(map(_outcome, self.passes))
        for group, outcomes in _GROUPS.items():
            if parts := [f"{counts[outcome]} {outcome.value}" for outcome in outcomes if counts[outcome]]:
                terminalreporter.line(f"{group}: {', '.join(parts)}")
        names = (NOT_PROVED, NOT_CHECKED) if terminalreporter.verbosity > 0 else (NOT_PROVED,)
        for report in sorted(self.passes, key=lambda report: report.nodeid):
            for name in names:
                for value in _values(report, name):
                    terminalreporter.line(inert(f"{report.nodeid}: {name}: {value}"), yellow=True)
        if counts[Outcome.UNPROVED]:
            terminalreporter.line("An unproved claim may be false; --cxsearch-require-proof makes it fail.")
        if counts[Outcome.NOT_REPEATED]:
            terminalreporter.line("--cxsearch-prove proves the archived proofs again.")
        if counts[Outcome.CHECKED_IN_PART] and NOT_CHECKED not in names:
            terminalreporter.line("-v lists the parts that were not checked.")
        for note in sorted(self.notes):
            terminalreporter.line(note, yellow=True)
