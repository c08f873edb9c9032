"""From witnesses and exclusions to answers. Every `proved`, `vacuous` and infimum is decided here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf

from cxsearch.games.evaluators import name_of
from cxsearch.games.game import Game
from cxsearch.games.shapes import Shape
from cxsearch.problem.anarchy import Price
from cxsearch.problem.bound import ANYTHING, NOTHING, Bound
from cxsearch.problem.formulas import Piece, Piecewise
from cxsearch.problem.found import Found
from cxsearch.problem.proof import Exclusion, Proof
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.results import Extremum, Verdict
from cxsearch.problem.statement import Statement
from cxsearch.problem.subjects import uses_evaluator


def minimum(question: Question, best: Found | None, below: Exclusion) -> Extremum:
    """The lower bound is an infimum once witnesses are known to approach it."""
    floor = below.bound
    if best and (best.limit < floor.value or floor.covers(best.value)):
        raise AssertionError(f"a witness with the value {best.value} contradicts the proved bound {floor}")
    unbounded, signed = best is not None and best.limit == -inf, question.sense.signed
    settled = best is not None and best.limit == floor.finite
    attained, approach = None, frozenset[str]()
    if best and settled:
        attained = True if best.value == floor.value else False if floor.inclusive else None
        approach = frozenset() if attained else best.lemmas
    return Extremum.of(
        question,
        witness=best.witness if best else None,
        engine=best.engine if best else None,
        instance=best.instance if best else None,
        value=signed(best.value) if best else None,
        bound=signed(floor.finite),
        bound_is_strict=floor.inclusive,
        extremum=signed(floor.finite) if settled else None,
        attained=attained,
        empty=floor == ANYTHING,
        unbounded=unbounded,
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
    elif empty and len(empty) == shapes:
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
        instance=found.instance if found else None,
        proof=Proof.of(parts) if parts else None,
    )


_BY_TWO_ACTIONS = Proof(("two-actions",), None, False)


def priced(question: Question, price: Price | None) -> Extremum:
    """The price has a proof that the checker has accepted, and a game that meets it."""
    if price is None:
        return Extremum.of(question)
    return Extremum.of(
        question,
        price=price,
        witness=price.game and Witness(price.game),
        engine="simplex",
        value=price.value,
        bound=price.value,
        extremum=price.value,
        attained=None if price.value is None else True,
        unbounded=price.value is None,
        proof=_BY_TWO_ACTIONS,
    )


def verdict_of_prices(
    statement: Statement, cases: Sequence[tuple[Question, Extremum, Fraction, bool]]
) -> Verdict:
    """Each case has the claim's question, the worst price, the bound claimed, and whether that is strict."""
    (evaluator,), prices = statement.evaluators, tuple(result for _, result, _, _ in cases)
    known = Verdict(
        statement=statement,
        evaluator=name_of(evaluator) if uses_evaluator(statement.claim) else None,
        verdict="unrefuted",
        searched=tuple(result.shape for result in prices),
        prices=prices,
    )
    for question, result, bound, strict in cases:
        if result.price is None:
            known = replace(known, notes=result.notes)
            continue
        margin = -inf if result.value is None else result.question.sense.signed(result.value - bound)
        if margin > 0 or (margin == 0 and not strict):
            known = replace(
                known, proved=(*known.proved, result.shape), price=result.price, proof=_BY_TWO_ACTIONS
            )
            continue
        witness = result.witness and Witness(Game.from_structure(result.price.beyond(bound)))
        if witness and question.value(witness) is None:
            raise AssertionError("the game of a price of anarchy does not refute the claim that it breaks")
        refuted = replace(known, verdict="refuted", shapes=(result.shape,), price=result.price, proof=None)
        return replace(refuted, question=question, witness=witness, engine=result.engine)
    return replace(
        known, verdict="proved" if known.proved == known.searched else "unrefuted", shapes=known.searched
    )


@dataclass(frozen=True)
class PieceEvidence:
    piece: Piece
    floor: Exclusion
    """A lemma's bound on all games up to the piece's greatest ε."""
    own: Exclusion | None = None
    """The proof of the piece's claim, which is about the games whose own eps lies in its interval."""
    strict: bool = False


def piecewise(question: Question, evidence: Sequence[PieceEvidence]) -> Piecewise:
    """The infimum at ε is over all games with eps ≤ ε, so a piece rests on the claims of those before it.

    No curve rises. So a game whose own eps is smaller stays above the curve at ε, if it stays above its own
    piece's curve and that ends no lower than this one begins.
    """
    pieces = []
    for k, now in enumerate(evidence):
        piece, curve = now.piece, now.piece.curve
        if piece.unbounded:
            # An exact linear program gave the games that pass every value. Nothing is left to exclude.
            pieces.append(replace(piece, proved=True, proof=Proof(tuple(sorted(piece.lemmas)), "z3", False)))
            continue
        start = curve.at(piece.interval.low) if curve else inf
        ends = [
            (e, e.piece.curve.at(e.piece.interval.share(Fraction(1)))) for e in evidence[:k] if e.piece.curve
        ]
        parts = [e.own for e in evidence[: k + 1] if e.own]
        falling = all(c.flat or c.falls for e in evidence[: k + 1] if (c := e.piece.curve))
        if len(parts) == k + 1 and falling and all(end >= start for _, end in ends):
            below_start = curve is not None and curve.falls and not piece.interval.has_low
            strict = now.strict and all(e.strict or end > start or below_start for e, end in ends)
        elif curve and curve.flat and now.floor.bound >= Bound(start):
            parts, strict = [now.floor], now.floor.bound > Bound(start)
        else:
            note = piece.note or "it rests on the pieces before it, which are not all proved"
            pieces.append(replace(piece, attained=None, note=note))
            continue
        attained = True if piece.attained else False if strict and curve else None
        proof = Proof.of(parts, piece.lemmas)
        pieces.append(replace(piece, attained=attained, proved=True, proof=proof, note=None))
    return Piecewise(question=question, pieces=tuple(replace(x, sense=question.sense) for x in pieces))
