"""What an archive's findings say side by side: frontiers, and formulas for one objective."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cxsearch.archive.entry import Entry, is_claim
from cxsearch.archive.finding import Finding
from cxsearch.archive.formula_finding import FormulaFinding
from cxsearch.archive.proof_finding import ProofFinding, Shown
from cxsearch.problem.question import Question
from cxsearch.problem.results import Extremum
from cxsearch.report.formula_picture import formula_picture
from cxsearch.report.frontier import by_objective, frontier_picture, places
from cxsearch.report.grid import grid
from cxsearch.report.sections import Part


def comparisons(findings: Sequence[Entry]) -> Iterator[tuple[Part, Callable[[], bytes]]]:
    """Each with a way to draw it as SVG, the fullest first. One point or one formula is no comparison."""
    formulas = by_objective([finding.result for finding in findings if isinstance(finding, FormulaFinding)])
    for title, own in formulas.items():
        if len({tuple((piece.interval, piece.curve) for piece in result.pieces) for result in own}) > 1:
            yield Part(title, []), partial(formula_picture, own, "svg")
    for title, results in sorted(by_objective(_extrema(findings)).items(), key=lambda pair: -len(pair[1])):
        if places(results) > 1:
            yield Part(title, grid(results)), partial(frontier_picture, results, "svg")


def _extrema(findings: Sequence[Entry]) -> list[Extremum]:
    """For each objective and space, the best witness and the most that any finding says was proved."""
    games = [
        (f.question, f) for f in findings if isinstance(f, Finding) and f.kind == "objective" and f.question
    ]
    proved = [(question, finding.shown) for question, finding in games if finding.shown]
    proved += [
        (f.questions[0], f.shown)
        for f in findings
        if isinstance(f, ProofFinding) and not is_claim(f.document) and f.shown.lower_bound is not None
    ]
    # Of several for one question, a dictionary keeps the last.
    bounds = dict(
        sorted(proved, key=lambda x: (x[1].bound, x[1].infimum is not None, x[1].attained is not None))
    )
    best = dict(sorted(games, key=lambda pair: -(pair[0].sense.signed(pair[1].value) or 0)))
    return [
        _extremum(question, best.get(question), bounds.get(question, Shown())) for question in best | bounds
    ]


def _extremum(question: Question, finding: Finding | None, shown: Shown) -> Extremum:
    return Extremum.of(
        question,
        value=finding.value if finding else None,
        bound=question.sense.signed(shown.lower_bound),
        extremum=question.sense.signed(shown.infimum),
        attained=shown.attained,
    )
