"""Archiving a search's witnesses and proofs, as it goes and at its end.

While it runs, each result has at most one *interim* finding for its game and one for its proof, and each
better one replaces the last. They are whole findings, so a search that is killed leaves its best in the
archive.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from cxsearch.archive.finding import Provenance
from cxsearch.archive.new_entries import NewEntry, NewFinding, NewProof, seconds_to_save
from cxsearch.archive.new_theorems import NewCertificate, NewConstruction, NewFormula
from cxsearch.errors import CxsearchError
from cxsearch.games.shapes import MAX_PROFILES, MAX_SEARCH_PROFILES
from cxsearch.problem.constructions import Construction
from cxsearch.problem.formulas import Piecewise
from cxsearch.problem.goals import steering
from cxsearch.problem.proof import Proof
from cxsearch.problem.results import Extremum, Result, Verdict
from cxsearch.proofs.export import export
from cxsearch.runtime.budget import Budget
from cxsearch.search.job import R
from cxsearch.search.settings import Settings

Key = tuple[object, bool]
"""What a result is about, and whether the entry is its proof."""


class Keeper:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._token = settings, uuid4().hex[:8]
        self._entries: dict[Key, NewEntry] = {}
        self._kept: dict[Key, NewEntry] = {}
        self._interim: dict[Key, Path] = {}
        self._next_find = 0.0

    def update(self, results: Sequence[Result]) -> None:
        """Take note of the results as they stand."""
        results = results if self._settings.save else ()
        waiting = (result.question.space for result in results if result.question and not result.witness)
        # A price is saved as its resources, however many profiles its game has.
        waiting = (space for space in waiting if space.profiles <= MAX_PROFILES)
        self._next_find = max(map(seconds_to_save, waiting), default=0)
        for result in results:
            for entry in self._entries_of(result):
                # An entry remembers that it has been checked, so an equal one does not replace it.
                if self._entries.get(key := (result.about, isinstance(entry, NewProof))) != entry:
                    self._entries[key] = entry

    def _entries_of(self, result: Result) -> Iterator[NewEntry]:
        how = Provenance(result.command, result.engine or "", self._settings.seed)
        if isinstance(result, Extremum):
            bound, extremum = map(result.question.sense.signed, (result.bound, result.extremum))
            how = replace(how, lower_bound=bound, infimum=extremum, attained=result.attained)
        question, witness = result.question, result.witness
        # A claim's proof is its last price. A claim that a price refutes has a game of its own.
        if (priced := result.priced) and priced.price and not (isinstance(result, Verdict) and witness):
            yield NewCertificate(priced.question, priced.price, how)
            return
        if question and witness and witness.game.profiles <= MAX_SEARCH_PROFILES:
            yield NewFinding(question, witness, how)
        elif question and result.instance and (descent := steering(question)):
            yield NewConstruction(descent, (result.instance,), how)
        elif isinstance(result, Construction) and result.ladder:
            yield NewConstruction(result.question, tuple(x.instance for x in result.instances), how)
        elif isinstance(result, Piecewise) and any(piece.game or piece.proved for piece in result.pieces):
            yield NewFormula(result.question, result.pieces, how)
        if proof := NewProof.of(result, how):
            yield proof

    @property
    def seconds_to_finish(self) -> float:
        """For what is unsaved now, and for one more game."""
        return self._next_find + sum(entry.seconds_to_save for entry in self._entries.values())

    def _in_order(self) -> list[tuple[Key, NewEntry]]:
        """Smallest first, since a game makes its copies in larger shapes redundant."""
        return sorted(self._entries.items(), key=lambda item: item[1].profiles)

    def save_interim(self, budget: Budget) -> bool:
        """Save what has changed, and say if anything had."""
        changed = [(key, entry) for key, entry in self._in_order() if self._kept.get(key) is not entry]
        for key, entry in changed:
            if budget.seconds <= 0:
                break
            self._kept[key] = entry
            # The last save will meet the same trouble, and report it.
            with suppress(CxsearchError):
                path = self._settings.archive.put(entry, self._token)
                if self._token in path.name and path not in self._interim.values():
                    self._discard(key)
                    self._interim[key] = path
        return bool(changed)

    def _discard(self, key: Key) -> None:
        if path := self._interim.pop(key, None):
            with suppress(OSError):
                path.unlink()

    def finish(self, results: Sequence[R], byproducts: Sequence[Result]) -> tuple[R, ...]:
        """The results with their findings. If the archive fails, a result says why and keeps its witness."""
        self._entries, earlier = {}, self._entries
        self.update([*results, *byproducts])
        saved: dict[Key, Path | str] = {}
        for key, entry in self._in_order():
            try:
                saved[key] = self._settings.archive.put(earlier[key] if earlier.get(key) == entry else entry)
            except CxsearchError as error:
                saved[key] = str(error)
        for key in list(self._interim):
            if not isinstance(saved.get(key), str):
                self._discard(key)
        return tuple(self._with_files(result, saved) for result in results)

    def _with_files(self, result: R, saved: dict[Key, Path | str]) -> R:
        if not (
            result.witness or result.proof or result.price or isinstance(result, Construction | Piecewise)
        ):
            return result
        outcomes = (
            [saved.get((result.about, is_proof)) for is_proof in (False, True)] if saved else [None, None]
        )
        finding, proof_finding = (x if isinstance(x, Path) else None for x in outcomes)
        problems = [x for x in outcomes if isinstance(x, str)]
        if isinstance(result, Piecewise):
            proofs = (self._filed(result.own_part(piece), finding, problems) for piece in result.pieces)
            pieces = (
                replace(
                    piece,
                    proof=piece.proof
                    and replace(piece.proof, finding=finding, queries=own.queries if own else None),
                )
                for piece, own in zip(result.pieces, proofs, strict=True)
            )
            result = replace(result, pieces=tuple(pieces))
        proof = self._filed(result, finding if result.priced else proof_finding, problems)
        return replace(result, finding=finding, proof=proof, unsaved=problems[0] if problems else None)

    def _filed(self, result: Result, finding: Path | None, problems: list[str]) -> Proof | None:
        """The result's proof with its finding, and exported if that was asked for."""
        proof = result.proof and replace(result.proof, finding=finding)
        # A frontier lists thousands of shapes that it never opened, each with a lemma's bound.
        if proof and self._settings.queries and (proof.solver or result.witness or result.price):
            try:
                return replace(proof, queries=export(result, self._settings.queries))
            except OSError as error:
                problems.append(f"cannot write to {self._settings.queries}: {error.strerror}")
        return proof
