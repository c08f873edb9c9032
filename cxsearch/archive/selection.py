"""Choosing findings by what they are about, without building their games or claims."""

import re
from collections.abc import Callable, Sequence

from cxsearch.archive.entry import KINDS, PYTHON, Entry, is_claim
from cxsearch.concepts.registry import parse_concept
from cxsearch.dynamics.failures import parse_outage
from cxsearch.dynamics.rules import parse_rule
from cxsearch.errors import choice
from cxsearch.games.evaluators import name_of, parse_evaluator
from cxsearch.games.shapes import parse_shape
from cxsearch.games.space import class_name
from cxsearch.source import plain


def select(
    findings: Sequence[Entry],
    *,
    kind: Sequence[str] = (),
    claim: Sequence[str] = (),
    game_class: Sequence[str] = (),
    evaluator: Sequence[str] = (),
    concept: Sequence[str] = (),
    rule: Sequence[str] = (),
    failure: Sequence[str] = (),
    shape: Sequence[str] = (),
) -> list[Entry]:
    """The findings that meet one value of each filter given."""
    evaluators = {f if f.startswith(PYTHON) else name_of(parse_evaluator(f)) for f in evaluator}
    filters: list[tuple[set[object], Callable[[Entry], set[object]]]] = [
        ({choice("kind", name, KINDS) for name in kind}, lambda finding: {finding.kind}),
        ({_squeezed(plain(text)) for text in claim}, _claim),
        (set(map(class_name, game_class)), lambda finding: {finding.space.game_class.name}),
        ({*evaluators}, lambda finding: {finding.evaluator}),
        ({parse_concept(name).name for name in concept}, _words),
        (set(map(parse_rule, rule)), lambda finding: {finding.dynamics.rule}),
        (set(map(parse_outage, failure)), lambda finding: {finding.dynamics.outage}),
        (set(map(parse_shape, shape)), lambda finding: {*finding.shapes}),
    ]
    return [
        finding for finding in findings if all(wanted & has(finding) for wanted, has in filters if wanted)
    ]


def _squeezed(text: str) -> str:
    return text.replace(" ", "").replace("_", "-").lower()


def _claim(finding: Entry) -> set[object]:
    if not is_claim(finding.document):
        return set()
    subject = finding.document["subject"]
    return {_squeezed(text) for text in (subject["name"], subject["claim"]["text"]) if text}


def _words(finding: Entry) -> set[object]:
    """An objective's concept, or the words of a claim and of its `let` names."""
    subject = finding.document["subject"]
    text = str(subject.get("concept") or subject.get("claim") or subject.get("objective"))
    return {*re.findall("[a-z]+", text), *re.findall(r"\w+", text)}
