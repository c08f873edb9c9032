"""Choosing findings by what they are about, without building their games or claims."""

import re
from collections.abc import Callable, Sequence

from cxsearch.archive.finding import PYTHON, Finding
from cxsearch.concepts.solutions import parse_concept
from cxsearch.games.evaluators import name_of, parse_evaluator
from cxsearch.games.shapes import parse_shape
from cxsearch.games.space import parse_class
from cxsearch.language.parse import plain


def select(
    findings: Sequence[Finding],
    *,
    claim: Sequence[str] = (),
    game_class: Sequence[str] = (),
    evaluator: Sequence[str] = (),
    concept: Sequence[str] = (),
    shape: Sequence[str] = (),
) -> list[Finding]:
    """The findings that meet one value of each filter given."""
    evaluators = {f if f.startswith(PYTHON) else name_of(parse_evaluator(f)) for f in evaluator}
    filters: list[tuple[set[object], Callable[[Finding], set[object]]]] = [
        ({_squeezed(plain(text)) for text in claim}, _claim),
        (set(map(parse_class, game_class)), lambda finding: {finding.space.game_class}),
        ({*evaluators}, lambda finding: {finding.evaluator}),
        (set(map(parse_concept, concept)), _words),
        (set(map(parse_shape, shape)), lambda finding: {finding.space.shape}),
    ]
    return [
        finding for finding in findings if all(wanted & has(finding) for wanted, has in filters if wanted)
    ]


def _squeezed(text: str) -> str:
    return text.replace(" ", "").replace("_", "-").lower()


def _claim(finding: Finding) -> set[object]:
    if finding.kind in ("objective", "game"):
        return set()
    subject = finding.document["subject"]
    return {_squeezed(text) for text in (subject["name"], subject["claim"]["text"]) if text}


def _words(finding: Finding) -> set[object]:
    """An objective's concept, or the words of a claim and of its `let` names."""
    subject = finding.document["subject"]
    return set(re.findall("[a-z]+", str(subject.get("concept") or subject.get("claim"))))
