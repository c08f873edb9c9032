"""The infimum as a function of ε: the least of the curves that witnesses approach, piece by piece."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, pairwise
from math import inf

from cxsearch.games.exact import Number
from cxsearch.games.space import parse_epsilon
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.results import Answer, Result
from cxsearch.problem.sense import Sense
from cxsearch.problem.subjects import Claim, Condition, Objective
from cxsearch.problem.symbolic import Curve, Interval, SymbolicGame

# Where a symbolic game is judged, as parts of the way through its interval.
_JUDGED_AT = tuple(map(Fraction, ("0", "1/7", "1/2", "1")))
# Its value must then come within this much of the curve, once δ is cut to this share squared.
_NEAR = Fraction(1, 10**6)


@dataclass(frozen=True)
class Piece:
    """On the interval, games with eps ≤ ε come as near to the curve as one likes, or pass it."""

    interval: Interval
    curve: Curve | None = None
    """Of the value that is minimised; None if no game is known. Unless `proved`, it is only a bound."""
    game: SymbolicGame | None = None
    attained: bool | None = None
    proved: bool = False
    proof: Proof | None = None
    note: str | None = None
    """Why it is not proved."""
    lemmas: frozenset[str] = frozenset()
    """What it rests on that the game approaches the curve."""
    sense: Sense = Sense.LEAST
    unbounded: bool = False
    """Games pass every value there, so it has no curve."""

    @property
    def extremum(self) -> Curve | None:
        return self.curve and self.curve.times(self.sense.sign)

    @property
    def infimum(self) -> Curve | None:
        return self.extremum if self.sense is Sense.LEAST else None

    @property
    def supremum(self) -> Curve | None:
        return self.extremum if self.sense is Sense.GREATEST else None

    @property
    def words(self) -> str:
        if self.curve is None:
            return "unbounded" if self.unbounded else "no game qualifies" if self.proved else "unknown"
        return f"{self.sense.opposite.within} " * (not self.proved) + str(self.extremum)

    def faults(self, question: Question) -> Iterator[str]:
        """What the exact judge has against the symbolic game, at a few ε and δ."""
        if self.game is None or self.curve is None:
            return
        for eps in {x for x in map(self.interval.share, _JUDGED_AT) if x in self.interval}:
            asked, q = question.within(eps), self.curve.at(eps)
            far, near = (
                asked.value(Witness(self.game.at(eps, self.game.small_delta(eps) * share)))
                for share in (1, _NEAR**2)
            )
            if far is None or near is None:
                yield f"at ε = {eps} the game is no witness"
            elif near > q + _NEAR or (self.attained and far > q):
                yield f"at ε = {eps} the game does not reach {self.extremum}"
            elif self.proved and (min(far, near) < q or (self.attained is False and min(far, near) == q)):
                yield f"at ε = {eps} the game contradicts the bound {self.extremum}"

    def claim(self, question: Question, strict: bool) -> Question:
        """That no game whose own eps lies in the interval passes the curve; if `strict`, or meets it."""
        assert isinstance(question.subject, Objective)
        objective, sense = question.subject, question.sense
        term = objective.source.text if objective.quality else f"({objective.source.text})"
        # With no curve, the claim is false wherever the objective is defined.
        test = f"{term} < {0 if objective.quality else term}"
        if self.curve:
            test = f"{term} {sense.order(strict)} {self.curve.times(sense.sign)}"
        claim = Claim(Condition.parse(test, dict(objective.source.let)), objective.assume).assuming(
            str(self.interval)
        )
        return replace(question.within(self.interval.high), subject=claim)


@dataclass(frozen=True, kw_only=True)
class Piecewise(Answer):
    """What `formula` answers for one shape and evaluator. The pieces cover every ε ≥ 0, in order."""

    pieces: tuple[Piece, ...]

    @property
    def proved(self) -> bool:
        return all(piece.proved for piece in self.pieces)

    def own_part(self, piece: Piece) -> Result:
        """The proof of the piece's own claim, without those of the pieces before it."""
        return Result(proof=piece.proof and Proof.of(piece.proof.parts[-1:]))

    def piece_at(self, epsilon: Number) -> Piece:
        eps = parse_epsilon(epsilon)
        return next(
            piece
            for piece in self.pieces
            if piece.interval.high is None or (eps is not None and eps in piece.interval)
        )


def cells(pieces: Sequence[Piece]) -> list[Interval]:
    """Points and open intervals that cover ε ≥ 0, within which no piece ends and no two curves cross."""
    ends = {x for piece in pieces for x in (piece.interval.low, piece.interval.high) if x}
    curves = {piece.curve for piece in pieces if piece.curve}
    points = sorted(
        {Fraction(0), *ends, *(x for a, b in combinations(curves, 2) for x in a.crossings(b) if x > 0)}
    )
    return [
        cell
        for low, high in pairwise([*points, None])
        if low is not None
        for cell in (Interval(low, low, True), Interval(low, high, False, high is None))
    ]


def lower_envelope(known: Sequence[Piece]) -> list[Piece]:
    """The fewest parts of the known pieces that give the least value at each ε, attained if any does."""
    runs: list[tuple[Interval, list[Piece]]] = []
    for cell in cells(known):
        eps = cell.middle
        merit = {
            p: (p.curve.at(eps) if p.curve else -inf, not p.attained) for p in known if eps in p.interval
        }
        best = [piece for piece in merit if merit[piece] == min(merit.values())]
        if runs and ((lasting := [p for p in runs[-1][1] if p in best]) or not (best or runs[-1][1])):
            runs[-1] = replace(runs[-1][0], high=cell.high, has_high=cell.has_high), lasting
        else:
            runs.append((cell, best))
    return [replace(best[0], interval=interval) if best else Piece(interval) for interval, best in runs]
