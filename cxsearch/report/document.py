"""One self-contained HTML file from an archive. Every finding is checked again before it is shown."""

import shlex
from base64 import b64encode
from dataclasses import dataclass, replace

from cxsearch.archive.certificate_finding import CertificateFinding
from cxsearch.archive.entry import PROVED_KINDS, THEOREMS, Entry
from cxsearch.archive.finding import Finding
from cxsearch.archive.formula_finding import FormulaFinding
from cxsearch.archive.index import COLUMNS, cells, describe, in_order, table
from cxsearch.archive.proof_finding import ProofFinding, Shown
from cxsearch.archive.recheck import recheck
from cxsearch.archive.store import Archive
from cxsearch.catalog.bounds import paper_bound
from cxsearch.errors import InputError
from cxsearch.games.structures.resources import Resources
from cxsearch.problem.question import Question
from cxsearch.problem.results import Extremum
from cxsearch.report.entries import concept_in, sections_of
from cxsearch.report.explanation import Section
from cxsearch.report.formulas import formula_picture
from cxsearch.report.frontier import by_objective, frontier_picture
from cxsearch.report.notebook import filled
from cxsearch.report.reply_graph import reply_picture
from cxsearch.report.resource_picture import can_draw, resource_picture
from cxsearch.report.wording import loss_text
from cxsearch.text import visible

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
    pictures: list[str]
    command: str


@dataclass(frozen=True)
class _Row:
    anchor: str
    cells: list[str]


def report(archive: Archive) -> Report:
    if not archive.folder.exists():
        raise InputError(f"there is no archive at {archive.folder}; name one with --findings")
    stored, problems = archive.entries()
    checks = {finding.path: recheck(finding) for finding in stored}
    problems += [
        f"{path}: fails its check: {c.differences[0]}" for path, c in checks.items() if c.differences
    ]
    findings = in_order([finding for finding in stored if not checks[finding.path].differences])
    anchors = {finding.path: f"finding-{k}" for k, finding in enumerate(findings, 1)}
    games = {finding.path: finding for finding in findings if isinstance(finding, Finding)}
    bounds = _best_bounds(findings)
    minima = [
        _minimum(f, bounds.get(f.question)) for f in games.values() if f.kind == "objective" and f.question
    ]
    frontiers = [
        (
            title,
            _inline(frontier_picture(_least(group), "svg")),
            [
                _Row(anchors[r.finding], _frontier_cells(games[r.finding], r, bounds.get(r.question)))
                for r in group
                if r.finding
            ],
        )
        for title, group in by_objective(minima).items()
    ]
    tables = {kind: table(kind, findings) for kind in THEOREMS}
    html = filled(
        "report.html",
        problems=list(map(visible, problems)),
        verdict_columns=[*COLUMNS[:-1], "verdict"],
        verdicts=[
            _Row(anchors[f.path], [*cells(f)[:-1], _VERDICTS[f.kind]])
            for f in findings
            if f.kind in _VERDICTS
        ],
        tables={
            kind: (columns, [_Row(anchors[finding.path], row) for finding, row in rows])
            for kind, (columns, rows) in tables.items()
        },
        frontiers=frontiers,
        entries=[_entry(f, anchors[f.path], checks[f.path].unchecked) for f in findings],
    )
    return Report(html, len(findings), tuple(problems))


def _best_bounds(findings: list[Entry]) -> dict[Question, Shown]:
    """For each objective and space, the most that any finding says was proved."""
    known = [(f.question, f.shown) for f in findings if isinstance(f, Finding) and f.question and f.shown]
    known += [
        (f.questions[0], f.shown)
        for f in findings
        if isinstance(f, ProofFinding) and f.shown.lower_bound is not None
    ]
    return dict(
        sorted(
            known, key=lambda pair: (pair[1].bound, pair[1].infimum is not None, pair[1].attained is not None)
        )
    )


def _minimum(finding: Finding, shown: Shown | None) -> Extremum:
    assert finding.question
    shown = shown or Shown()
    return Extremum.of(
        finding.question,
        witness=finding.witness,
        finding=finding.path,
        value=finding.value,
        bound=finding.sense.signed(shown.lower_bound),
        extremum=finding.sense.signed(shown.infimum),
        attained=shown.attained,
    )


def _least(results: list[Extremum]) -> list[Extremum]:
    """An archive keeps earlier, weaker witnesses of a question; a picture has one point for it."""
    return list(
        {
            r.question: r for r in sorted(results, key=lambda r: -(r.question.sense.signed(r.value) or 0))
        }.values()
    )


def _frontier_cells(finding: Finding, result: Extremum, shown: Shown | None) -> list[str]:
    own, promised = dict(zip(COLUMNS, cells(finding), strict=True)), paper_bound(result.question)
    paper = "" if promised is None else f"at least {promised}"
    loss = loss_text(replace(result, extremum=None).loss) or ""
    return [
        own["shape"],
        own["evaluator"],
        own["epsilon"],
        own["value"],
        loss,
        shown.text if shown else "",
        paper,
    ]


def _entry(finding: Entry, anchor: str, unchecked: tuple[str, ...]) -> _Entry:
    heading, *facts = describe(finding)
    facts += [f"not checked: {note}" for note in unchecked]
    # A leading dash would be read as an option.
    path = f"./{finding.path}" if str(finding.path).startswith("-") else str(finding.path)
    words, sections, pictures = ["cxsearch", "findings", "check", path], sections_of(finding), []
    made = (
        finding.price.in_whole_numbers().structure
        if isinstance(finding, CertificateFinding)
        else finding.game.structure
        if isinstance(finding, Finding)
        else None
    )
    if isinstance(made, Resources) and can_draw(made):
        pictures.append(resource_picture([(f"links {finding.space.hide}", made)], "svg"))
    if isinstance(finding, Finding):
        facts += [f"game: {finding.game.labels.title}"] if finding.game.labels.title else []
        if finding.failure.played:
            pictures.append(reply_picture(finding.failure, "svg", concept_in(finding)))
    elif isinstance(finding, FormulaFinding):
        pictures.append(formula_picture([finding.result], "svg"))
    words += ["--prove"] * (finding.kind in PROVED_KINDS)
    return _Entry(
        anchor,
        visible(heading),
        list(map(visible, facts)),
        sections,
        list(map(_inline, pictures)),
        shlex.join(words),
    )


def _inline(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg).decode()
