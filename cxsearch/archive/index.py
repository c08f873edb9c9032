"""An archive in brief: one row for each finding, and the README.md made of those rows."""

import re
from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from cxsearch.archive.entry import KINDS, Entry, is_claim
from cxsearch.archive.proof_finding import ProofFinding
from cxsearch.concepts.registry import CONCEPTS
from cxsearch.dynamics.rules import PAPER
from cxsearch.errors import ArchiveError
from cxsearch.text import visible

E = TypeVar("E", bound=Entry)

COLUMNS = ("subject", "class", "evaluator", "links", "shape", "epsilon", "value")

_MARK = "<!-- Written by `cxsearch findings index`. Run it again instead of editing. -->"
SECTIONS = {
    "formula": "Formulas",
    "construction": "Constructions",
    "certificate": "Prices of anarchy, for all shapes",
    "proof": "Proofs",
    "counterexample": "Counterexamples",
    "witness": "Witnesses of existence statements",
    "objective": "Worst games found",
    "game": "Other games",
}


def cells(finding: Entry) -> list[str]:
    """The finding under `COLUMNS`."""
    space, shapes = finding.space, finding.shapes_text
    links = space.hide + (f" (ε on {space.coupling})" if space.coupling else "")
    bound = "any" if space.epsilon is None else str(space.epsilon)
    links += "".join(f", {name}" for name in finding.dynamics.options.values())
    evaluator = finding.evaluator if finding.dynamics.outage.uses_proxies else "-"
    words = (finding.title, str(space.game_class), evaluator, links, shapes, bound)
    return [*map(visible, words), _quality(finding)]


def _quality(finding: Entry) -> str:
    if finding.kind in ("proof", "formula", "certificate"):
        return "" if is_claim(finding.document) else finding.shows
    if finding.value is None:
        return ""
    # Sorted dominance fixes the recurrent states, but not which of them are stable.
    concept = CONCEPTS.get(finding.document["subject"].get("concept"))
    family = (
        finding.evaluator.startswith("every")
        and not finding.space.game_class.costs
        and finding.dynamics == PAPER
    )
    bounded = family and concept and concept.envelope
    return f"at most {finding.value}" if bounded or finding.kind == "construction" else str(finding.value)


_MORE_COLUMNS: dict[str, dict[str, Callable[[Any], str]]] = {
    "formula": {"formula": attrgetter("shows")},
    "construction": {"Q": _quality, "the block": attrgetter("shows")},
    "certificate": {"price": attrgetter("shows")},
    "proof": {"shows": attrgetter("shows"), "by": lambda finding: str(finding.proof)},
    "objective": {"value": _quality, "proved for the shape": attrgetter("shows")},
}


def in_order(findings: Sequence[E]) -> list[E]:
    """Findings on one subject and scope stand together, smallest game first."""
    return sorted(findings, key=lambda f: (KINDS.index(f.kind), cells(f)[:4], f.profiles, f.id))


def table(kind: str, findings: Sequence[Entry]) -> tuple[list[str], list[tuple[Entry, list[str]]]]:
    """The columns for one kind of finding, and a row for each of that kind."""
    more = _MORE_COLUMNS.get(kind, {})
    rows = [
        (finding, [*cells(finding)[:-1], *(visible(cell(finding)) for cell in more.values())])
        for finding in in_order(findings)
        if finding.kind == kind
    ]
    return [*COLUMNS[:-1], *more], rows


def markdown(findings: Sequence[Entry]) -> str:
    lines = [
        _MARK,
        "# Findings",
        "",
        "Each file is a formula, a construction, a certificate, a proof or an exact game.",
        "`cxsearch findings show ID` explains one, and `cxsearch findings check --prove` checks them all.",
    ]
    for kind in KINDS:
        columns, rows = table(kind, findings)
        if rows:
            body = [columns, ["---"] * len(columns), *(_linked(*row) for row in rows)]
            lines += ["", f"## {SECTIONS[kind]}", "", *(f"| {' | '.join(row)} |" for row in body)]
    return "\n".join(lines) + "\n"


def _linked(finding: Entry, row: list[str]) -> list[str]:
    title, *rest = (re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell) for cell in row)
    return [f"[{title}]({quote(finding.path.name, errors='surrogateescape')})", *rest]


def readme(folder: Path) -> Path:
    """Where the index goes, unless a page of the user's own is there."""
    path = folder / "README.md"
    if path.exists() and not path.read_bytes().startswith(_MARK.encode()):
        raise ArchiveError(f"{path} was not written by this command and is kept; move it, or use --print")
    return path


def describe(finding: Entry) -> list[str]:
    """What the finding says and how it was found, as labelled lines."""
    subject, how = finding.document["subject"], finding.document["provenance"]
    lines = [finding.id, f"{finding.kind}: {finding.title}"]
    for key in ("claim", "objective", "assume"):
        if (condition := subject.get(key)) and (condition["text"] not in finding.title or "let" in condition):
            let = "".join(f", with {name} = {text}" for name, text in condition.get("let", {}).items())
            lines.append(f"{key}: {condition['text']}{let}")
    scope = zip(COLUMNS[1:-1], cells(finding)[1:-1], strict=True)
    lines.append("scope: " + ", ".join(f"{column} {cell}" for column, cell in scope))
    if finding.value is not None and finding.kind != "certificate":
        lines.append(f"{'value' if 'objective' in subject else 'Q'}: {_quality(finding)}")
    if isinstance(finding, ProofFinding):
        lines += [f"shows: {finding.shows}", f"by: {finding.proof}"]
    elif finding.shows:
        lines.append(f"{'proved for the shape' if finding.kind == 'objective' else 'shows'}: {finding.shows}")
    details = [how.get("engine"), None if how["seed"] is None else f"seed {how['seed']}"]
    return [*lines, f"found by: {how['command']} ({', '.join(filter(None, details))})"]
