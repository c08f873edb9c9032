"""Formulas drawn against ε."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from cxsearch.errors import InputError
from cxsearch.games.shapes import shape_text
from cxsearch.problem.formulas import Piecewise
from cxsearch.report.figure import COLOURS, canvas, encoded, legend_text, wrapped
from cxsearch.report.frontier import by_objective
from cxsearch.report.wording import scope_text, subject_text

_STEPS = 60
# The picture runs this much past the last bend.
_MARGIN = Fraction(5, 4)


def formula_picture(results: Sequence[Piecewise], format: str) -> bytes:
    """A solid line is proved. A dotted one is only what some game reaches."""
    if len(by_objective(results)) > 1:
        raise InputError("these formulas answer different questions; draw each search's own")
    bends = (
        x
        for result in results
        for piece in result.pieces
        for x in (piece.interval.low, piece.interval.high)
        if x
    )
    end = max(bends, default=1 / _MARGIN) * _MARGIN
    alike: dict[object, list[Piecewise]] = {}
    for result in results:
        drawn = tuple((p.interval, p.extremum, p.proved) for p in result.pieces)
        alike.setdefault(drawn, []).append(result)
    with canvas(3.3) as figure:
        axes = figure.subplots()
        for k, own in enumerate(alike.values()):
            label: str | None = legend_text((r.evaluator or "", shape_text(r.shape)) for r in own)
            # Formulas can coincide in part, so each line is thinner than the one that it may cover.
            style: dict[str, Any] = {
                "color": COLOURS[k % len(COLOURS)],
                "linewidth": 1.2 + 0.3 * min(len(alike) - 1 - k, 4),
            }
            for piece in own[0].pieces:
                low, high = piece.interval.low, end if piece.interval.high is None else piece.interval.high
                if piece.extremum and low < high:
                    xs = [low + (high - low) * Fraction(n, _STEPS) for n in range(_STEPS + 1)]
                    ys = [float(piece.extremum.at(x)) for x in xs]
                    axes.plot(list(map(float, xs)), ys, "-" if piece.proved else ":", label=label, **style)
                    label = None
        question, open_ = results[0].question, not all(result.proved for result in results)
        axes.set(
            xlabel="ε" + "  (dotted: reached, but not proved to be the extreme)" * open_, xlim=(0, float(end))
        )
        axes.set(
            ylabel=wrapped(f"{question.sense.extremum} of {subject_text(question)}", 50),
            title=wrapped(scope_text(question), 70),
        )
        if axes.lines:
            figure.legend(loc="outside right center", labelspacing=0.7)
        return encoded(figure, format)
