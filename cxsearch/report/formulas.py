"""A formula with its symbolic witnesses, as sections and as JSON."""

from typing import Any

import numpy as np

from cxsearch.archive.formula_finding import piece_json
from cxsearch.formats.matrices import named_matrices
from cxsearch.games.shapes import shape_text
from cxsearch.problem.formulas import Piece, Piecewise
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question
from cxsearch.problem.symbolic import SymbolicGame
from cxsearch.report.explanation import structure_sections
from cxsearch.report.sections import Part, Section, table
from cxsearch.report.witness import kept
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
from cxsearch.text import printed


def as_json(result: Piecewise) -> dict[str, Any]:
    return {
        "evaluator": result.evaluator,
        **result.question.dynamics.named,
        "shape": list(result.shape),
        "pieces": [piece_json(p) | {"proof": proof_json(p.proof), "note": p.note} for p in result.pieces],
        "notes": list(result.notes),
        "finding": result.finding and str(result.finding),
    }


def part(result: Piecewise) -> Part:
    title = f"{subject_text(result.question)} over {shape_text(result.shape)} {scope_text(result.question)}"
    return Part(under(result.evaluator, title), sections(result) + kept(result))


def sections(result: Piecewise) -> list[Section]:
    attained = {True: "yes", False: "no", None: "-"}
    rows = [(printed(str(p.interval)), printed(p.words), attained[p.attained]) for p in result.pieces]
    word = result.question.sense.extremum
    found = [table([("", word, "attained"), *rows], f"The {word} over the games with eps ≤ ε:")]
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
    tables = [np.vectorize(printed, [object])(texts) for texts in game.texts()]
    heading += f" {arrangement_text(example)}" + " A * only has to be low, and 0 will do." * bool(game.low)
    return [Section(heading, matrices=tuple(map(tuple, named_matrices(example, tables))))]
