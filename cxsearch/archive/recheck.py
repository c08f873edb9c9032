"""Checking a finding twice: with the product's kernels, and with the independent checker."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cxsearch import checker
from cxsearch.archive.certificate_finding import CertificateFinding
from cxsearch.archive.construction_finding import ConstructionFinding
from cxsearch.archive.document import facts
from cxsearch.archive.entry import Entry
from cxsearch.archive.finding import Finding
from cxsearch.archive.formula_finding import FormulaFinding
from cxsearch.archive.proof_finding import ProofFinding
from cxsearch.errors import CxsearchError
from cxsearch.games.evaluators import Family
from cxsearch.games.game import Game
from cxsearch.games.reduction import admits
from cxsearch.games.space import Space
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Claim


@dataclass(frozen=True)
class Check:
    differences: tuple[str, ...]
    """Empty if the finding stands."""
    unchecked: tuple[str, ...] = ()
    """What the finding says that rests on a solver or on a Python function."""
    repeated: bool = False
    """Whether its proof, or its solver's bound, was proved again."""


def recheck(finding: Entry) -> Check:
    """Derive a finding again, with the kernels and with the independent checker.

    It stands if the result has no `differences`. No proof is repeated; `unchecked` lists what was trusted.
    """
    try:
        differences = [f"kernels: {line}" for line in _recompute(finding)]
    except CxsearchError as error:
        differences = [str(error).removeprefix(f"{finding.path}: ")]
    try:
        unchecked = checker.check(finding.document)
    except checker.Rejected as error:
        return Check((*differences, f"checker: {error}"))
    return Check(tuple(differences), tuple(unchecked))


def _recompute(finding: Entry) -> Iterator[str]:
    if isinstance(finding, ProofFinding):
        yield from _proof_differences(finding)
        return
    if isinstance(finding, CertificateFinding | ConstructionFinding | FormulaFinding):
        yield from finding.differences()
        return
    assert isinstance(finding, Finding)
    if question := finding.restated:
        if question.value(finding.witness) is None:
            yield objection(question, finding.witness)
    elif reason := outside(finding.game, finding.space):
        yield reason
    yield from _differences("", finding.document, facts(finding.subject, finding.failure))


def _proof_differences(finding: ProofFinding) -> Iterator[str]:
    """With no solver, one can check only that the statement can be read, and that its game agrees."""
    question, shown = finding.questions[0], finding.shown
    if finding.witness is None:
        return
    if (value := question.value(finding.witness)) is None:
        yield objection(question, finding.witness)
    elif shown.bound.covers(value) or (shown.attained and value != shown.infimum):
        yield f"shows: expected {shown.text}, but the game has the value {shown.sense.signed(value)}"


def _differences(place: str, recorded: Any, derived: Any) -> Iterator[str]:
    if isinstance(derived, dict) and isinstance(recorded, dict):
        for key in derived:
            yield from _differences(f"{place}.{key}", recorded.get(key), derived[key])
    elif recorded != derived:
        yield f"{place[1:]}: expected {json.dumps(recorded):.200}, actual {json.dumps(derived):.200}"


def outside(game: Game, space: Space) -> str | None:
    """Why the game is not of the space's shape, class and ε, if it is not."""
    if game.shape != space.shape:
        return "the game does not have the shape asked for"
    if game not in space.game_class:
        return f"the game is not in the class {str(space.game_class)!r}"
    if space.epsilon is not None and (least := space.eps_of(game)) > space.epsilon:
        return f"eps is {least}, above {space.epsilon}"
    return None


def objection(question: Question, witness: Witness) -> str:
    """Why `question.value(witness)` is None."""
    game, space, subject, f = witness.game, question.space, question.subject, question.evaluator
    if reason := outside(game, space):
        return reason
    if game.welfare.max() != 1:
        return "W is 0 everywhere"
    if (witness.proxy is not None) != question.needs_proxy:
        return "a proxy table goes with a counterexample for a family of evaluators, and with nothing else"
    if isinstance(f, Family) and witness.proxy and not admits(f, game, witness.proxy, space.hide):
        return f"no evaluator of the family {f.value!r} gives the proxy table"
    if (evaluation := question.admitted(witness)) is None:
        return f"the game does not meet the assumption {subject.assume.text}"
    if isinstance(subject, Claim):
        actual = {True: "true", False: "false", None: "undefined"}[subject.test.holds(evaluation)]
        return f"{subject.test.text}: expected {str(subject.exists).lower()}, actual {actual}"
    return f"{'Q' if subject.quality else subject.source.text} is undefined" + (
        ", or sorted dominance fails" if question.certified else ""
    )
