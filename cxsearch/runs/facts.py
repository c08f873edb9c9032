"""What a run's results have settled, as rows that a file can record and expect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cxsearch.games.shapes import shape_text
from cxsearch.problem.constructions import Construction
from cxsearch.problem.formulas import Piecewise
from cxsearch.problem.results import Extremum

Values = dict[str, str | int]


@dataclass(frozen=True)
class Row:
    about: Values
    """What tells it from the run's other rows."""
    settled: Values
    """What every run that finishes must find again. A witness's own value is no such thing."""
    extremum: Extremum | None = None


def rows_of(results: Sequence[Any]) -> Iterator[Row]:
    for result in results:
        if isinstance(result, Extremum):
            yield _extremum(result)
        else:
            yield from _pieces(result) if isinstance(result, Piecewise) else _instances(result)


def _known(**values: object) -> Values:
    return {
        key.rstrip("_"): x if isinstance(x, int) else str(x) for key, x in values.items() if x is not None
    }


def _extremum(result: Extremum) -> Row:
    about = _known(
        evaluator=result.evaluator,
        **{"players": len(result.shape)} if result.all_shapes else {"shape": shape_text(result.shape)},
        epsilon="any" if result.epsilon is None else result.epsilon,
        hide=result.hide,
    )
    settled = _known(
        **{result.question.sense.extremum: result.extremum},
        attained=result.attained,
        unbounded=result.unbounded or None,
        empty=result.empty or None,
    )
    return Row(about, settled, result)


def _pieces(result: Piecewise) -> Iterator[Row]:
    for piece in result.pieces:
        settled = _known(
            **{piece.sense.extremum: piece.extremum},
            attained=piece.attained,
            unbounded=piece.unbounded or None,
            empty=not (piece.curve or piece.unbounded) or None,
        )
        about = _known(evaluator=result.evaluator, shape=shape_text(result.shape), for_=piece.interval)
        yield Row(about, settled if piece.proved else {})


def _instances(result: Construction) -> Iterator[Row]:
    for x in result.instances:
        settled = _known(
            loss_per_action=result.loss_per_action,
            every_length=result.every_length,
            shape=shape_text(x.shape),
        )
        yield Row(_known(evaluator=result.evaluator, epsilon=x.epsilon), settled)
