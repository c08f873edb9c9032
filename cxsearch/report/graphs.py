"""A picture of the worst information graphs."""

from collections.abc import Sequence
from itertools import groupby
from math import cos, pi, sin
from typing import TYPE_CHECKING

from cxsearch.problem.results import Extremum
from cxsearch.report.figure import COLOURS, canvas, encoded, wrapped
from cxsearch.report.wording import loss_text, shape_of, subject_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHOWN, _MOST_ROWS = 6, 8


def graphs_picture(results: Sequence[Extremum], format: str) -> bytes:
    """The results come ranked. Each evaluator, ε and shape has a row, with its first graphs."""
    rows = [list(row) for _, row in groupby(results, lambda r: (r.evaluator, r.epsilon, r.shape))]
    question, left_out = results[0].question, len(rows[_MOST_ROWS:])
    with canvas(0.5 + 1.55 * len(rows[:_MOST_ROWS])) as figure:
        figure.suptitle(
            wrapped(f"{subject_text(question)} in {question.space.game_class} games: the worst graphs", 100)
            + "\nAn arrow from i to j means that i cannot see j."
            + (f" The table has {left_out} more row(s) of graphs." if left_out else "")
        )
        grid = figure.add_gridspec(len(rows[:_MOST_ROWS]))
        for k, row in enumerate(rows[:_MOST_ROWS]):
            first, panel = row[0], figure.add_subfigure(grid[k])
            words = [
                first.evaluator,
                shape_of(first),
                f"ε ≤ {first.epsilon}" * (first.epsilon is not None),
            ]
            panel.suptitle(wrapped(", ".join(filter(None, words)), 100), x=0.01, ha="left", fontsize=9)
            for axes, result in zip(panel.subplots(1, _SHOWN), [*row, *[None] * _SHOWN], strict=False):
                axes.set_axis_off()
                if result:
                    _draw(axes, result)
        return encoded(figure, format)


def _draw(axes: "Axes", result: Extremum) -> None:
    players, links = len(result.shape), result.question.space.links
    places = [(sin(2 * pi * i / players), cos(2 * pi * i / players)) for i in range(players)]
    for i, place in enumerate(places):
        circle = {"boxstyle": "circle,pad=0.25", "fc": "white", "lw": 0.7}
        axes.text(*place, str(i + 1), ha="center", va="center", bbox=circle)
    for i, j in links:
        arrow = {"arrowstyle": "-|>", "color": COLOURS[1], "shrinkA": 7, "shrinkB": 7, "mutation_scale": 8}
        bend = {"connectionstyle": f"arc3,rad={0.2 * ((j, i) in links)}"}
        axes.annotate("", places[j], places[i], arrowprops=arrow | bend)
    axes.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect="equal")
    axes.set_title(_caption(result), y=-0.08, fontsize=8, gid="caption")


def _caption(result: Extremum) -> str:
    if result.unbounded or result.furthest is None:
        return "unbounded" if result.unbounded else "no game" if result.empty else "none found"
    loss = f" (loss {loss_text(result.loss)})" if result.loss else ""
    return wrapped(f"{'open: found ' * (result.extremum is None)}{result.furthest}{loss}", 22)
