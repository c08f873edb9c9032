"""The frontier: the worst Q found at each size, against what is proved and what the paper promises."""

import csv
import io
from collections.abc import Sequence
from fractions import Fraction
from math import nan, prod
from typing import TYPE_CHECKING

from cxsearch.catalog.bounds import paper_bound, paper_promise
from cxsearch.claims.results import Minimum
from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.formats.names import visible
from cxsearch.report.figure import COLOURS, MARKERS, canvas, encoded, picture_format, wrapped
from cxsearch.report.wording import scope_text, subject_text
from cxsearch.shapes import shape_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
                *(objective.measure, objective.concept, space.game_class, space.hide),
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
    with canvas(3.0 * len(groups)) as figure:
        for axes, (title, group) in zip(
            figure.subplots(len(groups), squeeze=False).flat, groups.items(), strict=True
        ):
            _panel(axes, title, group)
        return encoded(figure, format)


def _panel(axes: "Axes", title: str, results: list[Minimum]) -> None:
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
    for k, (name, own) in enumerate(series.items()):
        colour, places = COLOURS[k % len(COLOURS)], [place(r) for r in own]
        # Evaluators often agree; hollow markers of falling size keep each one visible.
        size = 4.0 + 2 * min(len(series) - 1 - k, 3)
        found = [_point(r.value) for r in own]
        marker = MARKERS[k % len(MARKERS)]
        axes.plot(places, found, color=colour, marker=marker, ms=size, mfc="none", label=f"witness: {name}")
        axes.plot(places, [_point(r.lower_bound) for r in own], "_", color=colour, ms=size + 12, mew=1.6)
    if any(r.lower_bound is not None for r in results):
        axes.plot([], [], "_", color="0.3", ms=14, mew=1.6, label="proved lower bound")
    for k, (name, points) in enumerate(promised.items()):
        dashes = ("--", ":", "-.")[k % 3]
        axes.plot(
            list(points), list(points.values()), "kx", ls=dashes, lw=0.9, ms=4, label=f"the paper: {name}"
        )
    if by_epsilon:
        axes.set_xlabel("bound on ε")
        title += f", shape {shape_text(shapes[0])}"
    else:
        names = [f"{shape_text(s).replace('x', '×')} ({prod(s):,})" for s in shapes]
        slant = {"rotation": 45, "ha": "right"} if sum(map(len, names)) > 70 else {}
        axes.set_xticks(range(len(shapes)), names, minor=False, **slant)
        axes.set(xlabel="shape (profiles)", xlim=(-0.4, len(shapes) - 0.6))
        title += f", {bounded(results[0])}" if len(epsilons) == 1 else ""
    axes.set_title(wrapped(title, 90), loc="left")
    axes.set_ylabel(subject_text(results[0].question))
    axes.grid(axis="y", color="0.92", lw=0.6)
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), labelspacing=0.7, ncols=1 + len(series) // 12)
