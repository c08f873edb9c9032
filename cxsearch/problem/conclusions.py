"""From witnesses and exclusions to answers. Every `proved`, `vacuous` and infimum is decided here."""

from collections.abc import Sequence
from dataclasses import dataclass

from cxsearch.games.evaluators import name_of
from cxsearch.games.shapes import Shape
from cxsearch.problem.bound import ANYTHING, NOTHING
from cxsearch.problem.found import Found
from cxsearch.problem.proof import Exclusion, Proof
from cxsearch.problem.question import Question, uses_evaluator
from cxsearch.problem.results import Minimum, Verdict
from cxsearch.problem.statement import Statement


def minimum(question: Question, best: Found | None, below: Exclusion) -> Minimum:
    """The lower bound is an infimum once witnesses are known to approach it."""
    floor = below.bound
    if best and (best.limit < floor.value or floor.covers(best.value)):
        raise AssertionError(f"a witness with the value {best.value} contradicts the proved bound {floor}")
    settled = best is not None and best.limit == floor.value
    attained, approach = None, frozenset[str]()
    if best and settled:
        attained = True if best.value == floor.value else False if floor.inclusive else None
        approach = frozenset() if attained else best.lemmas
    return Minimum(
        question=question,
        witness=best.witness if best else None,
        engine=best.engine if best else None,
        value=best.value if best else None,
        lower_bound=floor.finite,
        bound_is_strict=floor.inclusive,
        infimum=floor.finite if settled else None,
        attained=attained,
        empty=floor == ANYTHING,
        proof=None if floor == NOTHING else Proof.of([below], approach),
    )


@dataclass(frozen=True)
class Evidence:
    """What is known of a claim on one shape."""

    shape: Shape
    no_witness: Exclusion | None = None
    """The proof that no game refutes the claim."""
    example: bool = False
    """Whether a game was seen that meets the assumption and makes the claim true."""
    no_example: Exclusion | None = None
    """The proof that there is no such game."""


def verdict(statement: Statement, shapes: int, evidence: Sequence[Evidence], found: Found | None) -> Verdict:
    """The verdict under the statement's one evaluator, with evidence on some of the `shapes` asked for."""
    claim, (evaluator,) = statement.claim, statement.evaluators
    clear = [] if claim.exists else [e for e in evidence if e.no_witness]
    proved = tuple(e.shape for e in clear if e.example)
    empty = tuple(e.shape for e in clear if e.no_example)
    if set(proved) & set(empty):
        raise AssertionError("a game contradicts the proof that the claim is vacuous")
    if found and any(e.shape == found.witness.game.shape for e in clear):
        raise AssertionError("a counterexample contradicts the proof for its shape")
    searched = tuple(e.shape for e in evidence)
    listed: tuple[Shape, ...]
    if found:
        word, listed = "witnessed" if claim.exists else "refuted", (found.witness.game.shape,)
    elif proved and len(clear) == shapes:
        word, listed = "proved", proved
    elif len(empty) == shapes:
        word, listed = "vacuous", searched
    else:
        word, listed = "unrefuted", searched
    parts = [
        part for e in clear if e.shape in proved + empty for part in (e.no_witness, e.no_example) if part
    ]
    return Verdict(
        statement=statement,
        evaluator=name_of(evaluator) if uses_evaluator(claim) else None,
        verdict=word,
        shapes=listed,
        searched=searched,
        proved=proved,
        empty=empty,
        question=statement.question(listed[0]) if found else None,
        witness=found.witness if found else None,
        engine=found.engine if found else None,
        proof=Proof.of(parts) if parts else None,
    )
