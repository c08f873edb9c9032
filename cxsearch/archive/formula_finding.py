"""A formula as its file holds it: the pieces, each with a symbolic game and what its proof rests on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cxsearch.archive.entry import TEXT, Entry, check_head, conform, number, reading, sense_of, space_of
from cxsearch.errors import InputError
from cxsearch.formats import json_structure
from cxsearch.games import exact
from cxsearch.games.shapes import Shape
from cxsearch.problem.formulas import Piece, Piecewise
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question
from cxsearch.problem.sense import Sense
from cxsearch.problem.symbolic import LOW, Affine, Curve, Interval, SymbolicGame
from cxsearch.text import printed

_LAYOUT = {
    "scope": {"class": str, "shape": list, "hide": str, "evaluator": str},
    "pieces": list,
    "provenance": {"command": str, "seed": int | None},
}
_PIECE = {
    "from": str,
    "to": TEXT,
    "includes_from": bool,
    "includes_to": bool,
    "attained": bool | None,
    "proved": bool,
    "game": dict | None,
    "proof": dict | None,
}


def piece_json(piece: Piece) -> dict[str, Any]:
    """All but its proof."""
    interval, game = piece.interval, None
    if piece.game:
        welfare, *utilities = (table.tolist() for table in piece.game.texts())
        game = {
            "welfare": welfare,
            "utilities": utilities,
            "delta_below": list(map(str, piece.game.delta_below)),
            **({"costs": True} if piece.game.costs else {}),
            **(json_structure.to_json(piece.game.structure) if piece.game.structure else {}),
        }
    return {
        "from": str(interval.low),
        "to": exact.text(interval.high),
        "includes_from": interval.has_low,
        "includes_to": interval.has_high and interval.high is not None,
        piece.sense.extremum: piece.extremum and str(piece.extremum),
        "unbounded": piece.unbounded,
        "attained": piece.attained,
        "proved": piece.proved,
        "game": game,
    }


def _game(given: dict[str, Any], shape: Shape) -> SymbolicGame:
    conform(given, {"welfare": list, "utilities": list, "delta_below": list}, "game.")
    tables = [np.array(table, object) for table in (given["welfare"], *given["utilities"])]
    if [table.shape for table in tables] != [shape] * (len(shape) + 1):
        raise InputError("a table does not have the scope's shape")
    entries = tuple(tuple(Affine() if x == LOW else Affine.parse(x) for x in table.flat) for table in tables)
    low = frozenset(np.flatnonzero(tables[0] == LOW).tolist())
    limits, structure = (
        tuple(map(Affine.parse, given["delta_below"])),
        json_structure.from_json(given, lambda x, _: Affine.parse(x)),
    )
    return SymbolicGame(shape, entries, limits, low, structure, json_structure.are_costs(given))


def _piece(given: Any, shape: Shape, path: Path, sense: Sense) -> Piece:
    conform({"piece": given}, {"piece": _PIECE | {sense.extremum: TEXT}})
    high, proof = number(given["to"]), None
    if how := given["proof"]:
        conform(how, {"lemmas": list, "solver": TEXT, "cross_checked": bool}, "proof.")
        proof = Proof(tuple(map(str, how["lemmas"])), how["solver"], how["cross_checked"], path)
    return Piece(
        Interval(
            exact.rational(given["from"]), high, given["includes_from"], given["includes_to"] or high is None
        ),
        given[sense.extremum] and Curve.parse(given[sense.extremum]).times(sense.sign),
        given["game"] and _game(given["game"], shape),
        given["attained"],
        given["proved"],
        proof,
        sense=sense,
        unbounded=given.get("unbounded") is True,
    )


@dataclass(frozen=True, eq=False)
class FormulaFinding(Entry):
    pieces: tuple[Piece, ...]

    @classmethod
    def parse(cls, path: Path, document: Any) -> "FormulaFinding":
        check_head(path, document)
        with reading(path):
            conform(document, _LAYOUT)
            scope = document["scope"]
            space = space_of(scope, scope["shape"], None)
            pieces = tuple(
                _piece(given, space.shape, path, sense_of(document)) for given in document["pieces"]
            )
        return cls(path, "formula", space, None, document, pieces)

    @cached_property
    def question(self) -> Question:
        return self.asked(self.space)

    @property
    def result(self) -> Piecewise:
        return Piecewise(question=self.question, pieces=self.pieces, finding=self.path)

    def differences(self) -> Iterator[str]:
        return (fault for piece in self.pieces for fault in piece.faults(self.question))

    @property
    def shows(self) -> str:
        return printed("; ".join(f"{p.words} if {p.interval}" for p in self.pieces))
