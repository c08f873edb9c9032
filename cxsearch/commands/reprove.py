"""Proving an archived proof again, with no lemma but those that it names."""

from dataclasses import replace
from fractions import Fraction
from math import prod

from cxsearch.archive.entry import Entry
from cxsearch.archive.finding import Finding
from cxsearch.archive.formula_finding import FormulaFinding
from cxsearch.archive.proof_finding import ProofFinding, Shown
from cxsearch.archive.recheck import Check, recheck
from cxsearch.errors import CxsearchError
from cxsearch.games.exact import Number
from cxsearch.games.shapes import shape_text
from cxsearch.lemmas.registry import LEMMAS, floor
from cxsearch.problem.formulas import cells
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.statement import Statement
from cxsearch.problem.subjects import Claim
from cxsearch.search.campaign import bounding
from cxsearch.search.driver import drive
from cxsearch.search.hunting import Hunts, Plan
from cxsearch.search.repeating import Repeating
from cxsearch.search.settings import Settings
from cxsearch.search.sweeping import Formulas

_LATE = "but that was not proved again in the time allowed"


def reprove(entry: Entry, time: Number = 60, jobs: int | None = None) -> Check:
    """`recheck`, and then the entry's proof or bound. One that is not proved within `time` fails."""
    check = recheck(entry)
    settings = Settings.parse({"time": time, "jobs": jobs, "save": False, "findings": entry.path.parent})
    if check.differences:
        return check
    try:
        if isinstance(entry, ProofFinding):
            without = frozenset(LEMMAS) - set(entry.proof.lemmas)
            if isinstance(entry.subject, Claim):
                differences = _claim(entry, without, settings)
            else:
                differences = _bound(
                    replace(entry.questions[0], without=without), entry.shown, entry.witness, settings
                )
        elif isinstance(entry, FormulaFinding):
            differences = _formula(entry, settings)
        elif isinstance(entry, Finding) and entry.question and entry.shown:
            differences = _bound(entry.question, entry.shown, entry.witness, settings)
        else:
            return check
    except CxsearchError as error:
        differences = [str(error)]
    return Check(tuple(f"proof: {line}" for line in differences), repeated=not differences)


def _claim(entry: ProofFinding, without: frozenset[str], settings: Settings) -> list[str]:
    first, settings = entry.questions[0], replace(settings, engine="z3")
    assert isinstance(first.subject, Claim)
    space, shapes = first.space, tuple(sorted(entry.shapes, key=prod))
    scope = space.game_class, (first.evaluator,), space.hide, space.epsilon
    plan = Plan(
        Statement(
            first.subject, *scope, without=tuple(without), coupling=space.coupling, dynamics=first.dynamics
        ),
        shapes,
    )
    settings.check(*entry.questions)
    (verdict,) = drive(settings, lambda resources: Hunts(resources, [plan], from_archive=False))
    if verdict.game:
        return [f"the claim is false: a {shape_text(verdict.game.shape)} game refutes it: {verdict.game!r}"]
    differences = []
    for shape in shapes:
        expected = "vacuous" if shape in entry.shown.vacuous_on else "proved"
        actual = "proved" if shape in verdict.proved else "vacuous" if shape in verdict.empty else None
        if actual != expected:
            differences.append(
                f"on {shape_text(shape)}: expected {expected}, " + (f"actual {actual}" if actual else _LATE)
            )
    return differences


def _formula(entry: FormulaFinding, settings: Settings) -> list[str]:
    """Derive the formula again from its own witnesses, and compare the pieces that were said to be proved."""
    said = [piece for piece in entry.pieces if piece.proof]
    named = {name for piece in said if piece.proof for name in piece.proof.lemmas}
    question = replace(entry.question, without=frozenset(LEMMAS) - named)
    start = [Witness(piece.game.at(piece.interval.middle)) for piece in entry.pieces if piece.game]
    (result,) = drive(settings, lambda resources: Formulas(resources, "", [question], start))
    differences = []
    for cell in cells([*said, *result.pieces]):
        new = result.piece_at(eps := cell.middle)
        for old in (piece for piece in said if eps in piece.interval):
            points = map(cell.share, (Fraction(1, 4), Fraction(1, 2), Fraction(3, 4)))
            # Two ratios of lines that agree at three points are equal.
            same = old.unbounded == new.unbounded and all(
                (old.curve and old.curve.at(x)) == (new.curve and new.curve.at(x)) for x in points
            )
            if not (new.proved and same and old.attained in (None, new.attained)):
                actual = f"actual {new.words}, attained: {new.attained}" if new.proved or not same else _LATE
                differences.append(f"for {cell}: expected {old.words}, {actual}")
    return differences


def _bound(question: Question, shown: Shown, witness: Witness | None, settings: Settings) -> list[str]:
    # If a lemma gives the bound, only games that approach it are wanted, and any engine may find those.
    if floor(bounding(question)).bound < shown.bound:
        settings = replace(settings, engine="z3")
    (result,) = drive(settings, lambda resources: Repeating(resources, question, shown, witness))
    if shown.is_broken_by(result.value):
        return [f"the bound is false: this game has the value {result.value}: {result.game!r}"]
    extremum, word = shown.sense.signed(result.extremum), shown.sense.extremum
    if result.unbounded or (extremum is not None and extremum < shown.bound.value):
        return [f"the bound is false: the {word} is {'infinite' if result.unbounded else result.extremum}"]
    if shown.follows_from(result):
        return []
    if extremum is not None and extremum != shown.infimum:
        return [f"expected {shown.text}, actual {word} {result.extremum}"]
    return [f"expected {shown.text}, {_LATE}"]
