"""One self-contained HTML file from an archive. Every finding is checked again before it is shown."""

import shlex
from base64 import b64encode
from dataclasses import dataclass

from cxsearch.archive.finding import Finding
from cxsearch.archive.index import COLUMNS, cells, describe, in_order, proved
from cxsearch.archive.recheck import recheck
from cxsearch.archive.store import Archive
from cxsearch.catalog.bounds import paper_bound
from cxsearch.errors import InputError
from cxsearch.formats.names import visible
from cxsearch.problem.results import Minimum
from cxsearch.report.explanation import Section, concept_of, explain, game_section
from cxsearch.report.frontier import by_objective, frontier_picture
from cxsearch.report.notebook import filled
from cxsearch.report.reply_graph import reply_picture

_VERDICTS = {"counterexample": "refuted", "witness": "witnessed"}


@dataclass(frozen=True)
class Report:
    html: str
    findings: int
    problems: tuple[str, ...]
    """The files left out, each with the reason."""


@dataclass(frozen=True)
class _Entry:
    anchor: str
    heading: str
    facts: list[str]
    sections: list[Section]
    picture: str | None
    command: str


@dataclass(frozen=True)
class _Row:
    anchor: str
    cells: list[str]


def report(archive: Archive) -> Report:
    if not archive.folder.exists():
        raise InputError(f"there is no archive at {archive.folder}; name one with --findings")
    stored, problems = archive.read()
    checks = {finding.path: recheck(finding) for finding in stored}
    problems += [
        f"{path}: fails its check: {c.differences[0]}" for path, c in checks.items() if c.differences
    ]
    findings = in_order([finding for finding in stored if not checks[finding.path].differences])
    anchors = {finding.path: f"finding-{k}" for k, finding in enumerate(findings, 1)}
    by_path = {finding.path: finding for finding in findings}
    minima = [_minimum(f) for f in findings if f.kind == "objective" and f.question]
    frontiers = [
        (
            title,
            _inline(frontier_picture(_least(group), "svg")),
            [_Row(anchors[r.finding], _frontier_cells(by_path[r.finding], r)) for r in group if r.finding],
        )
        for title, group in by_objective(minima).items()
    ]
    html = filled(
        "report.html",
        problems=list(map(visible, problems)),
        verdict_columns=[*COLUMNS[:-1], "verdict"],
        verdicts=[
            _Row(anchors[f.path], [*cells(f)[:-1], _VERDICTS[f.kind]])
            for f in findings
            if f.kind in _VERDICTS
        ],
        frontiers=frontiers,
        entries=[_entry(f, anchors[f.path], checks[f.path].unchecked) for f in findings],
    )
    return Report(html, len(findings), tuple(problems))


def _minimum(finding: Finding) -> Minimum:
    assert finding.question
    how = finding.provenance
    return Minimum(
        question=finding.question,
        witness=finding.witness,
        finding=finding.path,
        value=finding.value,
        lower_bound=how.lower_bound,
        infimum=how.infimum,
        attained=how.attained,
    )


def _least(results: list[Minimum]) -> list[Minimum]:
    """An archive keeps earlier, weaker witnesses of a question; a picture has one point for it."""
    return list({r.question: r for r in sorted(results, key=lambda r: -(r.value or 0))}.values())


def _frontier_cells(finding: Finding, result: Minimum) -> list[str]:
    own, promised = dict(zip(COLUMNS, cells(finding), strict=True)), paper_bound(result.question)
    bound = "≤ " if result.question.certified and result.objective.concept == "ss" else ""
    paper = "" if promised is None else f"at least {promised}"
    return [own["shape"], own["evaluator"], own["epsilon"], bound + own["Q"], proved(finding), paper]


def _entry(finding: Finding, anchor: str, unchecked: tuple[str, ...]) -> _Entry:
    failure, concept = finding.failure, concept_of(finding.restated) if finding.restated else "abr"
    heading, *facts = describe(finding)
    facts += [f"not checked: {note}" for note in unchecked]
    facts += [f"game: {finding.game.labels.title}"] if finding.game.labels.title else []
    # A leading dash would be read as an option.
    path = f"./{finding.path}" if str(finding.path).startswith("-") else str(finding.path)
    return _Entry(
        anchor,
        visible(heading),
        list(map(visible, facts)),
        [game_section(finding.game), *explain(failure, concept)],
        _inline(reply_picture(failure, "svg", concept)) if failure.reduced else None,
        shlex.join(["cxsearch", "findings", "check", path]),
    )


def _inline(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg).decode()
