"""Formulas: guess the pieces from witnesses, prove each, and let each counterexample improve the guess."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from cxsearch.games.shapes import shape_text
from cxsearch.lemmas.registry import floor
from cxsearch.problem.bound import ANYTHING
from cxsearch.problem.conclusions import PieceEvidence, piecewise
from cxsearch.problem.formulas import Piece, Piecewise, lower_envelope
from cxsearch.problem.proof import Exclusion
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.symbolic import SymbolicGame
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.search.campaign import Campaign, bounding
from cxsearch.search.job import Job, Resources
from cxsearch.search.journal import Journal
from cxsearch.text import printed

# A search at one ε is only there to give a good guess, so it gets this share of the budget at most.
_PROBE_SHARE = 0.3
# The first one is at an ε so small that even this loss at every profile leaves Q above 0.
_LOSS_PER_PROFILE = 4
_SWEEP_WORK, _TIDYING_WORK = 30, 1.5

_BEATEN = "a game beats it, and no formula with rational ends was found for that game"
_BEATEN_UNDER_MAX = "under max, which gives the family's bound, a game without sorted dominance beats it"
_LATE = "the time ran out"


class Formulas(Job[Piecewise]):
    def __init__(
        self, resources: Resources, command: str, questions: Sequence[Question], start: Iterable[Witness] = ()
    ) -> None:
        """With witnesses to `start` from, there is no search for a first guess."""
        allowance = resources.capacity * _PROBE_SHARE / len(questions)
        self._command, self._journal = command, Journal(resources.settings)
        self._formulas = [_Formula(resources, self._journal, x, allowance, list(start)) for x in questions]

    def lanes(self) -> list[Lane]:
        return [lane for formula in self._formulas for lane in formula.lanes()]

    def results(self) -> list[Piecewise]:
        return [replace(formula.result(), command=self._command) for formula in self._formulas]

    def checkpoint(self, last: bool) -> None:
        self._journal.record(last)


class _Formula:
    def __init__(
        self,
        resources: Resources,
        journal: Journal,
        question: Question,
        allowance: float,
        start: list[Witness],
    ) -> None:
        self._resources, self._question, self._allowance = resources, question, allowance
        self._journal = journal
        self._known: list[Piece] = []
        self._pieces = lower_envelope([])
        self._claims: dict[Question, Campaign] = {}
        self._answered: set[Campaign] = set()
        """The claims whose counterexamples have been taken up."""
        self._tidied: dict[Piece, SymbolicGame | None] = {}
        self._chores = [Lane(self._sweep(witness)) for witness in start]
        self._probes = (
            [] if start else [self._probe(Fraction(1, _LOSS_PER_PROFILE * question.space.profiles))]
        )

    def _probe(self, eps: Fraction) -> Campaign:
        return Campaign(self._question.within(eps), self._resources)

    def _sweep(self, witness: Witness) -> Steps:
        from cxsearch.witnesses.sweep import sweep

        self._known += (yield Task(sweep, (self._question, witness), _SWEEP_WORK)) or []
        self._pieces, before = lower_envelope(self._known), self._pieces
        if self._pieces != before:
            question, sense = self._question, self._question.sense
            where = ", ".join(filter(None, [question.evaluator_name, shape_text(question.space.shape)]))
            guess = "; ".join(
                f"{p.curve.times(sense.sign)} for {p.interval}" for p in self._pieces if p.curve
            )
            self._resources.settings.progress(f"{where}: {sense.opposite.within} {printed(guess)}")

    def _tidy(self, piece: Piece) -> Steps:
        from cxsearch.witnesses.sweep import tidier

        arguments = self._question, piece, self._resources.settings.seed
        self._tidied[piece] = yield Task(tidier, arguments, _TIDYING_WORK)

    def _claim(self, piece: Piece, strict: bool) -> Campaign:
        question = piece.claim(bounding(self._question), strict)
        if question not in self._claims:
            self._claims[question] = Campaign(question, self._resources)
            self._journal.restore(self._claims[question])
        return self._claims[question]

    def _current(self, piece: Piece) -> Campaign:
        """The strict claim if the piece is not attained; unless its counterexample has changed nothing."""
        strict = piece.attained is False and not (
            self._claim(piece, True) in self._answered and not (self._chores or self._probes)
        )
        return self._claim(piece, strict)

    def lanes(self) -> list[Lane]:
        while True:
            for probe in [p for p in self._probes if p.done or p.exhausted or p.spent > self._allowance]:
                self._probes.remove(probe)
                found = [probe.best, probe.library.get(self._question.space.shape)]
                self._chores += map(Lane, map(self._sweep, dict.fromkeys(x.witness for x in found if x)))
            self._chores = [lane for lane in self._chores if not lane.idle]
            if self._chores or self._probes:
                return [*self._chores, *(lane for probe in self._probes for lane in probe.lanes)]
            claims = [self._current(piece) for piece in self._pieces if not piece.unbounded]
            if refuted := [claim for claim in claims if claim.best and claim not in self._answered]:
                for claim in refuted:
                    self._take_up(claim)
            elif open_ := [claim for claim in claims if not (claim.done or claim.exhausted)]:
                return [lane for claim in open_ for lane in claim.lanes]
            elif untidy := [piece for piece in self._pieces if piece.game and piece not in self._tidied]:
                self._tidied |= dict.fromkeys(untidy)
                self._chores += map(Lane, map(self._tidy, untidy))
            else:
                return []

    def _take_up(self, claim: Campaign) -> None:
        assert claim.best is not None
        self._answered.add(claim)
        witness = claim.best.witness
        if self._question.certified:
            self._probes.append(self._probe(self._question.space.eps_of(witness.game)))
        if self._question.value(witness) is not None:
            self._chores.append(Lane(self._sweep(witness)))

    def _evidence(self, piece: Piece) -> PieceEvidence:
        piece = replace(piece, game=self._tidied.get(piece) or piece.game)
        asked = bounding(self._question)
        if piece.unbounded:
            return PieceEvidence(piece, Exclusion(asked))
        tried = [(self._claims.get(piece.claim(asked, strict)), strict) for strict in (True, False)]
        for claim, strict in tried:
            if claim and claim.exclusion.bound == ANYTHING:
                return PieceEvidence(piece, floor(asked.within(piece.interval.high)), claim.exclusion, strict)
        weak = tried[-1][0]
        beaten = _BEATEN_UNDER_MAX if self._question.certified else _BEATEN
        errors = [note for claim, _ in tried if claim and claim.error for note in claim.notes()]
        note = errors[0] if errors else beaten if weak in self._answered else _LATE
        return PieceEvidence(replace(piece, note=note), floor(asked.within(piece.interval.high)))

    def result(self) -> Piecewise:
        result = piecewise(self._question, list(map(self._evidence, self._pieces)))
        return replace(result, notes=tuple(self._question.remarks))
