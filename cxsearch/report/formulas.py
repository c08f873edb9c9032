"""A formula with its symbolic witnesses: as sections, as JSON, and as a picture against ε."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from cxsearch.archive.formula_finding import piece_json
from cxsearch.formats.matrices import named_matrices
from cxsearch.games.shapes import shape_text
from cxsearch.problem.formulas import Piece, Piecewise
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question
from cxsearch.problem.symbolic import SymbolicGame
from cxsearch.report.explanation import Section, structure_sections
from cxsearch.report.figure import COLOURS, canvas, encoded, wrapped
from cxsearch.report.wording import (
    MAX_SHOWN,
    arrangement_text,
    proof_json,
    scope_text,
    sentence,
    subject_text,
    under,
    value_name,
)
from cxsearch.text import printed, visible

_STEPS = 60
# The picture runs this much past the last bend.
_MARGIN = Fraction(5, 4)


def as_json(result: Piecewise) -> dict[str, Any]:
    return {
        "evaluator": result.evaluator,
        **result.question.dynamics.named,
        "shape": list(result.shape),
        "pieces": [piece_json(p) | {"proof": proof_json(p.proof), "note": p.note} for p in result.pieces],
        "notes": list(result.notes),
        "finding": result.finding and str(result.finding),
    }


def title(result: Piecewise) -> str:
    question = result.question
    return under(
        result.evaluator, f"{subject_text(question)} over {shape_text(result.shape)} {scope_text(question)}"
    )


def sections(result: Piecewise) -> list[Section]:
    attained = {True: "yes", False: "no", None: "-"}
    rows = [(printed(str(p.interval)), printed(p.words), attained[p.attained]) for p in result.pieces]
    word = result.question.sense.extremum
    found = [Section(f"The {word} over the games with eps ≤ ε:", (("", word, "attained"), *rows))]
    found += [Section(sentence(note)) for note in result.notes]
    proofs = [piece.proof for piece in result.pieces if piece.proof]
    if proofs:
        who = "Every piece is proved" if result.proved else "Some pieces are proved"
        found.append(Section(f"{who} by {Proof.joined(proofs)}."))
    found += [
        Section(f"For {printed(str(p.interval))}, not proved: {p.note or 'it is open'}.")
        for p in result.pieces
        if not p.proved
    ]
    # At ε = 0 the witness is seldom more than a game in which nothing goes wrong.
    shown = [p for p in result.pieces if p.game and (p.interval.high != 0 or len(result.pieces) == 1)]
    return found + [x for piece in shown if piece.game for x in _witness(piece, piece.game, result.question)]


def _witness(piece: Piece, game: SymbolicGame, question: Question) -> list[Section]:
    limits = [printed(str(limit)) for limit in game.delta_below]
    delta = (" and 0 < δ < " + ("{}" if len(limits) == 1 else "min({})").format(", ".join(limits))) * bool(
        limits
    )
    reach = "has" if piece.attained else "approaches" if piece.proved else "approaches or passes"
    reach += " Q =" if value_name(question) == "Q" else " the value"
    heading = f"For {printed(str(piece.interval))}{delta}, this game {reach} {printed(str(piece.extremum))}"
    heading += " as δ goes to 0." if limits and not piece.attained else "."
    if game.structure:
        return [Section(heading), *structure_sections(game.structure, lambda x: printed(str(x)))]
    example = game.at(piece.interval.middle)
    if example.profiles > MAX_SHOWN:
        return [Section(f"{heading} It is too large to show; --json has its tables.")]
    tables = [np.vectorize(printed, [object])(table) for table in game.texts()]
    heading += f" {arrangement_text(example)}" + " A * only has to be low, and 0 will do." * bool(game.low)
    return [Section(heading, matrices=tuple(map(tuple, named_matrices(example, tables))))]


def formula_picture(results: Sequence[Piecewise], format: str) -> bytes:
    """A solid line is proved. A dotted one is only what some game reaches."""
    bends = (
        x
        for result in results
        for piece in result.pieces
        for x in (piece.interval.low, piece.interval.high)
        if x
    )
    end = max(bends, default=1 / _MARGIN) * _MARGIN
    with canvas(3.4, 5) as figure:
        axes = figure.subplots()
        for k, result in enumerate(results):
            label: str | None = visible(", ".join(filter(None, [result.evaluator, shape_text(result.shape)])))
            # Formulas often coincide, so each line is thinner than the one that it may cover.
            style: dict[str, Any] = {
                "color": COLOURS[k % len(COLOURS)],
                "linewidth": 1.2 + 1.1 * min(len(results) - 1 - k, 4),
            }
            for piece in result.pieces:
                low, high = piece.interval.low, end if piece.interval.high is None else piece.interval.high
                if piece.extremum and low < high:
                    xs = [low + (high - low) * Fraction(n, _STEPS) for n in range(_STEPS + 1)]
                    ys = [float(piece.extremum.at(x)) for x in xs]
                    axes.plot(list(map(float, xs)), ys, "-" if piece.proved else ":", label=label, **style)
                    label = None
        question, open_ = results[0].question, not all(result.proved for result in results)
        axes.set(
            xlabel="ε" + "  (dotted: reached, but not proved to be the extreme)" * open_, xlim=(0, float(end))
        )
        axes.set(
            ylabel=wrapped(f"{question.sense.extremum} of {subject_text(question)}", 50),
            title=wrapped(scope_text(question), 70),
        )
        if axes.lines:
            axes.legend()
        return encoded(figure, format)
