"""The frontier: the worst Q found at each size, against what is proved and what the paper promises."""

import csv
import io
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import nan, prod
from typing import TYPE_CHECKING

from cxsearch.catalog.bounds import paper_bound, paper_promise
from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.games.shapes import shape_text
from cxsearch.problem.results import Minimum
from cxsearch.report.figure import COLOURS, MARKERS, canvas, encoded, picture_format, wrapped
from cxsearch.report.wording import scope_text, subject_text
from cxsearch.text import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure


def frontier_csv(results: Sequence[Minimum]) -> str:
    """One row to a result. Exact numbers come with decimals, since spreadsheets read 4/5 as a date."""
    numbers = ("epsilon", "value", "lower_bound", "infimum", "paper_bound")
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(
        [
            *("measure", "concept", "class", "hide", "where", "evaluator", "shape", "profiles"),
            *(*numbers, "attained", "finding", *(f"{name}_decimal" for name in numbers)),
        ]
    )
    for r in results:
        objective, space = r.objective, r.question.space
        values = (r.epsilon, r.value, r.lower_bound, r.infimum, paper_bound(r.question))
        where = "" if objective.assume.text == "True" else objective.assume.text
        writer.writerow(
            [
                *(objective.quality.measure, objective.quality.concept, space.game_class, space.hide),
                *(_inert(where), _inert(r.evaluator), shape_text(r.shape), space.profiles, *values),
                *(None if r.attained is None else str(r.attained).lower(), _inert(str(r.finding or ""))),
                *(None if q is None else _point(q) for q in values),
            ]
        )
    return out.getvalue()


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe leads."""
    text = visible(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _point(value: Fraction | None) -> float:
    return nan if value is None else float(min(value, Fraction(10**300)))


def plot_frontier(results: Sequence[Minimum], path: PathLike) -> None:
    """Draw Q against the shape, or against ε if there is one shape, as PNG, SVG or PDF."""
    write_atomically(path, frontier_picture(results, picture_format(path)))


def by_objective(results: Sequence[Minimum]) -> dict[str, list[Minimum]]:
    """The results that can share axes, under a title, each group smallest first."""
    groups: dict[str, list[Minimum]] = {}
    for r in sorted(results, key=lambda r: (prod(r.shape), r.shape, r.epsilon is None, r.epsilon or 0)):
        groups.setdefault(f"{subject_text(r.question)}: {scope_text(r.question)}", []).append(r)
    return dict(sorted(groups.items()))


def frontier_picture(results: Sequence[Minimum], format: str) -> bytes:
    if not (groups := by_objective(results)):
        raise InputError("there are no results to draw a frontier from")
    with canvas(3.3 * len(groups)) as figure:
        grid = figure.add_gridspec(len(groups))
        for k, (title, group) in enumerate(groups.items()):
            _panel(figure.add_subfigure(grid[k]), title, group)
        return encoded(figure, format)


def _panel(figure: "SubFigure", title: str, results: list[Minimum]) -> None:
    shapes, epsilons = list(dict.fromkeys(r.shape for r in results)), {r.epsilon for r in results}
    by_epsilon = len(shapes) == 1 and len(epsilons) > 1 and None not in epsilons

    def place(r: Minimum) -> float:
        return _point(r.epsilon) if by_epsilon else shapes.index(r.shape)

    def bounded(r: Minimum) -> str:
        return "any ε" if r.epsilon is None else f"ε ≤ {r.epsilon}"

    series: dict[str, list[Minimum]] = {}
    promised: dict[str, dict[float, float]] = {}
    for r in results:
        suffix = "" if by_epsilon or len(epsilons) == 1 else f", {bounded(r)}"
        series.setdefault(visible(r.evaluator) + suffix, []).append(r)
        if promise := paper_promise(r.question):
            promised.setdefault(promise[0] + suffix, {})[place(r)] = float(promise[1])
    ours = [_point(q) for r in results for q in (r.value, r.lower_bound) if q is not None]
    theirs = [q for points in promised.values() for q in points.values()]
    # Beside a bound as loose as Theorem 13's, the results would be one flat line; they get a close-up above.
    close_up = bool(ours and theirs) and 0 < 4 * (max(ours) - min(ours)) < max(ours) - min(theirs)
    stack = figure.subplots(1 + close_up, sharex=True, squeeze=False)[:, 0]
    for axes in stack:
        _draw_results(axes, series, place)
        axes.grid(axis="y", color="0.92", lw=0.6)
        axes.margins(y=0.12)
    if close_up:
        stack[0].set_ylabel("close-up")
    if any(r.lower_bound is not None for r in results):
        axes.plot([], [], "_", color="0.3", ms=14, mew=1.6, label="proved lower bound")
    for k, (name, points) in enumerate(promised.items()):
        look = {"ls": ("--", ":", "-.")[k % 3], "lw": 0.9, "ms": 4, "label": f"the paper: {name}"}
        axes.plot(list(points), list(points.values()), "kx", **look)
    if by_epsilon:
        axes.set_xlabel("bound on ε")
        title += f", shape {shape_text(shapes[0])}"
    else:
        names = [f"{shape_text(s).replace('x', '×')} ({prod(s):,})" for s in shapes]
        slant = {"rotation": 45, "ha": "right"} if sum(map(len, names)) > 70 else {}
        axes.set_xticks(range(len(shapes)), names, minor=False, **slant)
        axes.set(xlabel="shape (profiles)", xlim=(-0.4, len(shapes) - 0.6))
        title += f", {bounded(results[0])}" if len(epsilons) == 1 else ""
    stack[0].set_title(wrapped(title, 80), loc="left")
    axes.set_ylabel(subject_text(results[0].question))
    keys = axes.get_legend_handles_labels()
    figure.legend(*keys, loc="outside right center", labelspacing=0.7, ncols=1 + len(keys[0]) // 15)


def _draw_results(axes: "Axes", series: dict[str, list[Minimum]], place: Callable[[Minimum], float]) -> None:
    for k, (name, own) in enumerate(series.items()):
        colour, marker, places = COLOURS[k % len(COLOURS)], MARKERS[k % len(MARKERS)], list(map(place, own))
        # Evaluators often agree; hollow markers of falling size keep each one visible.
        size = 4.0 + 2 * min(len(series) - 1 - k, 3)
        found, proved = [_point(r.value) for r in own], [_point(r.lower_bound) for r in own]
        axes.plot(places, found, color=colour, marker=marker, ms=size, mfc="none", label=f"witness: {name}")
        axes.plot(places, proved, "_", color=colour, ms=3 * size + 4, mew=1.6)
