"""Constructions, formulas and certificates on their way into an archive."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

from cxsearch.archive.certificate_finding import CertificateFinding, price_json
from cxsearch.archive.construction_finding import ConstructionFinding, ladder_json, lengths_of
from cxsearch.archive.document import framed, how_proved, potentials
from cxsearch.archive.entry import Entry
from cxsearch.archive.finding import Provenance
from cxsearch.archive.formula_finding import FormulaFinding, piece_json
from cxsearch.archive.new_entries import QUICK_SAVE, OfQuestion
from cxsearch.games.ladder import LINK, Instance
from cxsearch.games.shapes import MAX_PROFILES, Shape
from cxsearch.problem.anarchy import Price
from cxsearch.problem.formulas import Piece
from cxsearch.problem.question import Question, Witness


class _Theorem(OfQuestion):
    @property
    def seconds_to_save(self) -> float:
        return QUICK_SAVE

    def may_hold(self, shape: Shape) -> bool:
        return shape == self.space.shape


@dataclass
class NewConstruction(_Theorem):
    question: Question
    instances: tuple[Instance, ...]
    provenance: Provenance

    def __post_init__(self) -> None:
        """The scope is that of the largest game that can be built, with the players in the ladder's order."""
        built = [x for x in self.instances if prod(x.shape) <= MAX_PROFILES]
        self._largest = largest = max(built, key=lambda x: x.repeats, default=None)
        shape, eps = (
            (largest.shape, largest.epsilon) if largest else (self.instances[0].ladder.shape(1), None)
        )
        self.question = replace(
            self.question,
            space=replace(self.question.space, shape=shape, epsilon=eps, hide=LINK, coupling=None),
        )
        super().__post_init__()

    @cached_property
    def _body(self) -> dict[str, Any]:
        ladder = self.instances[0].ladder
        lengths = lengths_of(self.question, ladder)
        return {
            "value": self._largest and str(self._largest.bound),
            "ladder": ladder_json(ladder),
            "shows": {
                "loss_per_action": str(ladder.loss_per_action),
                "every_length": lengths.every,
                "lengths": list(lengths.checked),
                "reference": lengths.reference,
            },
            "instances": [
                {
                    "epsilon": str(x.epsilon),
                    "repeats": x.repeats,
                    "shape": list(x.shape),
                    "value": str(x.bound),
                }
                for x in self.instances
            ],
        }

    def compose(self) -> dict[str, Any]:
        return framed("construction", self.question, self._body, self.provenance)

    def parse(self, document: dict[str, Any]) -> Entry:
        return ConstructionFinding.parse(Path("not archived"), document)

    def adds_nothing_to(self, old: Entry) -> bool:
        known = (
            {(x.epsilon, x.shape): x.bound for x in old.instances}
            if isinstance(old, ConstructionFinding) and old.lengths.every
            else {}
        )
        return all(known.get((x.epsilon, x.shape), 2) <= x.bound for x in self.instances)

    def stands(self, old: Entry) -> bool:
        """The checker's word is enough here. The kernels would have to build every game again."""
        from cxsearch import checker

        try:
            return not checker.check(old.document)
        except checker.Rejected:
            return False


@dataclass
class NewFormula(_Theorem):
    question: Question
    pieces: tuple[Piece, ...]
    provenance: Provenance

    def compose(self) -> dict[str, Any]:
        pieces = [
            piece_json(p) | {"proof": p.proof and how_proved(p.proof), "example": self._example(p)}
            for p in self.pieces
        ]
        return framed("formula", self.question, {"pieces": pieces}, self.provenance)

    def _example(self, piece: Piece) -> dict[str, Any] | None:
        """One ε and δ, with the certificates that the checker needs to judge the game there."""
        if piece.game is None:
            return None
        eps = piece.interval.middle
        failure = self.question.evaluation(Witness(piece.game.at(eps))).failure
        return {
            "epsilon": str(eps),
            "delta": str(piece.game.small_delta(eps)),
            "value": str(self.question.sense.signed(self.question.value(Witness(failure.game)))),
            "potentials": potentials(self.subject, failure),
        }

    def parse(self, document: dict[str, Any]) -> Entry:
        return FormulaFinding.parse(Path("not archived"), document)

    def adds_nothing_to(self, old: Entry) -> bool:
        def said(p: Piece) -> object:
            return p.interval, p.curve, p.unbounded, p.attained, p.proved, p.proof and how_proved(p.proof)

        same = isinstance(old, FormulaFinding) and list(map(said, old.pieces)) == list(map(said, self.pieces))
        return same and self.is_unedited(old)


@dataclass
class NewCertificate(_Theorem):
    question: Question
    price: Price
    provenance: Provenance

    def compose(self) -> dict[str, Any]:
        return framed("certificate", self.question, price_json(self.price), self.provenance)

    def parse(self, document: dict[str, Any]) -> Entry:
        entry = CertificateFinding.parse(Path("not archived"), document)
        _ = entry.price
        return entry

    def adds_nothing_to(self, old: Entry) -> bool:
        return isinstance(old, CertificateFinding) and old.price.structure.size <= self.price.structure.size
