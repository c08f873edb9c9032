"""Minima or maxima as CSV."""

import csv
import io
from collections.abc import Sequence

from cxsearch.catalog.bounds import paper_bound
from cxsearch.errors import InputError
from cxsearch.problem.results import Extremum
from cxsearch.problem.sense import Sense
from cxsearch.report.wording import as_float, shape_of
from cxsearch.text import visible


def frontier_csv(results: Sequence[Extremum]) -> str:
    """One row to a result. Exact numbers come with decimals, since spreadsheets read 4/5 as a date."""
    sense = results[0].question.sense if results else Sense.LEAST
    if any(r.question.sense is not sense for r in results):
        raise InputError("minima and maxima have different columns; give each a file of its own")
    numbers = ("epsilon", "value", sense.bound, sense.extremum, "paper_bound")
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(
        [
            *("measure", "concept", "class", "hide", "where", "evaluator", "shape", "profiles"),
            *(*numbers, "attained", "finding", *(f"{name}_decimal" for name in numbers)),
            *("loss_in_epsilons", "objective", "coupling", "unbounded", "rule", "failure"),
        ]
    )
    for r in results:
        objective, space = r.objective, r.question.space
        values = (r.epsilon, r.value, r.bound, r.extremum, paper_bound(r.question))
        where = "" if objective.assume.text == "True" else objective.assume.text
        writer.writerow(
            [
                *((q.measure, q.concept) if (q := objective.quality) else (None, None)),
                *(_inert(str(space.game_class)), space.hide),
                *(
                    _inert(where),
                    _inert(r.evaluator or ""),
                    shape_of(r),
                    None if r.all_shapes else space.profiles,
                    *values,
                ),
                *(None if r.attained is None else str(r.attained).lower(), _inert(str(r.finding or ""))),
                *(None if x is None else as_float(x) for x in values),
                None if r.loss is None else as_float(r.loss),
                *(_inert(objective.source.text), space.coupling or space.hide, str(r.unbounded).lower()),
                *r.question.dynamics.named.values(),
            ]
        )
    return out.getvalue()


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe leads."""
    text = visible(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
