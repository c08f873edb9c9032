"""A finding, a claim and a run, each as a test."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import cxsearch
from cxsearch.errors import CxsearchError
from cxsearch.pytest_plugin.options import Options
from cxsearch.pytest_plugin.recognition import Kind, recognise
from cxsearch.pytest_plugin.summary import NOT_CHECKED, NOT_PROVED, OUTCOME, Outcome, Summary
from cxsearch.text import inert, visible

if TYPE_CHECKING:
    from cxsearch.problem.results import Verdict


class _Item(pytest.Item):
    def __init__(self, *, options: Options, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.options = options
        self.add_marker("cxsearch")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CxsearchError):
            return inert(str(excinfo.value))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, inert(f"{self.name} {self.path.name}")

    def record(self, outcome: Outcome) -> None:
        self.user_properties.append((OUTCOME, outcome.value))


class FindingItem(_Item):
    def runtest(self) -> None:
        from cxsearch.archive.entry import PROVED_KINDS
        from cxsearch.archive.recheck import recheck
        from cxsearch.archive.store import read_entry

        entry = read_entry(self.path)
        if self.options.prove:
            from cxsearch.commands.reprove import reprove

            check = reprove(entry, self.options.proof_seconds, jobs=1)
        else:
            check = recheck(entry)
        if check.differences:
            raise CxsearchError("\n".join(check.differences))
        self.user_properties += [(NOT_CHECKED, note) for note in check.unchecked]
        if check.repeated or entry.kind in PROVED_KINDS:
            self.record(Outcome.REPEATED if check.repeated else Outcome.NOT_REPEATED)
        else:
            self.record(Outcome.CHECKED_IN_PART if check.unchecked else Outcome.CHECKED)


class RunItem(_Item):
    def runtest(self) -> None:
        from cxsearch.runs.run_file import load_run

        if not (stated := load_run(self.path)).expected:
            raise CxsearchError(
                "it expects nothing, so nothing was tested; `cxsearch run --record` adds the numbers"
            )
        given: dict[str, Any] = (
            {} if self.options.given_seconds is None else {"time": self.options.given_seconds}
        )
        if differences := cxsearch.run(stated, save=False, **given).differences:
            raise CxsearchError("\n".join(differences))
        self.record(Outcome.AS_EXPECTED)


class ClaimItem(_Item):
    def __init__(self, *, summary: Summary, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.summary = summary

    def runtest(self) -> None:
        options = self.options
        if options.missing_archive:
            self.summary.note(options.missing_archive)
        verdicts = cxsearch.verify(
            self.path, time=options.seconds, jobs=1, save=False, findings=options.archive.folder
        )
        self.user_properties += [(verdict.evaluator or "verdict", verdict.verdict) for verdict in verdicts]
        if faults := [(v, fault) for v in verdicts if (fault := _fault(v, options.require_proof))]:
            lines = [f"{_title(verdict)}: {fault}" for verdict, fault in faults]
            raise CxsearchError("\n".join([*lines, "", _account([verdict for verdict, _ in faults])]))
        if unproved := [verdict for verdict in verdicts if not verdict.conclusive]:
            self.user_properties += [(NOT_PROVED, _extent(verdict)) for verdict in unproved]
            self.record(Outcome.UNPROVED)
        else:
            proved = all(verdict.verdict == "proved" for verdict in verdicts)
            self.record(Outcome.PROVED if proved else Outcome.SETTLED)


def _fault(verdict: "Verdict", require_proof: bool) -> str | None:
    if verdict.verdict == "vacuous":
        return "vacuous, so nothing was tested; weaken the assumption or widen the scope"
    if not (verdict.conclusive or verdict.sampling.nonvacuous or verdict.proved):
        return (
            f"nothing was tested: none of {verdict.sampling.games:,} sampled games met the assumption with "
            "the claim defined; weaken the assumption or raise --cxsearch-time"
        )
    if not verdict.as_expected:
        broken = [f"; the construction fails at {value}" for value, ok in verdict.constructions if not ok]
        return f"expected {verdict.expected}, actual {verdict.verdict}{''.join(broken)}"
    if require_proof and not verdict.conclusive:
        return "unrefuted, but a proof is required; raise --cxsearch-time or name smaller shapes"
    return None


def _title(verdict: "Verdict") -> str:
    return visible(verdict.claim) + (f" under {verdict.evaluator}" if verdict.evaluator else "")


def _extent(verdict: "Verdict") -> str:
    from cxsearch.games.shapes import shapes_text

    under = f"under {verdict.evaluator}, " if verdict.evaluator else ""
    proved = f"proved only on {shapes_text(verdict.proved)}" if verdict.proved else "no proof"
    return f"{under}{proved}; {verdict.sampling.nonvacuous:,} sampled games tested it"


def _account(verdicts: Sequence["Verdict"]) -> str:
    from cxsearch.report.terminal import plain
    from cxsearch.report.verdicts import overview, witnesses

    return plain([*witnesses(verdicts), overview(verdicts)])


class FindingFile(pytest.File):
    def __init__(self, *, options: Options, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.options = options

    def collect(self) -> Iterator[pytest.Item]:
        yield FindingItem.from_parent(self, name="finding", options=self.options)


class TomlFile(pytest.File):
    def __init__(self, *, options: Options, summary: Summary, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.options, self.summary = options, summary

    def collect(self) -> Iterator[pytest.Item]:
        if recognise(self.path, declared=True) is Kind.RUN:
            yield RunItem.from_parent(self, name="run", options=self.options)
        else:
            yield ClaimItem.from_parent(self, name="claim", options=self.options, summary=self.summary)
