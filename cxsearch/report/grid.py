"""Infima or suprema as a paper prints them: a row for each space, and a column for each evaluator.

Evaluators that agree share a column. What is settled stands without its witness's value, so another
run prints the same table.
"""

from collections.abc import Sequence

from cxsearch.games.evaluators import Evaluator
from cxsearch.problem.results import Extremum
from cxsearch.report.sections import Section, table
from cxsearch.report.wording import loss_text, shape_of
from cxsearch.text import printed, visible

_MARKS = {True: "*", False: "", None: "?"}


def grid(results: Sequence[Extremum]) -> list[Section]:
    question, with_links = results[0].question, len({r.hide for r in results}) > 1
    with_epsilon = any(r.epsilon is not None for r in results)
    # Two Python functions can have one name.
    names = {r.question.evaluator: visible(r.evaluator or question.sense.extremum) for r in results}
    cells: dict[tuple[str, ...], dict[Evaluator, str]] = {}
    for r in results:
        place = (
            shape_of(r),
            *[r.hide] * with_links,
            *["any" if r.epsilon is None else str(r.epsilon)] * with_epsilon,
        )
        cells.setdefault(place, {})[r.question.evaluator] = _cell(r)
    alike: dict[tuple[str, ...], list[str]] = {}
    for evaluator, name in names.items():
        alike.setdefault(tuple(own.get(evaluator, "") for own in cells.values()), []).append(name)
    head = ["shape", *["links"] * with_links, *["ε"] * with_epsilon, *map(", ".join, alike.values())]
    rows = [[*place, *(column[k] for column in alike)] for k, place in enumerate(cells)]
    settled = [r for r in results if r.extremum is not None]
    under = " under the evaluators that head its column" * any(r.evaluator for r in results)
    key = [
        f"Each entry is the {question.sense.extremum}{under}.",
        "In brackets is the loss 1 − Q." * any(r.loss is not None for r in settled),
        "A star marks one that a game attains." * any(r.attained for r in settled),
        "No game attains one that has no mark." * any(r.attained is False for r in settled),
        "A question mark leaves open whether a game attains it." * any(r.attained is None for r in settled),
        "An open entry gives what a proof and the best game found leave possible."
        * any(map(_is_open, results)),
    ]
    return [table([head, *rows]), Section(" ".join(filter(None, key)))]


def _is_open(result: Extremum) -> bool:
    return result.extremum is None and not (result.unbounded or result.empty)


def _cell(result: Extremum) -> str:
    if _is_open(result):
        sense, ends = result.question.sense, (result.bound, result.value)
        low, high = ends[:: sense.sign]
        if low is None or high is None:
            return "open" + f", ≥ {low}" * (low is not None) + f", ≤ {high}" * (high is not None)
        return f"open, {low} to {high}"
    if result.extremum is None:
        return "unbounded" if result.unbounded else "no game"
    loss = f"\u00a0({loss_text(result.loss)})" if result.loss is not None else ""
    return printed(str(result.extremum)) + _MARKS[result.attained] + loss
