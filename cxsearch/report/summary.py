"""The results of one search as a whole, for a notebook or a paper."""

from collections.abc import Sequence
from typing import Any

from cxsearch.problem.constructions import Construction
from cxsearch.problem.formulas import Piecewise
from cxsearch.problem.results import Extremum, Verdict
from cxsearch.report import constructions, formulas, minima, verdicts
from cxsearch.report.sections import Part


def summary(results: Sequence[Any], for_print: bool = False) -> list[Part]:
    """A table stands alone, unless it has one result only. Then its witness or its certificate follows."""
    alone = results if len(results) == 1 else ()
    match results[0] if results else None:
        case Extremum():
            return [
                *(minima.overview(own, for_print) for own in _by_heading(results)),
                *minima.witnesses(alone),
            ]
        case Verdict():
            return [verdicts.overview(results, sampled=not for_print), *verdicts.witnesses(alone)]
        case Piecewise():
            return list(map(formulas.part, results))
        case Construction():
            return list(map(constructions.part, results))
    return []


def _by_heading(results: Sequence[Extremum]) -> list[list[Extremum]]:
    """A caller may join several searches, and a table's heading must be true of each of its entries."""
    groups: dict[object, list[Extremum]] = {}
    for r in results:
        space = r.question.space
        groups.setdefault((r.objective, space.game_class, space.coupling, r.question.dynamics), []).append(r)
    return list(groups.values())
