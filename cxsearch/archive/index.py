"""An archive in brief: one row for each finding, and the README.md made of those rows."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from cxsearch.archive.finding import Finding
from cxsearch.errors import ArchiveError
from cxsearch.formats.names import visible
from cxsearch.games.shapes import shape_text

COLUMNS = ("subject", "class", "evaluator", "links", "shape", "epsilon", "Q")

_MARK = "<!-- Written by `cxsearch findings index`. Run it again instead of editing. -->"
_SECTIONS = {
    "counterexample": "Counterexamples",
    "witness": "Witnesses of existence statements",
    "objective": "Worst games found",
    "game": "Other games",
}


def cells(finding: Finding) -> list[str]:
    """The finding under `COLUMNS`."""
    space = finding.space
    bound = "any" if space.epsilon is None else str(space.epsilon)
    words = (finding.title, space.game_class, finding.evaluator, space.hide, shape_text(space.shape), bound)
    return [*map(visible, words), _quality(finding)]


def _quality(finding: Finding) -> str:
    if finding.value is None:
        return ""
    # Sorted dominance fixes the recurrent states, but not which of them are stable.
    bounded = finding.evaluator.startswith("every") and finding.document["subject"]["concept"] == "ss"
    return f"at most {finding.value}" if bounded else str(finding.value)


def in_order(findings: Sequence[Finding]) -> list[Finding]:
    """Findings on one subject and scope stand together, smallest game first."""
    return sorted(findings, key=lambda f: (list(_SECTIONS).index(f.kind), cells(f)[:4], f.profiles, f.id))


def markdown(findings: Sequence[Finding]) -> str:
    lines = [
        _MARK,
        "# Findings",
        "",
        "Each file is an exact game with what it shows. `cxsearch findings show ID` explains one;",
        "`cxsearch findings check` or `pytest` on this folder checks them all again.",
    ]
    for kind, heading in _SECTIONS.items():
        if chosen := [finding for finding in in_order(findings) if finding.kind == kind]:
            columns = (*COLUMNS, "proved for the shape") if kind == "objective" else COLUMNS[:-1]
            rows = [columns, ["---"] * len(columns), *(_row(finding)[: len(columns)] for finding in chosen)]
            lines += ["", f"## {heading}", "", *(f"| {' | '.join(row)} |" for row in rows)]
    return "\n".join(lines) + "\n"


def proved(finding: Finding) -> str:
    """What a solver proved about all games of the finding's space."""
    how = finding.provenance
    if how.infimum is not None:
        return (
            f"infimum {how.infimum}" + {True: ", attained", False: ", not attained", None: ""}[how.attained]
        )
    return "" if how.lower_bound is None else f"at least {how.lower_bound}"


def _row(finding: Finding) -> list[str]:
    title, *rest = (re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell) for cell in cells(finding))
    return [f"[{title}]({quote(finding.path.name, errors='surrogateescape')})", *rest, proved(finding)]


def readme(folder: Path) -> Path:
    """Where the index goes, unless a page of the user's own is there."""
    path = folder / "README.md"
    if path.exists() and not path.read_bytes().startswith(_MARK.encode()):
        raise ArchiveError(f"{path} was not written by this command and is kept; move it, or use --print")
    return path


def describe(finding: Finding) -> list[str]:
    """What the finding says and how it was found, as labelled lines."""
    subject, how = finding.document["subject"], finding.provenance
    lines = [finding.id, f"{finding.kind}: {finding.title}"]
    for key in ("claim", "assume"):
        if (condition := subject.get(key)) and (condition["text"] not in finding.title or "let" in condition):
            let = "".join(f", with {name} = {text}" for name, text in condition.get("let", {}).items())
            lines.append(f"{key}: {condition['text']}{let}")
    scope = zip(COLUMNS[1:-1], cells(finding)[1:-1], strict=True)
    lines.append("scope: " + ", ".join(f"{column} {cell}" for column, cell in scope))
    if finding.value is not None:
        lines.append(f"Q: {_quality(finding)}")
    if proved(finding):
        lines.append(f"proved for the shape: {proved(finding)}")
    seed = "" if how.seed is None else f", seed {how.seed}"
    return [*lines, f"found by: {how.command} ({how.engine}{seed})"]
