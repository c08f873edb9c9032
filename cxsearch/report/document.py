"""One self-contained HTML file from an archive. Every finding is checked again before it is shown."""

import shlex
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from cxsearch.archive.certificate_finding import CertificateFinding
from cxsearch.archive.entry import KINDS, PROVED_KINDS, Entry, is_claim
from cxsearch.archive.finding import Finding
from cxsearch.archive.index import SECTIONS, describe, in_order, table
from cxsearch.archive.recheck import recheck
from cxsearch.archive.selection import select
from cxsearch.archive.store import Archive
from cxsearch.errors import InputError
from cxsearch.games.structures.resources import Resources
from cxsearch.report.comparisons import comparisons
from cxsearch.report.entries import concept_in, part_of
from cxsearch.report.notebook import filled
from cxsearch.report.reply_graph import reply_picture
from cxsearch.report.resource_picture import can_draw, resource_picture
from cxsearch.report.sections import Part
from cxsearch.text import visible

# A picture takes a third of a second, which is as long as all the rest takes for twenty findings.
MOST_PICTURES = 8


@dataclass(frozen=True)
class Report:
    html: str
    findings: int
    problems: tuple[str, ...]
    """The files left out, each with the reason."""


@dataclass(frozen=True)
class _Listing:
    title: str
    columns: list[str]
    rows: list[tuple[Entry, list[str]]]


@dataclass(frozen=True)
class _Article:
    finding: Entry
    heading: str
    facts: list[str]
    part: Part
    picture: str | None
    command: str


def report(archive: Archive, **filters: Sequence[str]) -> Report:
    """The filters are those of `select`."""
    if not archive.folder.exists():
        raise InputError(f"there is no archive at {archive.folder}; name one with --findings")
    stored, problems = archive.entries()
    checks = {finding: recheck(finding) for finding in select(stored, **filters)}
    problems += [f"{f.path}: fails its check: {c.differences[0]}" for f, c in checks.items() if c.differences]
    findings = in_order([finding for finding, check in checks.items() if not check.differences])
    # Counterexamples and witnesses get the pictures first, since a theorem's own game says the least.
    drawable = [
        (f, draw) for f in sorted(findings, key=lambda f: not isinstance(f, Finding)) if (draw := _drawing(f))
    ]
    pictures = {finding: _inline(draw()) for finding, draw in drawable[:MOST_PICTURES]}
    compared = list(comparisons(findings))
    html = filled(
        "report.html",
        problems=list(map(visible, problems)),
        filters="; ".join(
            f"{name.removeprefix('game_')} {visible(' or '.join(values))}"
            for name, values in filters.items()
            if values
        ),
        anchors={finding: f"finding-{k}" for k, finding in enumerate(findings, 1)},
        listings=list(_listings(findings)),
        comparisons=[
            (part, _inline(draw()) if k < MOST_PICTURES else None) for k, (part, draw) in enumerate(compared)
        ],
        articles=[_article(f, checks[f].unchecked, pictures.get(f)) for f in findings],
        most_pictures=MOST_PICTURES if max(len(drawable), len(compared)) > MOST_PICTURES else None,
    )
    return Report(html, len(findings), tuple(problems))


def _listings(findings: list[Entry]) -> Iterator[_Listing]:
    """Theorems come first."""
    for kind in KINDS:
        columns, rows = table(kind, findings)
        groups = {SECTIONS[kind]: rows}
        if kind == "proof":
            # What a proof rests on stands in its article.
            columns, rows = columns[:-1], [(finding, cells[:-1]) for finding, cells in rows]
            groups = {
                title: [row for row in rows if is_claim(row[0].document) is claimed]
                for title, claimed in (("Proved claims", True), ("Proved worst cases", False))
            }
        yield from (_Listing(title, columns, own) for title, own in groups.items() if own)


def _drawing(finding: Entry) -> Callable[[], bytes] | None:
    made = finding.game.structure if isinstance(finding, Finding) else None
    made = finding.price.in_whole_numbers().structure if isinstance(finding, CertificateFinding) else made
    if isinstance(made, Resources) and can_draw(made):
        return partial(resource_picture, [(f"links {finding.space.hide}", made)], "svg")
    if isinstance(finding, Finding) and finding.failure.played:
        return partial(reply_picture, finding.failure, "svg", concept_in(finding))
    return None


def _article(finding: Entry, unchecked: tuple[str, ...], picture: str | None) -> _Article:
    heading, *facts = map(visible, [*describe(finding), *(f"not checked: {note}" for note in unchecked)])
    # A leading dash would be read as an option.
    path = f"./{finding.path}" if str(finding.path).startswith("-") else str(finding.path)
    check = ["cxsearch", "findings", "check", path, *["--prove"] * (finding.kind in PROVED_KINDS)]
    return _Article(finding, heading, facts, part_of(finding), picture, shlex.join(check))


def _inline(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg).decode()
